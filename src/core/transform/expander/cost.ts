/** Whether an expression is cheap enough to compute that a pass should make instructions for it. */
import { isConditional } from '../../analysis/block-shape';
import type { Loop } from '../../analysis/loops';
import type { Expression } from '../../analysis/scalar-evolution/expressions';
import { castCost, operationCost, type CostKind } from '../../facts/target/costs';
import type { IRFunction } from '../../ir/function';
import { is, type Instruction } from '../../ir/instruction';
import { integerType } from '../../ir/types';
import { isPowerOfTwo } from '../../numeric/integer';
import type { Expander } from './index';

/** In simple instructions. */
export const CHEAP_EXPANSION_BUDGET = 4;

/** What the instructions that are not there yet would cost, for a use at `place` in or around the loop. */
export function expansionCost(
  expander: Expander,
  roots: readonly Expression[],
  loop: Loop,
  place: Instruction,
): number {
  const { se } = expander;
  const tested = loop.exitingBlocks.flatMap(({ terminator }) =>
    isConditional(terminator) && is(terminator.condition, 'icmp')
      ? terminator.condition.operands
      : [],
  );
  const exists = (part: Expression): boolean =>
    tested.some(
      (value) =>
        value.kind === 'instruction' &&
        se.of(value) === part &&
        se.dominators.isAvailableAt(value, place),
    ) || expander.existing(part, place) !== undefined;

  let cost = 0;
  const parts = new Set(roots);
  for (const part of parts) {
    if (part.operands.length === 0 || exists(part)) continue;
    // A quotient mostly comes from a count, and the program has the trip count, which is one more.
    if (part.kind === 'udiv' && exists(se.add([part, se.constant(1n, part.width)]))) continue;
    cost += ownCost(part, se.fn);
    for (const operand of part.operands) parts.add(operand);
  }
  return cost;
}

function ownCost({ kind, operands, width }: Expression, fn: IRFunction): number {
  const costKind: CostKind = fn.attributes.fn.has('minsize') ? 'code-size' : 'throughput';
  const type = integerType(width);
  const cost = (operation: Parameters<typeof operationCost>[1]): number =>
    operationCost(fn, operation, type, costKind);
  const count = operands.length - 1;
  switch (kind) {
    case 'trunc':
    case 'zext':
    case 'sext':
    case 'ptrtoint':
      return castCost(fn, kind, operands[0].type, type, costKind);
    case 'udiv':
      return cost(isPowerOfTwo(operands[1].constant ?? 0n) ? 'lshr' : 'udiv');
    case 'add':
    case 'mul':
      return count * cost(kind);
    case 'recurrence':
      return count * (cost('add') + (fn.module.triple === '' ? 1 : 0));
    case 'umin_seq':
      return (
        count * (2 * cost('icmp ult') + cost('select')) + (count - 1) * cost('or') + cost('select')
      );
    default:
      return count * (cost('icmp ult') + cost('select'));
  }
}
