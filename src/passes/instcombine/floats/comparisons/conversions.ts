/**
 * A conversion never changes the order of two numbers. So a comparison of its result with a constant
 * is one of its operand, with the constant at which the answer turns.
 *
 *   sitofp(x) olt 4.5    =>    x <s 5
 */
import { FloatOrder } from '../../../../core/analysis/values/comparison';
import { mayFlushSubnormals } from '../../../../core/analysis/values/float-classes';
import { floatOfType, integerOfType } from '../../../../core/ir/constants';
import { is, type CastInstruction, type InstructionOf } from '../../../../core/ir/instruction';
import { scalarWidth } from '../../../../core/ir/types';
import {
  decodeFloat,
  exactSum,
  finite,
  floatOfInteger,
  roundedTo,
  type Finite,
  type FloatFormat,
  type FloatValue,
} from '../../../../core/numeric/float';
import {
  compareFloats,
  FLOAT_PREDICATES,
  isFloatZero,
  truncateToInteger,
} from '../../../../core/numeric/float-arithmetic';
import { leastNormal } from '../../../../core/numeric/float-class';
import { bitLength } from '../../../../core/numeric/integer';
import { limitsOf } from '../../../../core/numeric/range';
import { buildFormula } from '../../../../core/rules/formula';
import { why } from '../../../reason';
import { combine, needing } from '../../combine';
import type { Combiner } from '../../combiner';
import { floatValueOf, formatOf, isPairOfDoubles, precisionOf } from '../float-builder';

type FloatCompare = InstructionOf<'fcmp'>;

const { equal, greater, less } = FloatOrder;

/** By the outcomes that are accepted. An `s` stands for the signedness. */
const INTEGER_PREDICATES = ['', 'eq', 'sgt', 'sge', 'slt', 'sle', 'ne'] as const;

/** Whether an integer of this many bits may be rounded to the bound, or past it. */
function mayRoundNear(bound: FloatValue, bits: number, format: FloatFormat): boolean {
  if (bits <= precisionOf(format)) return false;
  const whole = truncateToInteger(bound);
  if (whole === undefined) return bits >= 2 ** (format.exponentBits - 1);
  const exponent = bitLength(whole < 0n ? -whole : whole) - 1;
  return precisionOf(format) <= exponent && exponent <= bits;
}

function ofInteger(
  inst: FloatCompare,
  cast: CastInstruction,
  bound: FloatValue,
  cx: Combiner,
): boolean {
  const x = cast.value;
  const isSigned = cast.opcode === 'sitofp';
  const width = scalarWidth(x.type);
  if (mayRoundNear(bound, width - Number(isSigned), formatOf(cast))) return false;
  const [least, greatest] = limitsOf(width, isSigned ? 'signed' : 'unsigned');
  let accepted = FLOAT_PREDICATES.indexOf(inst.details.predicate) & (equal | greater | less);
  const accepts = (outcome: number): boolean => (accepted & outcome) !== 0;

  let answer: boolean | undefined;
  let whole = truncateToInteger(bound) ?? 0n;
  if (compareFloats('ogt', bound, floatOfInteger(greatest))) answer = accepts(less);
  else if (compareFloats('olt', bound, floatOfInteger(least))) answer = accepts(greater);
  else if (compareFloats('one', bound, floatOfInteger(whole))) {
    // No integer equals the bound, and the one just below it is less.
    if (bound.negative) whole -= 1n;
    accepted = accepts(less) ? accepted | equal : accepted & ~equal;
  }
  const signed = INTEGER_PREDICATES.at(accepted);
  const reason = why`${cast} is exact near ${inst.right}, so ${inst} can compare the integer ${x}`;
  return cx.replace(inst, reason, (builder) => {
    if (answer !== undefined || !signed) return integerOfType(inst.type, answer ?? accepted !== 0);
    const predicate = isSigned ? signed : (signed.replace(/^s/, 'u') as typeof signed);
    return builder.compare(predicate, x, integerOfType(x.type, whole));
  });
}

/** The next float up or down. */
function neighbour(format: FloatFormat, value: FloatValue, isUp: boolean): FloatValue {
  if (isFloatZero(value)) return { ...decodeFloat(format, 1n), negative: !isUp };
  const { significand, exponent, negative } = roundedTo(format, value) as Finite;
  const nudged = (step: bigint): FloatValue =>
    roundedTo(format, finite(negative, 2n * significand + step, exponent - 1));
  if (isUp !== negative) return nudged(2n);
  // Below a power of two, floats are twice as dense.
  const isDenser = compareFloats(
    'oeq',
    nudged(-1n),
    finite(negative, 2n * significand - 1n, exponent - 1),
  );
  return nudged(isDenser ? -1n : -2n);
}

function ofTruncated(
  inst: FloatCompare,
  cast: CastInstruction,
  bound: FloatValue,
  cx: Combiner,
): boolean {
  const x = cast.value;
  const { predicate } = inst.details;
  const [narrow, wide] = [formatOf(cast), formatOf(x)];
  if (!/[lg][te]$/.test(predicate) || bound.category !== 'finite' || isPairOfDoubles(x))
    return false;
  const isTiny = compareFloats('ole', { ...bound, negative: false }, leastNormal(narrow));
  if (isTiny && [cast, x].some(({ type }) => mayFlushSubnormals(type, cx.query))) return false;
  // The answer turns halfway to the next float, and a tie may go either way.
  const isUp = /le|gt/.test(predicate);
  const next = neighbour(narrow, bound, isUp);
  const { exponentBits } = narrow;
  const beyond = next.category === 'finite' ? next : finite(!isUp, 1n, 2 ** (exponentBits - 1));
  const sum = exactSum(bound, beyond);
  const halfway = { ...sum, exponent: sum.exponent - 1 };
  const tiesToBound = compareFloats('oeq', roundedTo(narrow, halfway), bound);
  const F = floatOfType(x.type, tiesToBound ? halfway : neighbour(wide, halfway, !isUp));
  const reason = why`${F} is the last value that ${cast} rounds to ${inst.right}, so ${inst} can compare ${x}`;
  return cx.replace(inst, reason, (builder) =>
    buildFormula(builder, `x ${predicate} F`, { x, F }, { fastMath: inst.flags }),
  );
}

export const OF_A_CONVERSION = needing(
  ['sitofp', 'uitofp', 'fptrunc'],
  combine(['fcmp'], (inst, cx) => {
    const { left } = inst;
    const bound = floatValueOf(inst.right);
    if (!bound || bound.category === 'nan' || isPairOfDoubles(left)) return false;
    if (is(left, 'fptrunc')) return ofTruncated(inst, left, bound, cx);
    return (is(left, 'sitofp') || is(left, 'uitofp')) && ofInteger(inst, left, bound, cx);
  }),
);
