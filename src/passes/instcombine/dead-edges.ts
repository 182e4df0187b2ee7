/**
 * `instcombine` never changes the control flow. It remembers the edges that cannot be taken, and
 * empties the blocks that only those lead to, which leaves them for `simplifycfg` to delete.
 */
import { everyPredecessor } from '../../core/analysis/block-shape';
import { dominatorTree } from '../../core/analysis/dominators';
import type { BasicBlock } from '../../core/ir/block';
import { isUndefOrPoison, poison, TRUE } from '../../core/ir/constants';
import { erase, eraseDebugRecords, replaceAllUses, setUse } from '../../core/ir/edit';
import { is, type Instruction } from '../../core/ir/instruction';
import type { Use } from '../../core/ir/use';

export class DeadEdges {
  private readonly targets = new Map<BasicBlock, Set<BasicBlock>>();

  has(from: BasicBlock, to: BasicBlock): boolean {
    return this.targets.get(from)?.has(to) ?? false;
  }

  /** Gives the entries of phis for that edge which are not poison yet. */
  add(from: BasicBlock, to: BasicBlock): Use[] {
    this.targets.set(from, (this.targets.get(from) ?? new Set()).add(to));
    return to.phis.flatMap((phi) =>
      phi.operandUses.filter(
        ({ value }, at) => phi.incomingBlocks[at] === from && value.kind !== 'poison',
      ),
    );
  }

  /** Whether no edge can enter it, but from a loop that it heads itself. */
  isCutOff(block: BasicBlock): boolean {
    if (block.isEntry) return false;
    if (this.targets.size === 0) return !block.hasPredecessors;
    const tree = dominatorTree(block.fn);
    return everyPredecessor(block, (from) => this.has(from, block) || tree.dominates(block, from));
  }
}

/** Those that a branch on a constant does not take. A branch on `undef` takes none. */
export function untakenSuccessors(exit: Instruction): BasicBlock[] {
  if ((!is(exit, 'br') && !is(exit, 'switch')) || !exit.condition) return [];
  const { condition, successors } = exit;
  if (isUndefOrPoison(condition)) return successors;
  if (condition.kind !== 'int') return [];
  const taken = is(exit, 'br')
    ? successors[condition === TRUE ? 0 : 1]
    : (exit.cases.find(({ value }) => value === condition)?.block ?? exit.defaultBlock);
  return successors.filter((block) => block !== taken);
}

export function poisonUses(uses: readonly Use[]): void {
  for (const use of uses) setUse(use, poison(use.value.type));
}

/** A block needs its terminator and its pad, and a token has no poison to stand for it. */
function mustStay(inst: Instruction): boolean {
  return inst.isTerminator || inst.info.pad || inst.type.kind === 'token';
}

function computedOperands({ operandUses }: Instruction): Use[] {
  return operandUses.filter(
    ({ value }) => value.kind === 'instruction' && value.type.kind !== 'token',
  );
}

/** Whether {@link emptyFrom} would do anything. */
export function hasCodeFrom(first: Instruction): boolean {
  for (let inst: Instruction | undefined = first; inst; inst = inst.next) {
    if (inst.debugRecords.length > 0) return true;
    if (!mustStay(inst) || (inst.isTerminator && computedOperands(inst).length > 0)) return true;
  }
  return false;
}

/** Erases `first` and what follows it in its block, as far as the block stays valid. */
export function emptyFrom(first: Instruction): void {
  const { terminator } = first.block;
  const end = first.previous;
  poisonUses(computedOperands(terminator));
  eraseDebugRecords(terminator);
  for (let inst = terminator.previous; inst && inst !== end;) {
    const { previous } = inst;
    if (inst.hasUses && inst.type.kind !== 'token') replaceAllUses(inst, poison(inst.type));
    eraseDebugRecords(inst);
    if (!mustStay(inst)) erase(inst);
    inst = previous;
  }
}

/** Within a rewrite: the edges are never taken. Empties the blocks that no live edge leads to. */
export function cutEdges(from: BasicBlock, targets: readonly BasicBlock[], dead: DeadEdges): void {
  const suspects: BasicBlock[] = [];
  const cut = (source: BasicBlock, successors: readonly BasicBlock[]): void => {
    for (const target of successors) {
      if (dead.has(source, target)) continue;
      poisonUses(dead.add(source, target));
      suspects.push(target);
    }
  };
  cut(from, targets);
  for (let block = suspects.pop(); block; block = suspects.pop()) {
    if (!block.first || !dead.isCutOff(block)) continue;
    emptyFrom(block.first);
    cut(block, block.successors);
  }
}
