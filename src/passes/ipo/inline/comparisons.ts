/** Comparisons that the call decides, though their operands are not constants. */
import { isConditional } from '../../../core/analysis/block-shape';
import { simplifyOperation } from '../../../core/analysis/simplify';
import { BranchIndex } from '../../../core/analysis/values/branch-index';
import { queryAt } from '../../../core/analysis/values/query';
import { integerOfType, isNullValue } from '../../../core/ir/constants';
import { argumentAttribute } from '../../../core/ir/effects';
import { foldCompare } from '../../../core/ir/fold';
import { is, type Compare } from '../../../core/ir/instruction';
import { applyTo } from '../../../core/ir/operation';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { I64 } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import type { Forecast } from './forecast';
import type { Tally } from './tally';

export function isFreeComparison(test: Compare, tally: Tally): boolean {
  const { forecast } = tally;
  const { left, right, details } = test;
  const isNullTest = right.type.kind === 'pointer' && isNullValue(right);
  const asksIfNull = isNullTest && isEqualityPredicate(details.predicate);
  let outcome = outcomeAtBaseCase(test, forecast) ?? outcomeByOffsets(test, forecast);
  if (asksIfNull && isNeverNull(left, forecast)) outcome ??= details.predicate === 'ne';
  if (outcome !== undefined) {
    forecast.values.set(test, integerOfType(test.type, outcome));
    return true;
  }
  // Such a test is left to the processor, which traps on null.
  const isImplicit = (user: Value): boolean =>
    user.kind === 'instruction' && user.metadata('make.implicit') !== undefined;
  return (asksIfNull && test.users.every(isImplicit)) || tally.usesSlot(left, isNullTest);
}

function isNeverNull(pointer: Value, { call, slots }: Forecast): boolean {
  if (slots.has(pointer)) return true;
  return pointer.kind === 'argument' && !!argumentAttribute(call, pointer.index, 'nonnull');
}

function outcomeByOffsets(test: Compare, { places }: Forecast): boolean | undefined {
  if (!is(test, 'icmp')) return undefined;
  const [a, b] = [places.get(test.left), places.get(test.right)];
  if (!a || a.base !== b?.base) return undefined;
  const [x, y] = [a, b].map(({ offset }) => integerOfType(I64, offset));
  const outcome = foldCompare(test.details.predicate, x, y);
  return outcome && !isNullValue(outcome);
}

/** In `f(x) = x < 0 ? f(-x) : ...`, the test that leads to the call goes the other way inside it. */
function outcomeAtBaseCase(test: Compare, { call }: Forecast): boolean | undefined {
  const { left, right } = test;
  const guard = call.block.singlePredecessor?.terminator;
  if (!guard || !isConditional(guard) || guard.condition !== test) return undefined;
  if (left.kind !== 'argument' || !isConstant(right)) return undefined;
  const holds = guard.successors[0] === call.block;
  const query = queryAt(call, new BranchIndex().assuming({ condition: test, holds }, call));
  const inner = simplifyOperation(applyTo(test, [call.operand(left.index), right]), query);
  return inner?.value === integerOfType(test.type, !holds) ? !holds : undefined;
}
