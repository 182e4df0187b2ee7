/** `ctpop`, `ctlz` and `cttz`. The second operand of the last two says whether zero gives poison. */
import { declaredRange } from '../../../core/analysis/values/assumptions';
import { knownBits } from '../../../core/analysis/values/known-bits';
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { isKnownPowerOfTwo } from '../../../core/analysis/values/power-of-two';
import { FALSE, integerOfType, TRUE } from '../../../core/ir/constants';
import { setDetails, setOperand } from '../../../core/ir/edit';
import type { InstructionOf } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { scalarType, scalarWidth } from '../../../core/ir/types';
import { bitLength, countTrailingZeros, isPowerOfTwo } from '../../../core/numeric/integer';
import { IntegerRange } from '../../../core/numeric/range';
import { buildFormula } from '../../../core/rules/formula';
import { dropUBImplyingAnnotations } from '../../../core/transform/drop-annotations';
import { why } from '../../reason';
import { combine, rules, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { freeLogarithm } from '../shared/logarithm';

const ZEROS = rules(`
  ctlz(bitreverse(x), B) = cttz(x, B)
  cttz(bitreverse(x), B) = ctlz(x, B)
  for $f in ctlz cttz:
    $f(a, false) = ~a    if a is a boolean
    $f(a, true) = false  if a is a boolean`);

/** A shift by the width is poison anyway. */
const AS_SHIFT_AMOUNT = combine(['ctlz', 'cttz'], (inst, cx) => {
  const use = inst.hasOneUse && inst.operand(1) === FALSE ? inst.firstUse : undefined;
  if (use?.index !== 1 || use.user.kind !== 'instruction') return false;
  if (!['shl', 'lshr', 'ashr'].includes(use.user.opcode)) return false;
  return cx.change(inst, why`${inst} is only a shift amount, so for zero it may be poison`, () => {
    dropUBImplyingAnnotations(inst);
    setOperand(inst, 1, TRUE);
  });
});

const ZEROS_OF_OPERATIONS = rules(`
  // These keep the lowest bit that is set.
  cttz(-x, B) = cttz[in place](x, B)
  cttz(-x & x, B) = cttz[in place](x, B)
  cttz(abs(x), B) = cttz[in place](x, B)
  cttz({sext(x)}, B) = cttz(zext(x), B)
  cttz({zext(x)}, true) = zext(cttz(x, true))

  // A shift moves the end of a constant.
  cttz(K << x, true) = cttz(K, true) + x
  cttz(K >>u[exact] x, true) = cttz(K, true) - x
  ctlz(K >>u x, true) = ctlz(K, true) + x
  ctlz(K <<[nuw] x, true) = ctlz(K, true) - x
  cttz((-1 >>u x) + 1) = width(x) - x

  // A mask of the trailing zeros.
  ctlz({~x & (x + -1)}) = width(x) - cttz(x, false)`);

const ZEROS_OF_POWER_OF_TWO = combine(['ctlz', 'cttz'], (inst, cx) => {
  const x = inst.operand(0);
  const logarithm = freeLogarithm(x, inst.operand(1) === TRUE);
  if (!logarithm) return false;
  return cx.replace(inst, why`${x} is a power of two, whose logarithm gives ${inst}`, (builder) => {
    const n = logarithm(builder);
    return operatorOf(inst) === 'cttz'
      ? n
      : buildFormula(builder, '(width(n) - 1) -[nuw, nsw] n', { n });
  });
});

function setRange(inst: InstructionOf<'call'>, range: IntegerRange, cx: Combiner): true {
  const { attributes } = inst.details;
  const stated = {
    name: 'range',
    type: scalarType(inst.type),
    numbers: [range.lower, range.upper],
  };
  return cx.change(inst, why`Noted that ${inst} is in ${range.toString()}`, () =>
    setDetails(inst, {
      attributes: attributes.withResult(attributes.result.without('range').with(stated)),
    }),
  );
}

const ZEROS_BY_KNOWN_BITS = combine(['ctlz', 'cttz'], (inst, cx) => {
  const x = inst.operand(0);
  const bits = knownBits(x, cx.query);
  const { width, one } = bits;
  const isLeading = operatorOf(inst) === 'ctlz';
  const least = isLeading ? bits.leadingZeros : bits.trailingZeros;
  const most = isLeading ? width - bitLength(one) : countTrailingZeros(one, width);
  if (least === most) {
    return cx.replace(inst, why`The known bits of ${x} make ${inst} ${least}`, () =>
      integerOfType(inst.type, least),
    );
  }
  if (inst.operand(1) !== TRUE && (one !== 0n || isKnownNonZero(x, cx.query))) {
    return cx.change(inst, why`${x} is never zero, so ${inst} need not allow for that`, () =>
      setOperand(inst, 1, TRUE),
    );
  }
  return (
    !declaredRange(inst) &&
    setRange(inst, IntegerRange.between(width, BigInt(least), BigInt(most)), cx)
  );
});

const ONES = rules(`
  // These only move bits about.
  ctpop(bitreverse(x)) = ctpop[in place](x)
  ctpop(bswap(x)) = ctpop[in place](x)
  ctpop(fshl(x, x)) = ctpop[in place](x)
  ctpop(fshr(x, x)) = ctpop[in place](x)

  // Masks that start or end at the lowest bit that is set.
  ctpop({x | -x}) = width(x) - cttz(x, false)
  ctpop(~x & (x + -1)) = cttz(x, false)

  ctpop({zext(x)}) = zext(ctpop(x))`);

const ONES_BY_KNOWN_BITS = combine(['ctpop'], (inst, cx) => {
  const x = inst.operand(0);
  const { possibleOnes, fewestOnes, mostOnes, width } = knownBits(x, cx.query);
  if (isPowerOfTwo(possibleOnes)) {
    return cx.replace(inst, why`Only one bit of ${x} can be set`, (builder) =>
      buildFormula(builder, 'x >>u C', { x, C: BigInt(bitLength(possibleOnes) - 1) }),
    );
  }
  if (isKnownPowerOfTwo(x, cx.query, true)) {
    return cx.replace(inst, why`At most one bit of ${x} is set`, (builder) =>
      buildFormula(builder, 'zext(x != 0)', { x }, { type: inst.type }),
    );
  }
  if (scalarWidth(inst.type) === 1) return false;
  const stated = declaredRange(inst) ?? IntegerRange.full(width);
  const isNonZero = fewestOnes === 0 && stated.has(0n) && isKnownNonZero(x, cx.query);
  const range = IntegerRange.between(
    width,
    BigInt(isNonZero ? 1 : fewestOnes),
    BigInt(mostOnes),
  ).intersect(stated);
  return !range.isEmpty && range.size < stated.size && setRange(inst, range, cx);
});

export const COUNTING: Combines = [
  ZEROS,
  AS_SHIFT_AMOUNT,
  ZEROS_OF_OPERATIONS,
  ZEROS_OF_POWER_OF_TWO,
  ZEROS_BY_KNOWN_BITS,
  ONES,
  ONES_BY_KNOWN_BITS,
];
