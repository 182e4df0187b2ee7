/** What can be proved not to wrap, from ranges and from the tests that keep a loop going. */
import { Flag, NO_WRAP } from '../../ir/flags';
import { bitLength } from '../../numeric/integer';
import { limitsOf, type Signedness } from '../../numeric/range';
import { rangesOverflow } from '../../numeric/range-arithmetic';
import type { Claim } from './claims';
import {
  hasFlags,
  isAffine,
  NO_SELF_WRAP,
  NO_WRAP_FLAG,
  type Expression,
  type Recurrence,
} from './expressions';
import type { ScalarEvolution } from './index';

export const SIGNEDNESSES: readonly Signedness[] = ['signed', 'unsigned'];

/** The given flags of an operation, and those that its operands imply. */
export function strengthened(
  se: ScalarEvolution,
  kind: 'add' | 'mul' | 'recurrence',
  operands: readonly Expression[],
  given: number,
): number {
  let flags = given;
  // Numbers that are not negative, and stay so, are far from the unsigned limit.
  if ((flags & NO_WRAP) === Flag.nsw && operands.every((each) => se.isNonNegative(each))) {
    flags |= Flag.nuw;
  }
  if (operands.length !== 2) return flags;
  const [first, second] = operands;
  if (kind === 'recurrence') {
    const climbsFromZero = flags !== 0 && first.constant === 0n && se.isNonNegative(second);
    return climbsFromZero ? flags | Flag.nuw : flags;
  }
  for (const sign of first.kind === 'constant' ? SIGNEDNESSES : []) {
    if (flags & NO_WRAP_FLAG[sign]) continue;
    const overflows = rangesOverflow(kind, se.range(first, sign), se.range(second, sign), sign);
    if (overflows === false) flags |= NO_WRAP_FLAG[sign];
  }
  const undoes = (a: Expression, b: Expression): boolean =>
    a.kind === 'udiv' && a.operands[1] === b;
  return kind === 'mul' && (undoes(first, second) || undoes(second, first))
    ? flags | Flag.nuw
    : flags;
}

/** Adds the flags that follow from the range of a recurrence and that of its step. */
export function inferFlagsFromRanges(se: ScalarEvolution, recurrence: Expression): void {
  if (!isAffine(recurrence)) return;
  const step = recurrence.operands[1];
  let flags = 0;
  const most = recurrence.flags === 0 ? se.countsOf(recurrence.loop).constantMax : undefined;
  if (most !== undefined) {
    const [low, high] = se.bounds(step, 'signed');
    const stepBits = Math.max(...[low, high].map((end) => bitLength(end < 0n ? ~end : end))) + 1;
    if (bitLength(most) + stepBits <= recurrence.width) flags |= NO_SELF_WRAP;
  }
  for (const sign of SIGNEDNESSES) {
    if (hasFlags(recurrence, NO_WRAP_FLAG[sign])) continue;
    const overflows = rangesOverflow('add', se.range(recurrence, sign), se.range(step, sign), sign);
    if (overflows === false) flags |= NO_WRAP_FLAG[sign];
  }
  se.addFlags(recurrence, flags);
}

/** The claim that `value` is far enough from the limit for `step` to be added to it. */
export function roomForStep(
  se: ScalarEvolution,
  value: Expression,
  step: Expression,
  sign: Signedness,
): Claim | undefined {
  const [least, greatest] = limitsOf(step.width, sign);
  const [low, high] = se.bounds(step, sign);
  const claim = (predicate: Claim['predicate'], limit: bigint): Claim => ({
    predicate,
    left: value,
    right: se.constant(limit, step.width),
  });
  if (low > 0n) return claim(sign === 'signed' ? 'slt' : 'ult', greatest - high + 1n);
  return high < 0n ? claim('sgt', least - low - 1n) : undefined;
}

/** Adds the flag if the back edge is only taken where there is room for another step. */
export function inferFlagByInduction(
  se: ScalarEvolution,
  recurrence: Recurrence,
  sign: Signedness,
): void {
  const flag = NO_WRAP_FLAG[sign];
  if (hasFlags(recurrence, flag) || !se.isFirstTry(`${sign} ${recurrence.id}`)) return;
  const step = recurrence.operands[1];
  if (se.countsOf(recurrence.loop).constantMax === undefined && se.assumptions.length === 0) return;
  if (sign === 'unsigned' && !se.isPositive(step)) return;
  const room = roomForStep(se, recurrence, step, sign);
  if (room && se.holdsOnEveryBackEdge(room, recurrence)) se.addFlags(recurrence, flag);
}

/** Whether the operation gives the same in twice the width, or does wherever `claimAt` is asked. */
export function cannotOverflow(
  se: ScalarEvolution,
  operation: 'add' | 'sub' | 'mul',
  sign: Signedness,
  [left, right]: readonly Expression[],
  holds?: (claim: Claim) => boolean,
): boolean {
  const apply = (a: Expression, b: Expression): Expression =>
    operation === 'sub' ? se.minus(a, b) : se[operation]([a, b]);
  const widened = (each: Expression): Expression => se.resize(sign, each, left.width * 2);
  if (widened(apply(left, right)) === apply(widened(left), widened(right))) return true;
  if (!holds || operation === 'mul' || right.kind !== 'constant') return false;

  const [amount] = se.bounds(right, sign);
  const [least, greatest] = limitsOf(left.width, sign);
  const change = operation === 'sub' ? -amount : amount;
  if (sign === 'signed' && amount === least) return false;
  const predicate = sign === 'signed' ? 'sle' : 'ule';
  const limit = se.constant((change < 0n ? least : greatest) - change, left.width);
  return holds(
    change < 0n ? { predicate, left: limit, right: left } : { predicate, left, right: limit },
  );
}
