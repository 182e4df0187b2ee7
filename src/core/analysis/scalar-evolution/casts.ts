/**
 * Casts move inwards where they can, so that `sext {0,+,1}<nsw>` is a wide recurrence again. An
 * extension may pass through arithmetic only if that does not wrap.
 */
import { Flag, NO_WRAP } from '../../ir/flags';
import { integerType } from '../../ir/types';
import { bitLength, isPowerOfTwo, wrap } from '../../numeric/integer';
import { limitsOf, type Signedness } from '../../numeric/range';
import { resizeRange } from '../../numeric/range-arithmetic';
import {
  hasFlags,
  isAffine,
  isPointer,
  NO_SELF_WRAP,
  NO_WRAP_FLAG,
  type Expression,
  type Recurrence,
} from './expressions';
import type { ScalarEvolution } from './index';
import { asRemainder, buildRemainder } from './products';
import { inferFlagByInduction, inferFlagsFromRanges, roomForStep } from './wrap-flags';

const EXTENSIONS = { unsigned: 'zext', signed: 'sext' } as const;

function plainCast(
  se: ScalarEvolution,
  kind: Expression['kind'],
  operand: Expression,
  width: number,
): Expression {
  return se.pool.intern(kind, { type: integerType(width), width }, [operand]);
}

function isResize({ kind }: Expression): boolean {
  return kind === 'trunc' || kind === 'zext' || kind === 'sext';
}

export function buildTruncation(
  se: ScalarEvolution,
  operand: Expression,
  width: number,
): Expression {
  const { kind, operands } = operand;
  if (operand.constant !== undefined) return se.constant(operand.constant, width);
  if (isResize(operand))
    return se.resize(kind === 'sext' ? 'signed' : 'unsigned', operands[0], width);
  if (se.mayGoDeeper && (kind === 'add' || kind === 'mul' || kind === 'recurrence')) {
    const parts = operands.map((part) => se.resize('unsigned', part, width));
    const added = parts.filter((part, at) => part.kind === 'trunc' && !isResize(operands[at]));
    if (added.length < 2 || kind === 'recurrence') return se.rebuild(operand, parts, 0);
  }
  if (se.trailingZeros(operand) >= width) return se.constant(0n, width);
  return plainCast(se, 'trunc', operand, width);
}

export function buildExtension(
  se: ScalarEvolution,
  sign: Signedness,
  operand: Expression,
  width: number,
): Expression {
  const { kind, operands } = operand;
  if (kind === 'constant') return se.constant(se.bounds(operand, sign)[0], width);
  // After a zext the sign bit is clear, so a further sext is a zext too.
  if (kind === 'zext') return se.resize('unsigned', operands[0], width);
  if (kind === EXTENSIONS[sign]) return se.resize(sign, operands[0], width);
  const inside = se.mayGoDeeper ? extendedInside(se, sign, operand, width) : undefined;
  if (inside) return inside;
  if (sign === 'signed' && se.isNonNegative(operand)) return se.resize('unsigned', operand, width);
  return plainCast(se, EXTENSIONS[sign], operand, width);
}

function extendedInside(
  se: ScalarEvolution,
  sign: Signedness,
  operand: Expression,
  width: number,
): Expression | undefined {
  const { kind, operands } = operand;
  const flag = NO_WRAP_FLAG[sign];
  const extended = (part: Expression): Expression => se.resize(sign, part, width);
  const spread = (flags: number): Expression => se.rebuild(operand, operands.map(extended), flags);
  if (kind === 'trunc') {
    const whole = se.range(operands[0], sign);
    const fitting = resizeRange(
      EXTENSIONS[sign],
      resizeRange('trunc', whole, operand.width),
      whole.width,
    );
    return fitting.contains(whole) ? extended(operands[0]) : undefined;
  }
  if (isAffine(operand)) return extendedRecurrence(se, sign, operand, width);
  const remainder = sign === 'unsigned' && kind === 'add' ? asRemainder(se, operand) : undefined;
  if (remainder) return buildRemainder(se, extended(remainder[0]), extended(remainder[1]));
  if (kind === 'add') {
    return hasFlags(operand, flag) ? spread(flag) : withLowBitsOutside(se, sign, operand, width);
  }
  if (sign === 'signed') return kind === 'smin' || kind === 'smax' ? spread(0) : undefined;
  if (kind === 'mul')
    return hasFlags(operand, flag) ? spread(flag) : extendedShift(se, operand, width);
  return ['udiv', 'umin', 'umax', 'umin_seq'].includes(kind) ? spread(0) : undefined;
}

/** `zext (4 * trunc x)` is 4 times two bits fewer of x. */
function extendedShift(
  se: ScalarEvolution,
  { operands, width: narrow }: Expression,
  width: number,
): Expression | undefined {
  const [{ constant: scale }, bits] = operands;
  if (operands.length !== 2 || !scale || !isPowerOfTwo(scale) || bits.kind !== 'trunc')
    return undefined;
  const kept = se.resize('unsigned', bits.operands[0], narrow - bitLength(scale) + 1);
  return se.mul([se.constant(scale, width), se.resize('unsigned', kept, width)], Flag.nuw);
}

/** In `1 + 4 * x` the 1 goes into bits that are otherwise zero, so adding it cannot wrap. */
function withLowBitsOutside(
  se: ScalarEvolution,
  sign: Signedness,
  sum: Expression,
  width: number,
): Expression | undefined {
  const [{ constant }, ...rest] = sum.operands;
  const zeros = Math.min(...rest.map((part) => se.trailingZeros(part)), sum.width - 1);
  const low = wrap(constant ?? 0n, zeros);
  if (low === 0n) return undefined;
  const lowered = sum.operands.with(0, se.constant((constant ?? 0n) - low, sum.width));
  const high = se.rebuild(sum, lowered, sum.loop ? sum.flags : 0);
  return se.add([se.constant(low, width), se.resize(sign, high, width)], NO_WRAP);
}

function extendedRecurrence(
  se: ScalarEvolution,
  sign: Signedness,
  recurrence: Recurrence,
  width: number,
): Expression | undefined {
  const flag = NO_WRAP_FLAG[sign];
  const [, step] = recurrence.operands;
  const widened = (stepSign: Signedness): Expression => {
    const parts = [extendedStart(se, sign, recurrence, width), se.resize(stepSign, step, width)];
    const kept = stepSign === sign ? recurrence.flags : recurrence.flags & ~Flag.nuw;
    return se.recurrence(parts, recurrence.loop, kept);
  };
  if (!hasFlags(recurrence, flag) && staysInRange(se, sign, sign, recurrence))
    se.addFlags(recurrence, flag);
  if (hasFlags(recurrence, flag)) return widened(sign);

  // A counter that goes down to zero adds a huge unsigned step, but a small signed one.
  const other = sign === 'signed' ? 'unsigned' : 'signed';
  if (staysInRange(se, sign, other, recurrence)) {
    se.addFlags(recurrence, NO_SELF_WRAP);
    return widened(other);
  }
  inferFlagByInduction(se, recurrence, sign);
  if (hasFlags(recurrence, flag)) return widened(sign);
  if (sign === 'unsigned' && staysAboveZero(se, recurrence)) {
    se.addFlags(recurrence, NO_SELF_WRAP);
    return widened('signed');
  }
  const split = withLowBitsOutside(se, sign, recurrence, width);
  if (split) return split;
  inferFlagsFromRanges(se, recurrence);
  return hasFlags(recurrence, flag) ? widened(sign) : undefined;
}

/** Whether the last value that the loop can reach is still within the type. */
function staysInRange(
  se: ScalarEvolution,
  sign: Signedness,
  stepSign: Signedness,
  { operands: [start, step], loop, width }: Recurrence,
): boolean {
  const most = se.countsOf(loop).constantMax;
  if (most === undefined || wrap(most, width) !== most) return false;
  const [least, greatest] = limitsOf(width, sign);
  const [[low, high], [down, up]] = [se.bounds(start, sign), se.bounds(step, stepSign)];
  return (
    low + (down < 0n ? down * most : 0n) >= least && high + (up > 0n ? up * most : 0n) <= greatest
  );
}

function staysAboveZero(se: ScalarEvolution, recurrence: Recurrence): boolean {
  const [low, high] = se.bounds(recurrence.operands[1], 'signed');
  if (high >= 0n || se.countsOf(recurrence.loop).constantMax === undefined) return false;
  const right = se.constant(-low - 1n, recurrence.width);
  return se.holdsOnEveryBackEdge({ predicate: 'ugt', left: recurrence, right }, recurrence);
}

/** `{1 + n,+,1}` is `{n,+,1}` one step on. Its start is written `1 + ext n`, so that the two still differ by 1. */
function extendedStart(
  se: ScalarEvolution,
  sign: Signedness,
  { operands: [start, step], loop }: Recurrence,
  width: number,
): Expression {
  const extended = (part: Expression, to = width): Expression => se.resize(sign, part, to);
  const at = start.kind === 'add' ? start.operands.indexOf(step) : -1;
  if (at === -1) return extended(start);
  const before = se.add(start.operands.toSpliced(at, 1), start.flags & Flag.nuw);
  const { exact } = se.countsOf(loop);
  const twice = start.width * 2;
  const room = roomForStep(se, before, step, sign);
  const fits =
    (exact &&
      hasFlags(se.recurrence([before, step], loop), NO_WRAP_FLAG[sign]) &&
      se.isPositive(exact)) ||
    extended(start, twice) === se.add([extended(before, twice), extended(step, twice)]) ||
    (room && se.holdsOnEntry(room, loop));
  return fits ? se.add([extended(step), extended(before)]) : extended(start);
}

/** The address as an integer, with the cast on its base. Nothing, where pointers are no plain numbers. */
export function buildInteger(se: ScalarEvolution, address: Expression): Expression | undefined {
  const { type, operands, width } = address;
  if (type.kind !== 'pointer') return address;
  if (!se.isPlainPointer(type)) return undefined;
  if (address.value) {
    return address.value.kind === 'zero'
      ? se.constant(0n, width)
      : plainCast(se, 'ptrtoint', address, width);
  }
  const parts = operands.flatMap((part) =>
    isPointer(part) ? (buildInteger(se, part) ?? []) : part,
  );
  return se.rebuild(address, parts, address.flags);
}
