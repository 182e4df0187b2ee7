/** Instructions for sums, products, quotients and extrema. */
import type { Loop } from '../../analysis/loops';
import { isNeverPoison } from '../../analysis/poison';
import type { ScalarEvolution } from '../../analysis/scalar-evolution';
import {
  isMinusOne,
  isPointer,
  leavesOf,
  signedConstant,
  type Expression,
} from '../../analysis/scalar-evolution/expressions';
import { EXTREMA } from '../../analysis/scalar-evolution/extrema';
import { WINNING_PREDICATES, type Extremum } from '../../analysis/values/extremum';
import { Builder } from '../../ir/builder';
import { integerOfType } from '../../ir/constants';
import { clearFlags } from '../../ir/edit';
import { ADDRESS_FLAGS, Flag } from '../../ir/flags';
import { is, type Instruction } from '../../ir/instruction';
import type { BinaryOpcode } from '../../ir/opcodes';
import { I8 } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { bitLength, isPowerOfTwo } from '../../numeric/integer';
import { declareIntrinsic } from '../../syntax/intrinsic-declarations';
import { asRemainder } from '../../analysis/scalar-evolution/products';
import { present } from '../../support/invariant';
import { groupedBy } from '../../support/lists';
import type { Expander } from './index';

const MAX_LOOK_BACK = 6;

/** A like instruction just above the place. */
function justAbove(
  place: Instruction,
  operands: readonly Value[],
  fits: (inst: Instruction) => boolean,
): Instruction | undefined {
  let inst = place.previous;
  for (let left = MAX_LOOK_BACK; inst && left > 0; left--, inst = inst.previous) {
    if (
      fits(inst) &&
      inst.operandCount === 2 &&
      inst.operands.every((each, at) => each === operands[at])
    )
      return inst;
  }
  return undefined;
}

function builderOutsideLoops(
  { se }: Expander,
  place: Instruction,
  operands: readonly Value[],
): Builder {
  const builder = new Builder(place);
  for (let loop = se.forest.loopOf(place.block); loop?.preheader; loop = loop.parent) {
    if (!operands.every((operand) => loop.isInvariant(operand))) break;
    builder.position = loop.preheader.terminator;
  }
  return builder;
}

function binary(
  expander: Expander,
  place: Instruction,
  opcode: BinaryOpcode,
  operands: readonly [Value, Value],
  flags = 0,
): Value {
  const builder = builderOutsideLoops(expander, place, operands);
  const twin = justAbove(place, operands, (inst) => inst.opcode === opcode && inst.flags === flags);
  return twin ?? builder.binary(opcode, ...operands, '', flags);
}

export function offsetBy(
  expander: Expander,
  base: Value,
  offset: Expression,
  place: Instruction,
  flags = 0,
): Value {
  const index = expander.valueOf(offset, place);
  const twin = justAbove(
    place,
    [base, index],
    (inst) => is(inst, 'getelementptr') && inst.details.elementType === I8,
  );
  if (twin && twin.flags & ~flags) clearFlags(twin, ADDRESS_FLAGS & ~flags);
  return (
    twin ??
    builderOutsideLoops(expander, place, [base, index]).address(I8, base, [index], 'scevgep', flags)
  );
}

/** Such as `-3 * x`, which is better subtracted. */
export function isNegation({ kind, operands }: Expression): boolean {
  return kind === 'mul' && (signedConstant(operands[0]) ?? 0n) < 0n;
}

/** The innermost or latest loop that it has to do with. */
function homeOf(se: ScalarEvolution, { anchors }: Expression): Loop | undefined {
  const loops = anchors.flatMap(
    ({ loop, value }) =>
      loop ?? (value?.kind === 'instruction' ? (se.forest.loopOf(value.block) ?? []) : []),
  );
  return loops.reduce<Loop | undefined>(
    (a, b) => (a && !se.dominators.dominates(a.header, b.header) ? a : b),
    undefined,
  );
}

/** The base first, then what changes least often, so that the first operations can leave loops. Constants come late. */
function inOrderOfEmission(se: ScalarEvolution, operands: readonly Expression[]): Expression[] {
  return operands.toReversed().sort((a, b) => {
    const [first, second] = [homeOf(se, a), homeOf(se, b)];
    if (isPointer(a) !== isPointer(b)) return isPointer(a) ? -1 : 1;
    if (first === second) return Number(isNegation(a)) - Number(isNegation(b));
    return !first || (second && se.dominators.dominates(first.header, second.header)) ? -1 : 1;
  });
}

function constantLast(a: Value, b: Value): [Value, Value] {
  return isConstant(a) ? [b, a] : [a, b];
}

export function expandSum(expander: Expander, sum: Expression, place: Instruction): Value {
  const { se } = expander;
  const remainder = asRemainder(se, sum);
  if (remainder) {
    const [dividend, divisor] = remainder.map((part) => expander.valueOf(part, place));
    return new Builder(place).binary('urem', dividend, divisor);
  }
  const [first, ...terms] = inOrderOfEmission(se, sum.operands);
  // Signed terms may overflow on the way to a sum that fits.
  const flags = terms.length === 1 || sum.flags & Flag.nuw ? sum.flags : 0;
  let total = expander.valueOf(first, place);
  if (isPointer(sum)) {
    for (const group of groupedBy(terms, (term) => homeOf(se, term)).values()) {
      total = offsetBy(expander, total, se.add(group), place, flags & Flag.nuw);
    }
    return total;
  }
  for (const term of terms) {
    total = isNegation(term)
      ? binary(expander, place, 'sub', [total, expander.valueOf(se.negate(term), place)])
      : binary(expander, place, 'add', constantLast(total, expander.valueOf(term, place)), flags);
  }
  return total;
}

/** By repeated squaring. */
function power(expander: Expander, base: Expression, exponent: number, place: Instruction): Value {
  let square = expander.valueOf(base, place);
  let result = exponent & 1 ? square : undefined;
  for (let bit = 2; bit <= exponent; bit *= 2) {
    square = binary(expander, place, 'mul', [square, square]);
    if (exponent & bit) result = result ? binary(expander, place, 'mul', [result, square]) : square;
  }
  return result ?? square;
}

export function expandProduct(expander: Expander, product: Expression, place: Instruction): Value {
  const groups = groupedBy(inOrderOfEmission(expander.se, product.operands), (factor) => factor);
  const flags = product.operands.length === 2 ? product.flags : 0;
  let result: Value | undefined;
  for (const [factor, { length }] of groups) {
    if (result && isMinusOne(factor)) {
      result = binary(expander, place, 'sub', [integerOfType(product.type, 0), result]);
      continue;
    }
    const next = power(expander, factor, length, place);
    result = result ? times(expander, place, constantLast(result, next), flags) : next;
  }
  return present(result, 'a factor of a product');
}

function times(
  expander: Expander,
  place: Instruction,
  [a, b]: [Value, Value],
  flags: number,
): Value {
  if (b.kind !== 'int' || !isPowerOfTwo(b.value))
    return binary(expander, place, 'mul', [a, b], flags);
  const shift = bitLength(b.value) - 1;
  const kept = shift === b.type.width - 1 ? flags & Flag.nuw : flags;
  return binary(expander, place, 'shl', [a, integerOfType(b.type, shift)], kept);
}

export function expandQuotient(
  expander: Expander,
  { operands: [dividend, divisor], type }: Expression,
  place: Instruction,
): Value {
  const left = expander.valueOf(dividend, place);
  if (isPowerOfTwo(divisor.constant ?? 0n)) {
    return binary(expander, place, 'lshr', [
      left,
      integerOfType(type, bitLength(divisor.constant ?? 0n) - 1),
    ]);
  }
  let right = expander.valueOf(divisor, place);
  if (expander.isSpeculating) {
    const mayBePoison = ![...leavesOf(divisor)].every(isNeverPoison);
    const builder = new Builder(place);
    if (mayBePoison) right = builder.freeze(right);
    if (mayBePoison || !expander.se.isNonZero(divisor))
      right = extremumOf(builder, 'umax', right, integerOfType(type, 1), '');
  }
  return expander.se.isNonZero(divisor)
    ? binary(expander, place, 'udiv', [left, right])
    : new Builder(place).binary('udiv', left, right);
}

function extremumOf(builder: Builder, kind: Extremum, a: Value, b: Value, name: string): Value {
  if (a.type.kind === 'pointer')
    return builder.select(builder.compare(WINNING_PREDICATES[kind], a, b), a, b, name);
  return builder.call(declareIntrinsic(builder.fn.module, `llvm.${kind}`, [a.type]), [a, b], name);
}

export function expandExtremum(
  expander: Expander,
  { kind, operands }: Expression,
  place: Instruction,
): Value {
  const plain = EXTREMA.find((each) => each === kind);
  const builder = new Builder(place);
  const wasSpeculating = expander.isSpeculating;
  const operandAt = (at: number): Value => {
    const mayBeUnneeded = !plain && at > 0;
    expander.isSpeculating = wasSpeculating || mayBeUnneeded;
    const value = expander.valueOf(operands[at], place);
    expander.isSpeculating = wasSpeculating;
    return mayBeUnneeded ? builder.freeze(value) : value;
  };
  let result = operandAt(operands.length - 1);
  for (let at = operands.length - 2; at >= 0; at--) {
    result = extremumOf(builder, plain ?? 'umin', result, operandAt(at), plain ?? 'umin');
  }
  return result;
}
