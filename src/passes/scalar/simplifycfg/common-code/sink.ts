/**
 * Moves instructions that the predecessors all end with down into the block where they meet.
 *
 *   a:    store i32 1, ptr %p ; br label %join          join: %.sink = phi i32 [ 1, %a ], [ 2, %b ]
 *   b:    store i32 2, ptr %p ; br label %join    =>          store i32 %.sink, ptr %p
 */
import { deoptimizes, jumpTarget } from '../../../../core/analysis/block-shape';
import { asAddress } from '../../../../core/analysis/pointers';
import { isSafeToSpeculate } from '../../../../core/analysis/speculation';
import type { BasicBlock } from '../../../../core/ir/block';
import { setOperand } from '../../../../core/ir/edit';
import { is, isCallLike, type Instruction } from '../../../../core/ir/instruction';
import { positionOfKey } from '../../../../core/ir/key-positions';
import { isIntegerDivision } from '../../../../core/ir/opcodes';
import { TOKEN } from '../../../../core/ir/types';
import type { Use } from '../../../../core/ir/use';
import { isConstant, type Value } from '../../../../core/ir/values';
import { replaceAndErase } from '../../../../core/transform/dead-code';
import { canOperandVary } from '../../../../core/transform/fixed-operands';
import { isCompatibleOperation, mayBeMerged } from '../../../../core/transform/merge-instructions';
import {
  differingOperands,
  phiOfOperand,
  sinkFirst,
  type Row,
} from '../../../../core/transform/sinking';
import { splitPredecessors } from '../../../../core/transform/split-blocks';
import { why } from '../../../reason';
import type { Context } from '../options';

/** For a use in the first predecessor, the values that a phi has or would have in its place. */
type PhiValues = Map<Use, readonly Value[]>;

/** How many blocks are followed to see whether the function is about to give up. */
const FARTHEST_DEAD_END = 8;

export function sinkCommonCode(join: BasicBlock, cx: Context): boolean {
  if (!cx.options.sinkCommon || !cx.options.allowSinking) return false;
  const { predecessors } = join;
  const sources = predecessors.filter((source) => jumpTarget(source));
  if (sources.length < 2 || sources.includes(join)) return false;

  const phiValues: PhiValues = new Map();
  for (const phi of join.phis) {
    const use = phi.operandUses[positionOfKey(phi.keys, sources[0])];
    phiValues.set(
      use,
      sources.map((source) => phi.valueFrom(source)),
    );
  }
  let rows: Row[] = [];
  let row = rowAbove(sources.map((source) => source.terminator));
  for (; row && canSink(row, phiValues); row = rowAbove(row)) rows.push(row);
  if (rows.length === 0) return false;

  // On the way to a crash only size matters.
  const isCold = leadsToDeadEnd(join);
  const [[last]] = rows;
  if (!isCold) rows = worthwhileRows(rows, phiValues);
  if (rows.length === 0) {
    cx.missed(
      why`Did not sink ${last} into ${join}: it would take more than one phi,
        or a phi of addresses`,
    );
    return false;
  }
  let target = join;
  if (sources.length < predecessors.length) {
    // A new block is worth having only for code that could not be run unconditionally instead.
    if (!isCold && rows.every(([inst]) => isSafeToSpeculate(inst))) return false;
    const reason = why`${sources} now meet before ${join}, to share the code that they end with`;
    target = cx.rewrite(reason, () => splitPredecessors(join, sources, '.sink.split'));
  }
  for (const sunk of rows) {
    cx.rewrite(why`Sank ${sunk[0]} into ${target}: ${sources} each end with it`, () =>
      sink(sunk, target),
    );
  }
  return true;
}

function rowAbove(row: Row): Row | undefined {
  const above = row.map((inst) => inst.previous);
  return above.every((inst) => inst !== undefined) ? above : undefined;
}

function leadsToDeadEnd(start: BasicBlock): boolean {
  let block: BasicBlock | undefined = start;
  for (let steps = 0; block && steps < FARTHEST_DEAD_END; steps++, block = block.uniqueSuccessor) {
    if (is(block.terminator, 'unreachable') || deoptimizes(block)) return true;
  }
  return false;
}

function isMovable(inst: Instruction): boolean {
  if (is(inst, 'phi') || is(inst, 'alloca') || inst.info.pad || inst.type === TOKEN) return false;
  return mayBeMerged(inst) && !(isCallLike(inst) && inst.callee.kind === 'asm');
}

/** If the row can be sunk, this also notes the phis that its operands would need. */
function canSink(row: Row, phiValues: PhiValues): boolean {
  const [first] = row;
  const { uses } = first;
  const isAlike = (inst: Instruction): boolean =>
    isCompatibleOperation(first, inst) && inst.metadata('mmra') === first.metadata('mmra');
  if (!row.every((inst) => isMovable(inst) && isAlike(inst) && inst.uses.length === uses.length)) {
    return false;
  }
  // Each use must be one that all of them share, so that the sunk instruction can serve it.
  if (!uses.every((use) => phiValues.get(use)?.every((value, at) => value === row[at]))) {
    return false;
  }

  for (const use of first.operandUses) {
    const values = row.map((inst) => inst.operand(use.index));
    if (values.every((value) => value === use.value)) continue;
    if (!row.every((inst) => canOperandVary(inst, use.index))) return false;
    // As in LLVM, only a constant in the first predecessor counts.
    if (isConstant(use.value) && gainsFromConstant(first, use.index)) return false;
    phiValues.set(use, values);
  }
  return true;
}

/** A direct call, or a division by a constant, is much faster than the general form. */
function gainsFromConstant(inst: Instruction, index: number): boolean {
  if (isCallLike(inst)) return inst.intrinsic !== undefined || index === inst.operandCount - 1;
  return index === 1 && isIntegerDivision(inst.opcode);
}

/** The rows, from the bottom, that each take at most one phi once the others are sunk too. */
function worthwhileRows(rows: readonly Row[], phiValues: PhiValues): Row[] {
  const sinking = new Set<Value>(rows.flat());
  const isWorthwhile = ([inst]: Row): boolean => {
    const needed = inst.operandUses.filter((use) =>
      phiValues.get(use)?.some((v) => !sinking.has(v)),
    );
    // An address is often computed for free by the access itself, but not through a phi.
    const hidesAddress = (use: Use): boolean =>
      ((is(inst, 'load') && use.index === 0) || (is(inst, 'store') && use.index === 1)) &&
      !!phiValues.get(use)?.some((value) => asAddress(value));
    return needed.length <= 1 && !needed.some(hidesAddress);
  };
  const firstBad = rows.findIndex((row) => !isWorthwhile(row));
  if (firstBad < 0) return [...rows];
  // Rows that stay turn into phis for those below them, which may then not be worthwhile either.
  const kept = [...rows];
  const dropFrom = (index: number): void => {
    for (const inst of kept.splice(index).flat()) sinking.delete(inst);
  };
  dropFrom(firstBad);
  for (let index = kept.length - 1; index >= 0; index--) {
    if (!isWorthwhile(kept[index])) dropFrom(index);
  }
  return kept;
}

function sink(row: Row, target: BasicBlock): void {
  const [kept, ...others] = row;
  const { operands } = kept;
  for (const index of differingOperands(row)) operands[index] = phiOfOperand(row, index, target);
  // LLVM sets the unchanged operands too, and that shows in the order of their uses.
  operands.forEach((operand, index) => setOperand(kept, index, operand));
  sinkFirst(row, target);
  for (const phi of new Set(kept.users)) if (is(phi, 'phi')) replaceAndErase(phi, kept);
  for (const other of others) replaceAndErase(other, kept);
}
