/**
 * Copies a callee's blocks into its caller. What the arguments decide is folded on the way, so code
 * that this call cannot reach is never copied.
 */
import { jumpTarget } from '../../analysis/block-shape';
import { foldOperation } from '../../analysis/fold';
import { depthFirstSearch } from '../../analysis/graph-order';
import { simplifyOperation } from '../../analysis/simplify';
import { queryAt } from '../../analysis/values/query';
import { BasicBlock } from '../../ir/block';
import { poison } from '../../ir/constants';
import { copyInstruction, createJump } from '../../ir/create';
import type { DebugRecord } from '../../ir/debug-record';
import {
  addDebugRecords,
  erase,
  insert,
  insertBlock,
  moveBlock,
  removeIncoming,
  replaceAllUses,
  setDebugLocation,
  setIncomingBlock,
  setName,
  setOperand,
  setUse,
} from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { intrinsicOf, is, type Instruction } from '../../ir/instruction';
import { positionOfKey } from '../../ir/key-positions';
import { reportCopies } from '../../ir/listeners';
import { applyTo } from '../../ir/operation';
import { VOID } from '../../ir/types';
import { isConstant, isLocal, type Value } from '../../ir/values';
import { present } from '../../support/invariant';
import { eraseDeadBlocks } from '../dead-blocks';
import { isTriviallyDead, wouldBeDeadIfUnused } from '../dead-code';
import { renamedRecord } from '../debug-info/retarget';
import { mergeablePredecessor, mergeIntoPredecessor } from '../merge-blocks';
import { onlyIncomingValue } from '../phis';
import { destinationFor, narrowTerminator } from '../terminators';

/** What stands for each value of the callee. */
type Copies = Map<Value, Value>;

export interface CopiedBody {
  /** The instructions of the callee whose copies are still there, each with its copy. */
  readonly pairs: readonly (readonly [original: Instruction, copy: Instruction])[];
  /** The block that holds what is left of each block of the callee. */
  readonly blocks: ReadonlyMap<BasicBlock, BasicBlock>;
  readonly entry: BasicBlock;
  /** The block after the copies. */
  readonly end: BasicBlock | undefined;
}

const inlinedName = ({ name }: Value): string => (name === '' ? '' : `${name}.i`);

/** Puts the copy just below `above`. Nothing leads to it yet. */
export function copyBody(
  callee: IRFunction,
  args: readonly Value[],
  above: BasicBlock,
): CopiedBody {
  const { fn, next: end } = above;
  const copies: Copies = new Map(callee.args.map((arg) => [arg, args[arg.index]]));
  const blocks = new Map<BasicBlock, BasicBlock>();
  const made = new Map<Instruction, Instruction>();
  const pending = [callee.entry];
  for (let block = pending.pop(); block; block = pending.pop()) {
    if (blocks.has(block)) continue;
    const copy = insertBlock(new BasicBlock(inlinedName(block)), fn, end);
    blocks.set(block, copy);
    copies.set(block, copy);
    for (const inst of block.instructions) copyOrFold(inst, copy, copies, made);
    // Until all blocks are copied, the copies of terminators name those of the callee.
    for (const successor of copy.successors) pending.push(successor);
  }

  reportCopies(fn.module, copies);
  const reached = callee.blocks.filter((block) => blocks.has(block));
  const copyOf = (block: BasicBlock): BasicBlock => present(blocks.get(block), 'a copied block');
  for (const block of reached) {
    const copy = copyOf(block);
    moveBlock(copy, end);
    for (const use of copy.terminator.operandUses) {
      if (use.value.kind === 'block') setUse(use, copyOf(use.value));
    }
    copyDebugRecords(block, copies, made);
  }
  for (const block of reached) connectPhis(copyOf(block), copies);

  const originals = reached.flatMap((block) => block.instructions);
  simplifyCopies(originals.flatMap((inst) => made.get(inst) ?? []));
  const merged = tidyBlocks(reached.map(copyOf));
  const pairs = originals.flatMap((inst) => {
    const copy = made.get(inst);
    return copy?.parent ? [[inst, copy] as const] : [];
  });
  const entry = copyOf(callee.entry);
  for (const [block, copy] of blocks) {
    let home: BasicBlock | undefined = copy;
    while (home && !home.parent) home = merged.get(home);
    if (home) blocks.set(block, home);
    else blocks.delete(block);
  }
  return { pairs, blocks, entry, end };
}

/** The blocks of the copy as they are now. */
export function blocksOf({ entry, end }: CopiedBody): BasicBlock[] {
  const blocks = [entry];
  for (let block = entry.next; block && block !== end; block = block.next) blocks.push(block);
  return blocks;
}

function copyOrFold(
  inst: Instruction,
  block: BasicBlock,
  copies: Copies,
  made: Map<Instruction, Instruction>,
): void {
  const operands = inst.operands.map((operand) => {
    return operand.kind === 'block' || is(inst, 'phi') ? operand : (copies.get(operand) ?? operand);
  });
  const mayFold = !is(inst, 'phi') && operands.every(isConstant) && wouldBeDeadIfUnused(inst);
  const { fn } = block;
  const folded = mayFold && foldOperation(applyTo(inst, operands), fn.module.layout, fn);
  if (folded) {
    copies.set(inst, folded);
    return;
  }
  const target = decidedTarget(inst, operands[0]);
  const copy = insert(target ? createJump(target) : copyInstruction(inst, operands), block);
  setDebugLocation(copy, inst.debugLocation);
  setName(copy, inlinedName(inst));
  copies.set(inst, copy);
  made.set(inst, copy);
}

/** Where a branch or a switch goes, if its condition is this constant. */
function decidedTarget(inst: Instruction, condition: Value | undefined): BasicBlock | undefined {
  const isChoice = is(inst, 'br') || is(inst, 'switch');
  return isChoice && condition?.kind === 'int' ? destinationFor(inst, condition) : undefined;
}

/** The records above an instruction that was folded away go above the next one. */
function copyDebugRecords(
  block: BasicBlock,
  copies: Copies,
  made: ReadonlyMap<Instruction, Instruction>,
): void {
  const renamed = (value: Value): Value =>
    copies.get(value) ?? (isLocal(value) ? poison(value.type) : value);
  let waiting: DebugRecord[] = [];
  for (const inst of block.instructions) {
    for (const record of inst.debugRecords) waiting.push(renamedRecord(record, renamed));
    const copy = made.get(inst);
    if (!copy) continue;
    addDebugRecords(copy, waiting);
    waiting = [];
  }
}

/** Each phi keeps one entry for each edge that was copied. */
function connectPhis(block: BasicBlock, copies: Copies): void {
  for (const phi of block.phis) {
    for (let index = phi.operandCount - 1; index >= 0; index--) {
      const source = copies.get(phi.incomingBlocks[index]);
      if (source?.kind !== 'block') removeIncoming(phi, index);
      else {
        setIncomingBlock(phi, index, source);
        setOperand(phi, index, copies.get(phi.operand(index)) ?? phi.operand(index));
      }
    }
    // A block that was copied may have lost its edge.
    const edges = new Map<BasicBlock, number>();
    for (const source of block.predecessors) edges.set(source, (edges.get(source) ?? 0) + 1);
    const surplus = phi.incomingBlocks.filter((source) => {
      const left = edges.get(source) ?? 0;
      edges.set(source, left - 1);
      return left <= 0;
    });
    for (const source of surplus) removeIncoming(phi, positionOfKey(phi.keys, source));
  }
}

/** Assumptions are hidden meanwhile: each would prove its own condition, and so be lost. */
function simplifyCopies(copies: readonly Instruction[]): void {
  const assumptions = copies.filter((copy) => intrinsicOf(copy) === 'llvm.assume');
  const calleeUses = assumptions.map((call) => call.operandUses[call.operandCount - 1]);
  const callees = calleeUses.map(({ value }) => value);
  for (const use of calleeUses) setUse(use, poison(use.value.type));
  copies.forEach(simplifyCopy);
  calleeUses.forEach((use, index) => setUse(use, callees[index]));
}

/** The copy is not joined to its function yet, so nothing is known of it from the caller's code. */
function simplifyCopy(copy: Instruction): void {
  if (copy.type === VOID) return;
  const value = is(copy, 'phi')
    ? onlyIncomingValue(copy)
    : simplifyOperation(copy, queryAt(copy))?.value;
  if (!value || value === copy || copy.details.tail === 'musttail') return;
  replaceAllUses(copy, value);
  if (isTriviallyDead(copy)) erase(copy);
}

/**
 * Folds the branches that have become constant, and joins blocks that only follow each other. It
 * gives the block that each was joined to.
 */
function tidyBlocks(blocks: readonly BasicBlock[]): Map<BasicBlock, BasicBlock> {
  const merged = new Map<BasicBlock, BasicBlock>();
  for (const block of blocks) {
    const { terminator } = block;
    const isBranch = is(terminator, 'br') || is(terminator, 'switch');
    if (!isBranch || block.singleSuccessor) continue;
    const target = decidedTarget(terminator, terminator.condition) ?? block.uniqueSuccessor;
    if (target) narrowTerminator(block, createJump(target));
  }
  const { numbers: reachable } = depthFirstSearch(blocks[0], (block) => block.successors);
  eraseDeadBlocks(blocks.filter((block) => !reachable.has(block)));
  for (const block of blocks) {
    if (!block.parent) continue;
    for (let next = jumpTarget(block); next; next = jumpTarget(block)) {
      if (mergeablePredecessor(next) !== block) break;
      if (block.name === '') setName(next, '');
      mergeIntoPredecessor(next, block);
      merged.set(next, block);
    }
  }
  return merged;
}
