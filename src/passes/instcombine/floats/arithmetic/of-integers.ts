/**
 * Arithmetic on integers that were converted exactly can be done before the conversion. Either way
 * the exact result is rounded once.
 *
 *   sitofp(x) + sitofp(y)    =>    sitofp(x +nsw y)
 */
import { overflows } from '../../../../core/analysis/values/implied-flags';
import { isKnownNonNegative, knownBits } from '../../../../core/analysis/values/known-bits';
import { isKnownNonZero } from '../../../../core/analysis/values/non-zero';
import type { Query } from '../../../../core/analysis/values/query';
import { signBitCount } from '../../../../core/analysis/values/sign-bits';
import { Flag } from '../../../../core/ir/flags';
import { foldCast } from '../../../../core/ir/fold';
import { is, type BinaryInstruction } from '../../../../core/ir/instruction';
import { scalarWidth, type Type } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { why } from '../../../reason';
import { combine, needing } from '../../combine';
import type { Combiner } from '../../combiner';
import { formatOf, isPairOfDoubles, precisionOf } from '../float-builder';

const ON_INTEGERS = { fadd: 'add', fsub: 'sub', fmul: 'mul' } as const;

/** `bits` is how many it is known to need, apart from a sign. */
interface Whole {
  readonly value: Value;
  readonly bits: number;
}

/** The integer of this type that a float is equal to. */
function wholeOf(float: Value, type: Type, isSigned: boolean, query: Query): Whole | undefined {
  const width = scalarWidth(type);
  if (float.kind === 'float') {
    const value = foldCast(isSigned ? 'fptosi' : 'fptoui', float, type);
    const back = value && foldCast(isSigned ? 'sitofp' : 'uitofp', value, float.type);
    return value && back === float ? { value, bits: width } : undefined;
  }
  if ((!is(float, 'sitofp') && !is(float, 'uitofp')) || float.value.type !== type) return undefined;
  const { value, opcode } = float;
  if ((opcode === 'sitofp') !== isSigned && !isKnownNonNegative(value, query)) return undefined;
  const precision = precisionOf(formatOf(float));
  if (width <= precision) return { value, bits: width };
  const bits =
    width - (isSigned ? signBitCount(value, query) : knownBits(value, query).leadingZeros);
  return bits <= precision ? { value, bits } : undefined;
}

function computeOnIntegers(inst: BinaryInstruction, isSigned: boolean, cx: Combiner): boolean {
  const { query } = cx;
  const { left, right, type } = inst;
  if (!is(left, 'sitofp') && !is(left, 'uitofp')) return false;
  const [x, y] = [left, right].map((side) => wholeOf(side, left.value.type, isSigned, query));
  if (!x || !y) return false;
  const opcode = ON_INTEGERS[inst.opcode as keyof typeof ON_INTEGERS];
  // A negative number times zero is -0.0, which no integer converts to.
  if (isSigned && opcode === 'mul' && ![x, y].every(({ value }) => isKnownNonZero(value, query)))
    return false;

  const needed = Math.max(x.bits, y.bits) * (opcode === 'mul' ? 2 : 1) + (isSigned ? 2 : 1);
  const hasRoom = needed < scalarWidth(x.value.type);
  const signedness = isSigned ? 'signed' : 'unsigned';
  if (!hasRoom && overflows(opcode, signedness, x.value, y.value, query) !== false) return false;
  const givesSigned = isSigned || (hasRoom && opcode === 'sub');
  const reason = why`${left} and ${right} are exactly integers whose ${opcode} cannot overflow, so ${inst} is done on those`;
  return cx.replace(inst, reason, (builder) => {
    const whole = builder.binary(opcode, x.value, y.value, '', givesSigned ? Flag.nsw : Flag.nuw);
    return builder.cast(givesSigned ? 'sitofp' : 'uitofp', whole, type);
  });
}

/** Vectors are left alone: many targets have no multiplication for wide integer lanes. */
export const OF_INTEGERS = needing(
  ['sitofp', 'uitofp'],
  combine(
    ['fadd', 'fsub', 'fmul'],
    (inst, cx) =>
      inst.type.kind === 'float' &&
      !isPairOfDoubles(inst) &&
      (computeOnIntegers(inst, false, cx) || computeOnIntegers(inst, true, cx)),
  ),
);
