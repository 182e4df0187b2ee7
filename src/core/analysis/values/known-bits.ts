/**
 * Which bits of a value are always 0 and which always 1. Like all the analyses in this folder, it
 * speaks of every lane of a vector at once, and says nothing about a value that is poison.
 *
 *   %a = shl i8 %x, 2      ; ??????00
 *   %b = or i8 %a, 1       ; ??????01
 */
import { addressSteps, fieldOffsetOf, strideOf } from '../../ir/address';
import { integerValue, isNullValue } from '../../ir/constants';
import { argumentAttribute } from '../../ir/effects';
import { Flag, NO_WRAP } from '../../ir/flags';
import type { BasicBlock } from '../../ir/block';
import { is, isCallLike, type CallLike, type Incoming, type Phi } from '../../ir/instruction';
import { match, uniformInteger } from '../../pattern/match';
import { operationOf, operatorOf, type Operation } from '../../ir/operation';
import { indexType, isScalable } from '../../ir/type-layout';
import { haveSameShape, scalarType, scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { allOnes, isPowerOfTwo, type IntegerOperation } from '../../numeric/integer';
import { FloatClass } from '../../numeric/float-class';
import { checkedOperation } from '../../numeric/integer-intrinsics';
import { KnownBits } from '../../numeric/known-bits';
import { computeKnownBits, exactQuotientBits } from '../../numeric/known-bits-arithmetic';
import { declaredAlignment } from '../pointers';
import { isNeverUndef } from '../poison';
import {
  assumedBundles,
  assumedFacts,
  branchFacts,
  declaredRange,
  factOnEdge,
  factsAbout,
  guardOf,
  rangesInMetadata,
} from './assumptions';
import { about, comparisonOf } from './comparison';
import { knownSign, possibleClasses } from './float-classes';
import { impliedComparison } from './implied';
import { intrinsicBits } from './intrinsic-bits';
import { movedBits, regroupedBits, type Lanes } from './lane-bits';
import {
  alongEdge,
  atDepth,
  deeper,
  laneWidth,
  MAX_DEPTH,
  movedTo,
  noWrapOf,
  type Query,
} from './query';
import { recurrenceBits } from './recurrence';
import { bitsFromFact } from './tested-bits';
import { cacheFor } from './known-bits-cache';

/** For an integer or a pointer, or a vector of them, of which only some `lanes` may matter. */
export function knownBits(value: Value, query: Query, lanes?: Lanes): KnownBits {
  if (value.kind === 'int') return KnownBits.constant(value.type.width, value.value);
  if (value.kind !== 'instruction' || lanes !== undefined || query.depth >= MAX_DEPTH)
    return computeBits(value, query, lanes);
  const answers = cacheFor(value, query)?.answersAbout(value, query.at);
  return answers
    ? (answers[query.depth + 1] ??= computeBits(value, query))
    : computeBits(value, query);
}

function computeBits(value: Value, query: Query, lanes?: Lanes): KnownBits {
  const width = laneWidth(value.type, query);
  if (value.kind !== 'instruction') {
    const constant = isNullValue(value) ? 0n : uniformInteger(value);
    if (constant !== undefined) return KnownBits.constant(width, constant);
    if (value.kind === 'aggregate')
      return movedBits(value, lanes, width, (lane) => knownBits(lane, query));
  }

  const isTooDeep = query.depth >= MAX_DEPTH;
  if (isTooDeep && (value.kind !== 'argument' || value.type.kind === 'pointer'))
    return KnownBits.unknown(width);
  let bits = statedBits(value, width, query);
  if (isTooDeep) return bits;
  const operation = operationOf(value);
  if (operation) bits = bits.both(operationBits(value, operation, width, deeper(query), lanes));
  return withTestedBits(value, bits, query);
}

/** Adds what the assumptions and branches that are in force show. */
export function withTestedBits(value: Value, known: KnownBits, query: Query): KnownBits {
  const { width } = known;
  let bits = known;
  for (const fact of branchFacts(value, query)) bits = bits.both(bitsFromFact(value, fact, width));
  // An assumption comes taken apart already.
  for (const fact of assumedFacts(value, query))
    bits = bits.both(bitsFromFact(value, fact, width, MAX_DEPTH));
  return bits.isContradictory ? KnownBits.unknown(width) : bits;
}

export function isKnownNonNegative(value: Value, query: Query): boolean {
  return knownBits(value, query).isNonNegative;
}

function statedBits(value: Value, width: number, query: Query): KnownBits {
  const unknown = KnownBits.unknown(width);
  if (value.type.kind === 'pointer') {
    const declared = declaredAlignment(query.layout, value);
    let low = declared === 1 ? 0n : BigInt(declared - 1);
    for (const [alignment, offset] of assumedBundles(value, 'align', query)) {
      const bytes = offset ? 0n : (integerValue(alignment) ?? 0n);
      if (isPowerOfTwo(bytes)) low |= bytes - 1n;
    }
    return low === 0n ? unknown : unknown.withZeros(low);
  }
  const isTooDeep = value.kind === 'instruction' && query.depth >= MAX_DEPTH;
  const range = isTooDeep ? undefined : declaredRange(value);
  if (!range) return unknown;
  const node = value.kind === 'instruction' ? value.metadata('range') : undefined;
  if (!node) return KnownBits.ofRange(range);
  const pieces = rangesInMetadata(node, width).map((piece) => KnownBits.ofRange(piece));
  return pieces.reduce((a, b) => a.either(b)).both(KnownBits.ofRange(range));
}

function operationBits(
  value: Value,
  operation: Operation,
  width: number,
  query: Query,
  lanes: Lanes,
): KnownBits {
  const { opcode, flags } = operation;
  if (opcode === 'load' || opcode === 'alloca') return KnownBits.unknown(width);
  if (is(value, 'phi')) return phiBits(value, width, query);
  const { operands } = operation;
  const first = operands[0];
  const second = operands[1];
  const bitsOf = (operand: Value): KnownBits => knownBits(operand, query, lanes);
  switch (opcode) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'udiv':
    case 'sdiv':
    case 'urem':
    case 'srem':
    case 'shl':
    case 'lshr':
    case 'ashr':
    case 'and':
    case 'or':
    case 'xor': {
      const left = bitsOf(first);
      return binaryBits(value, operation, left, second === first ? left : bitsOf(second), query);
    }
    case 'zext': {
      const bits = bitsOf(first);
      return (flags & Flag.nneg && !bits.isNegative ? bits.withSign(false) : bits).resized(width);
    }
    case 'trunc':
    case 'ptrtoint':
    case 'ptrtoaddr':
    case 'inttoptr':
      return bitsOf(first).resized(width);
    case 'sext':
      return bitsOf(first).resized(width, 'signed');
    case 'bitcast':
      return bitcastBits(operation, width, query, lanes);
    case 'select':
      return selectBits(operation, bitsOf(second), bitsOf(operands[2]));
    case 'getelementptr':
      return addressBits(operation, query);
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return movedBits(value, lanes, width, (source, own) => knownBits(source, query, own));
    case 'extractvalue': {
      const checked = isCallLike(first) && checkedOperation(operatorOf(first));
      if (!checked || operation.details.positions?.[0] !== 0) break;
      const [a, b] = first.args.map(bitsOf);
      return computeKnownBits(checked.operation, a, b);
    }
    default:
      if (isCallLike(value)) return callBits(value, width, query);
  }
  return KnownBits.unknown(width);
}

/** Of an integer operation whose operands are known to have the bits `a` and `b`. */
export function binaryBits(
  value: Value,
  operation: Operation,
  a: KnownBits,
  b: KnownBits,
  query: Query,
): KnownBits {
  const opcode = operation.opcode as IntegerOperation;
  const {
    operands: [left, right],
    flags,
  } = operation;
  const bits = computeKnownBits(opcode, a, b, noWrapOf(flags));
  if (opcode === 'and' || opcode === 'or' || opcode === 'xor')
    return withRelatedOperands(value, operation, bits, query);
  if (opcode === 'mul' && left === right) {
    // A square is 0 or 1 modulo 4, and so is what is left of it above its trailing zeros.
    const second = 2n << BigInt(2 * a.trailingZeros);
    const spare = Math.max(0, 2 * evidentSignBits(left, a, query) - a.width - 1);
    if (!isNeverUndef(left)) return bits;
    const square = bits.withZeros(second).withLeadingZeros(spare);
    return flags & Flag.nsw ? square.withSign(false) : square;
  }
  const mayStay =
    (opcode === 'shl' || opcode === 'lshr') && b.one === 0n && b.possibleOnes < a.width;
  if (mayStay && isTestedNonZero(right, query))
    return opcode === 'shl'
      ? bits.withZeros(allOnes(a.trailingZeros + 1))
      : bits.withLeadingZeros(Math.min(a.width, a.leadingZeros + 1));
  // A factor above 1 would make a negative number wrap.
  const cannotWrap = opcode === 'mul' && (flags & NO_WRAP) === NO_WRAP;
  const scalesUp = cannotWrap && [a, b].some((factor) => factor.one > 1n && factor.isNonNegative);
  if (scalesUp && !bits.isNegative) return bits.withSign(false);
  if (flags & Flag.exact && (opcode === 'udiv' || opcode === 'sdiv'))
    return bits.both(exactQuotientBits(a, b));
  const isOrdered = opcode === 'sub' && flags & Flag.nsw && isGuardedAtLeast(left, right, query);
  return isOrdered ? bits.withSign(false) : bits;
}

/** A cheap count of the bits that copy the sign: that of an extension, or of a difference. */
function evidentSignBits(value: Value, bits: KnownBits, query: Query): number {
  if (is(value, 'sext')) return bits.width - laneWidth(value.value.type, query) + 1;
  if (!is(value, 'sub') || query.depth >= MAX_DEPTH) return bits.signBits;
  const inner = deeper(query);
  const counts = value.operands.map((side) => evidentSignBits(side, knownBits(side, inner), inner));
  return Math.max(bits.signBits, Math.min(...counts) - 1);
}

/** Whether the branch into this block has found that `left >=s right`. */
function isGuardedAtLeast(left: Value, right: Value, { at }: Query): boolean {
  const guard = at && guardOf(at);
  if (!guard) return false;
  return (
    impliedComparison(guard.condition, guard.holds, { predicate: 'sge', left, right }) === true
  );
}

/** Whether a test that is in force rules out zero. */
function isTestedNonZero(value: Value, query: Query): boolean {
  return factsAbout(value, query).some(({ condition, holds }) => {
    const test = about(value, comparisonOf(condition, holds));
    return test?.predicate === 'ne' && isNullValue(test.right);
  });
}

/** For `and`, `or` and `xor` of a value and something that is computed from it. */
function withRelatedOperands(
  value: Value,
  { opcode, operands: [left, right] }: Operation,
  bits: KnownBits,
  query: Query,
): KnownBits {
  if (!isSumOrDifference(left) && !isSumOrDifference(right)) return bits;
  // `x & -x` is the lowest 1 of `x`, and `x ^ (x - 1)` is a mask up to that.
  const lowest = opcode !== 'or' && match(value, opcode === 'and' ? 'x & -x' : 'x ^ (x + -1)');
  // An undef could be another number at each of its two uses.
  if (lowest && isNeverUndef(lowest.x)) {
    const { one, trailingZeros } = knownBits(lowest.x, query);
    const upToLowest = one === 0n ? bits : bits.withZeros(~(one ^ (one - 1n)));
    return opcode === 'and' ? upToLowest : upToLowest.withOnes(allOnes(trailingZeros + 1));
  }
  // Of two numbers that differ by an odd amount, one is odd and the other even.
  for (const shape of ['x + y', 'x - y', 'y - x']) {
    const gap = match(left, shape, { x: right }) ?? match(right, shape, { x: left });
    if (gap && knownBits(gap.y, query).one & 1n)
      return opcode === 'and' ? bits.withZeros(1n) : bits.withOnes(1n);
  }
  return bits;
}

function isSumOrDifference(value: Value): boolean {
  const opcode = operationOf(value)?.opcode;
  return opcode === 'add' || opcode === 'sub';
}

function callBits(call: CallLike, width: number, query: Query): KnownBits {
  if (call.intrinsic) return intrinsicBits(call, width, (x) => knownBits(x, query));
  const returned = call.args.find(
    ({ type }, at) => type === call.type && argumentAttribute(call, at, 'returned'),
  );
  return returned ? knownBits(returned, query) : KnownBits.unknown(width);
}

function bitcastBits(cast: Operation, width: number, query: Query, lanes: Lanes): KnownBits {
  const [source] = cast.operands;
  const { kind } = scalarType(source.type);
  const isLaneWise = haveSameShape(cast.type, source.type);
  if (kind === 'float' && isLaneWise) return floatBits(source, width, query);
  if (kind !== 'integer') return KnownBits.unknown(width);
  if (isLaneWise) return knownBits(source, query, lanes);
  return regroupedBits(cast, lanes, query.layout, (vector, own) => knownBits(vector, query, own));
}

function floatBits(value: Value, width: number, query: Query): KnownBits {
  const scalar = scalarType(value.type);
  const sign = knownSign(value, query);
  let bits = KnownBits.unknown(width);
  if (sign) bits = bits.withSign(sign === 'negative');
  // The formats of other widths are not plain IEEE 754.
  if (scalar.kind !== 'float' || (width > 64 && scalar.format.name !== 'fp128')) return bits;
  const classes = possibleClasses(value, query);
  if (classes & ~(FloatClass.zero | FloatClass.infinity)) return bits;
  const fraction = allOnes(scalar.format.fractionBits);
  const exponent = allOnes(width - 1) ^ fraction;
  if (!(classes & FloatClass.infinity)) return bits.withZeros(exponent | fraction);
  return bits.withZeros(fraction).withOnes(classes & FloatClass.zero ? 0n : exponent);
}

/** Of a `select` whose arms are known to have these bits, before its condition is considered. */
export function selectBits(select: Operation, ifTrue: KnownBits, ifFalse: KnownBits): KnownBits {
  return armBits(select, true, ifTrue).either(armBits(select, false, ifFalse));
}

function armBits({ operands }: Operation, side: boolean, bits: KnownBits): KnownBits {
  const arm = operands[side ? 1 : 2];
  const refined = bits.both(bitsFromFact(arm, { condition: operands[0], holds: side }, bits.width));
  if (refined.isUnknown || refined.isContradictory) return bits;
  // An arm that may be undef need not have the value that the condition saw.
  return isNeverUndef(arm) ? refined : bits;
}

function addressBits(address: Operation, query: Query): KnownBits {
  const { layout } = query;
  let bits = knownBits(address.operands[0], query);
  const { width } = bits;
  const unknown = KnownBits.unknown(width);
  if (bits.isUnknown || scalarWidth(indexType(layout, address.type)) !== width) return unknown;
  const { elementType } = address.details;
  for (const step of (elementType && addressSteps(elementType, address.operands.slice(1))) ?? []) {
    if (bits.isUnknown) return unknown;
    const field = fieldOffsetOf(layout, step);
    let offset = KnownBits.constant(width, field ?? strideOf(layout, step));
    // The size is multiplied by `vscale`.
    if (isScalable(step.struct ?? step.reached)) offset = computeKnownBits('mul', offset, unknown);
    if (field === undefined) {
      const index = knownBits(step.index, query).resized(width, 'signed');
      offset = computeKnownBits('mul', index, offset);
    }
    bits = computeKnownBits('add', bits, offset);
  }
  return bits;
}

/** Of an entry that chooses between the phi itself and another value, only that one is news. */
function newValueOf({ value, block }: Incoming, phi: Phi): Incoming & { to: BasicBlock } {
  if (is(value, 'select') && (value.trueValue === phi || value.falseValue === phi)) {
    return { value: value.operand(value.trueValue === phi ? 2 : 1), block, to: phi.block };
  }
  const own = is(value, 'phi') && value.operandCount === 2 ? value.operands.indexOf(phi) : -1;
  if (is(value, 'phi') && own >= 0) return { ...value.incoming[1 - own], to: value.block };
  return { value, block, to: phi.block };
}

function phiBits(phi: Phi, width: number, query: Query): KnownBits {
  const kept = recurrenceBits(phi, width, (value, at) => knownBits(value, movedTo(query, at)));
  if (!kept.isUnknown || query.depth >= MAX_DEPTH) return kept;
  const known = cacheFor(phi, query)?.ofEntries;
  const bits = known?.get(phi) ?? entryBits(phi, width, query);
  known?.set(phi, bits);
  return bits;
}

function entryBits(phi: Phi, width: number, query: Query): KnownBits {
  let bits: KnownBits | undefined;
  for (const entry of phi.incoming) {
    if (entry.value === phi) continue;
    const { value, block, to } = newValueOf(entry, phi);
    let incoming = knownBits(value, alongEdge(atDepth(query, 0), block.last));
    const fact = factOnEdge(block, to);
    if (fact && comparisonOf(fact.condition)?.left === value) {
      const refined = incoming.both(bitsFromFact(value, fact, width, MAX_DEPTH));
      if (!refined.isContradictory) incoming = refined;
    }
    bits = bits?.either(incoming) ?? incoming;
    if (bits.isUnknown) break;
  }
  return bits ?? KnownBits.unknown(width);
}
