/** Selects that treat zero apart, where one operation can do for all values. */
import { Builder } from '../../../core/ir/builder';
import { setOperand } from '../../../core/ir/edit';
import { is, type Instruction, type Select } from '../../../core/ir/instruction';
import { isIntegerDivision } from '../../../core/ir/opcodes';
import { operatorOf } from '../../../core/ir/operation';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { FALSE, isNullValue, isUndefOrPoison, membersOf, TRUE } from '../../../core/ir/constants';
import { match, uniformInteger } from '../../../core/pattern/match';
import {
  dropPoisonAnnotations,
  dropUBImplyingAnnotations,
} from '../../../core/transform/drop-annotations';
import { why } from '../../reason';
import { combine, rules } from '../combine';

/** `x == K ? special : general`, whichever way round it is written. */
function specialCase(
  inst: Select,
): { x: Value; K: Value; special: Value; general: Value } | undefined {
  const isEqual = comparisonOf(inst.condition)?.predicate === 'eq';
  const comparison = comparisonOf(inst.condition, isEqual);
  if (comparison?.predicate !== 'eq') return undefined;
  const [special, general] = [inst.operand(isEqual ? 1 : 2), inst.operand(isEqual ? 2 : 1)];
  return { x: comparison.left, K: comparison.right, special, general };
}

/** The operand that might be poison, in an operation that is zero whenever `x` is. */
function otherOperand(general: Instruction, x: Value): number | undefined {
  const operator = operatorOf(general);
  const [first, second] = general.operands;
  if (operator === 'fshl' || operator === 'fshr')
    return first === x && second === x ? 2 : undefined;
  if (isIntegerDivision(general.opcode)) return first === x ? 1 : undefined;
  if (!['mul', 'and', 'umin'].includes(operator)) return undefined;
  return first === x ? 1 : second === x ? 0 : undefined;
}

/** A lane that is compared with undef may be taken to differ from it, so its arm does not matter. */
function isZeroWhereZero(special: Value, zero: Value): boolean {
  const isLoose = (lane: Value): boolean => isNullValue(lane) || isUndefOrPoison(lane);
  if (!isConstant(special) || !isConstant(zero) || special.type !== zero.type) return false;
  if (special.kind !== 'aggregate') return isLoose(special);
  const zeros = membersOf(zero) ?? [];
  return special.operands.every((lane, at) => isLoose(lane) || isUndefOrPoison(zeros[at]));
}

/** `x == 0 ? 0 : x * y` is `x * freeze(y)`. */
export const ZERO_STAYS_ZERO = combine(['select'], (inst, cx) => {
  const { x, K, special, general } = specialCase(inst) ?? {};
  if (!x || !K || !special || general?.kind !== 'instruction' || uniformInteger(K) !== 0n)
    return false;
  const index = isZeroWhereZero(special, K) ? otherOperand(general, x) : undefined;
  if (index === undefined) return false;
  return cx.replace(inst, why`${general} is zero too where ${x} is`, () => {
    const y = general.operand(index);
    // A divisor that is poison is undefined behaviour already.
    if (!isIntegerDivision(general.opcode)) {
      setOperand(general, index, new Builder(general).freeze(y, y.name && `${y.name}.fr`));
    }
    if (general.opcode === 'call') dropPoisonAnnotations(general);
    return general;
  });
});

/** Whether `counted` is zero exactly if `x` equals `K`. */
function isZeroIfEqual(counted: Value, x: Value, K: Value): boolean {
  if (counted === x) return uniformInteger(K) === 0n;
  return match(counted, 'x ^ y', { x, y: K }) !== undefined;
}

/** The second operand of `ctlz` and `cttz` says whether zero gives the width, or poison. */
export const COUNT_OF_ZERO = combine(['select'], (inst, cx) => {
  const { x, K, special, general } = specialCase(inst) ?? {};
  if (!x || !K || !special || !general) return false;
  const count = is(general, 'zext') || is(general, 'trunc') ? general.value : general;
  if (!is(count, 'call') || !['ctlz', 'cttz'].includes(operatorOf(count))) return false;
  if (!isZeroIfEqual(count.operand(0), x, K)) return false;
  if (uniformInteger(special) === BigInt(scalarWidth(count.type))) {
    return cx.replace(inst, why`${count} can give the width for zero by itself`, () => {
      for (const each of new Set([count, general as Instruction])) dropPoisonAnnotations(each);
      setOperand(count, 1, FALSE);
      return general;
    });
  }
  if (!count.hasOneUse || !general.hasOneUse || count.operand(1) === TRUE) return false;
  return cx.change(
    inst,
    why`${inst} never chooses ${count} for zero, so that may be poison`,
    () => {
      setOperand(count, 1, TRUE);
      dropUBImplyingAnnotations(count);
    },
  );
});

export const COUNT_FROM_OTHER_END = rules(`
  // x & -x is the lowest bit that is set.
  (x == 0) ?[commuted] t@(ctlz(x & -x, B)) : (t ^ C) = cttz(x, B)
    if C == (width(x) - 1) and (C + 1) is a power of two
  (x == 0) ?[commuted] D : (ctlz(x & -x) ^ C) = cttz(x, false)
    if C == (width(x) - 1) and D == width(x) and D is a power of two`);

export const ROUNDING = rules(`
  // A remainder that is made positive, by a power of two, is the low bits.
  (t@(x %s n) <s 0) ?[commuted] (t + n) : t = x & (n + -1)    if n is a power of two or zero
  (t@(x %s 2) <s 0) ?[commuted] 1 : t = x & 1

  // Rounding up leaves a multiple as it is.
  ((x & S) == 0) ?[commuted] x : {(x + S1) & S2} = (x + S) & S2
    if S is a low mask and S2 == ~S and either S1 == S or S1 == (S + 1)
  ((x & S) == 0) ?[commuted] x : {(x & S2) + S1} = (x + S) & S2
    if S is a low mask and S2 == ~S and S1 == (S + 1)`);

export const FUNNEL_SHIFTS = rules(`
  // The select was there to avoid a shift by the whole width. It also hid any poison in one half.
  {n == 0} ?[commuted] x : {{x << n} | {x >>u {C - n}}} = fshl(x, x, n)
    if C == width(x) and C is a power of two
  {n == 0} ?[commuted] x : {{x << {C - n}} | {x >>u n}} = fshr(x, x, n)
    if C == width(x) and C is a power of two
  {n == 0} ?[commuted] x : {{x << n} | {y >>u {C - n}}} = fshl(x, frozen(y), n)
    if C == width(x) and C is a power of two
  {n == 0} ?[commuted] y : {{x << {C - n}} | {y >>u n}} = fshr(frozen(x), y, n)
    if C == width(x) and C is a power of two
  {n == 0} ?[commuted] x : {{x << zext(n)} | {x >>u zext({C - n})}} = fshl(x, x, zext(n))
    if C == width(x) and C is a power of two
  {n == 0} ?[commuted] x : {{x << zext({C - n})} | {x >>u zext(n)}} = fshr(x, x, zext(n))
    if C == width(x) and C is a power of two
  {n == 0} ?[commuted] x : {{x << zext(n)} | {y >>u zext({C - n})}} = fshl(x, frozen(y), zext(n))
    if C == width(x) and C is a power of two
  {n == 0} ?[commuted] y : {{x << zext({C - n})} | {y >>u zext(n)}} = fshr(frozen(x), y, zext(n))
    if C == width(x) and C is a power of two`);
