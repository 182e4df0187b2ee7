/**
 * Division is slow, and the more so when it is signed or wide. With ranges it can often be made
 * unsigned, narrower, or a comparison.
 */
import { isNeverUndef } from '../../../core/analysis/poison';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, nullValue } from '../../../core/ir/constants';
import { createBinary } from '../../../core/ir/create';
import { Flag } from '../../../core/ir/flags';
import type { BinaryInstruction } from '../../../core/ir/instruction';
import { integerType, withScalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { allOnes, bitLength, signedMin, wrap } from '../../../core/numeric/integer';
import type { IntegerRange } from '../../../core/numeric/range';
import {
  absoluteRange,
  computeRange,
  saturateRanges,
} from '../../../core/numeric/range-arithmetic';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { operandsOf, rebuild, replaceBy, type Context, type Operands } from './context';

const MIN_WIDTH = 8;

export function simplifyUnsignedDivision(inst: BinaryInstruction, cx: Context): void {
  const known = operandsOf(inst, 2, cx, 1);
  const [dividend, divisor] = known.ranges;
  const isRemainder = inst.opcode === 'urem';
  if (dividend.compare('ult', divisor)) {
    return replaceBy(inst, isRemainder ? inst.left : nullValue(inst.type), known, cx);
  }
  const twice = saturateRanges('add', divisor, divisor, 'unsigned');
  if (divisor.isNegative || dividend.compare('ult', twice)) return subtractOnce(inst, known, cx);
  const bits = known.ranges.map((range) => bitLength(range.bounds('unsigned')[1]));
  narrow(inst, Math.max(...bits), 'zext', known, cx);
}

/** For a quotient that is 0 or 1. */
function subtractOnce(inst: BinaryInstruction, known: Operands, cx: Context): void {
  const { left, right, type, opcode } = inst;
  const isOne = known.ranges[0].compare('uge', known.ranges[1]);
  const build = (builder: Builder): Value => {
    if (isOne && opcode === 'udiv') return integerOfType(type, 1);
    if (isOne) return builder.binary('sub', left, right, '', Flag.nuw);
    const name = `${inst.name}.cmp`;
    if (opcode === 'udiv')
      return builder.cast('zext', builder.compare('uge', left, right, name), type);
    // Each operand is about to be used twice, and both uses must see one value.
    const [x, y] = [left, right].map((value) =>
      isNeverUndef(value) ? value : builder.freeze(value, `${value.name}.frozen`),
    );
    const rest = builder.binary('sub', x, y, `${inst.name}.urem`, Flag.nuw);
    return builder.select(builder.compare('ult', x, y, name), x, rest);
  };
  const reason = why`${inst} needs no division: ${known.because()}, so the quotient is
    ${isOne ? '1' : '0 or 1'}`;
  rebuild(inst, reason, build, cx);
}

export function simplifySignedDivision(inst: BinaryInstruction, cx: Context): void {
  const known = operandsOf(inst, 2, cx, 1);
  const [dividend, divisor] = known.ranges;
  if (inst.opcode === 'sdiv') {
    const quotient = computeRange('sdiv', dividend, divisor).onlyValue;
    if (quotient !== undefined)
      return replaceBy(inst, integerOfType(inst.type, quotient), known, cx);
  } else if (absoluteRange(dividend, false).compare('ult', absoluteRange(divisor, false))) {
    return replaceBy(inst, inst.left, known, cx);
  }
  const hasOneSign = (range: IntegerRange): boolean =>
    range.isNonNegative || range.bounds('signed')[1] <= 0n;
  if (known.ranges.every(hasOneSign)) return makeUnsigned(inst, known, cx);

  const bits = Math.max(...known.ranges.map(signedBits));
  // The least value of a type cannot be divided by -1 in that type.
  const { width } = dividend;
  const overflows = divisor.has(allOnes(width)) && dividend.has(wrap(-signedMin(bits), width));
  const isNarrowed = narrow(inst, overflows ? bits + 1 : bits, 'sext', known, cx);
  if (!isNarrowed && !hasOneSign(dividend)) {
    cx.missed(why`${inst} stays a signed division: ${inst.left} may have either sign here`);
  }
}

function signedBits(range: IntegerRange): number {
  const magnitudes = range.bounds('signed').map((end) => bitLength(end < 0n ? ~end : end));
  return range.isEmpty ? 0 : Math.max(...magnitudes) + 1;
}

/** Divides the magnitudes, and then gives the result its sign. */
function makeUnsigned(inst: BinaryInstruction, known: Operands, cx: Context): void {
  const isNegated = known.ranges.map((range) => !range.isNonNegative);
  const opcode = inst.opcode === 'sdiv' ? 'udiv' : 'urem';
  const isNegative = opcode === 'udiv' ? isNegated[0] !== isNegated[1] : isNegated[0];
  const reason = why`The ${inst.opcode} ${inst} became a ${opcode}, because ${known.because()}`;
  const unsigned = cx.rewrite(reason, () => {
    const builder = new Builder(inst);
    const negate = (value: Value, suffix: string): Value =>
      builder.add(createBinary('sub', nullValue(inst.type), value), value.name + suffix);
    const [x, y] = inst.operands.map((value, at) =>
      isNegated[at] ? negate(value, '.nonneg') : value,
    );
    const division = builder.add(createBinary(opcode, x, y, inst.flags), inst.name);
    replaceAndErase(inst, isNegative ? negate(division, '.neg') : division);
    return division;
  });
  simplifyUnsignedDivision(unsigned, cx);
}

/** Divides in the narrowest type with a power of two of bits that holds both operands. */
function narrow(
  inst: BinaryInstruction,
  bits: number,
  extension: 'zext' | 'sext',
  known: Operands,
  cx: Context,
): boolean {
  let width = MIN_WIDTH;
  while (width < bits) width *= 2;
  if (width >= known.ranges[0].width) return false;
  cx.rewrite(why`${inst} now divides in ${width} bits, because ${known.because()}`, () => {
    const builder = new Builder(inst);
    const { name, opcode, type, flags } = inst;
    const narrower = withScalarType(type, integerType(width));
    const left = builder.cast('trunc', inst.left, narrower, `${name}.lhs.trunc`);
    const right = builder.cast('trunc', inst.right, narrower, `${name}.rhs.trunc`);
    const division = builder.binary(opcode, left, right, name, flags);
    replaceAndErase(inst, builder.cast(extension, division, type, `${name}.${extension}`));
  });
  return true;
}
