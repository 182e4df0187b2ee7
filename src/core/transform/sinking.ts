/** Making one instruction, in the block where they meet, of one from each of its predecessors. */
import type { BasicBlock } from '../ir/block';
import { move } from '../ir/edit';
import type { Instruction } from '../ir/instruction';
import type { Value } from '../ir/values';
import { standFor } from './merge-instructions';
import { addPhi } from './phis';

/** The instructions that are to become one. They are all the same operation. */
export type Row = readonly Instruction[];

/** The operands at which the row does not agree. */
export function differingOperands([first, ...others]: Row): number[] {
  const indices = first.operandUses.map(({ index }) => index);
  return indices.filter((at) => others.some((other) => other.operand(at) !== first.operand(at)));
}

/** A phi in `target` that gives each block's own value of one operand. */
export function phiOfOperand(row: Row, index: number, target: BasicBlock): Value {
  const entries = row.map((inst) => ({ value: inst.operand(index), block: inst.block }));
  const { type, name } = entries[0].value;
  return addPhi(target, type, entries, `${name}.sink`);
}

/** Moves the first to the top of `target`, to stand for all. The caller erases the others. */
export function sinkFirst([kept, ...others]: Row, target: BasicBlock): void {
  move(kept, { above: target.firstNonPhi });
  for (const other of others) standFor(kept, other);
}
