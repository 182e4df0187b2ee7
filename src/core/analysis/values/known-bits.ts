/**
 * Which bits of a value are always 0 and which always 1. Like all the analyses in this folder, it
 * speaks of every lane of a vector at once, and says nothing about a value that is poison.
 *
 *   %a = shl i8 %x, 2      ; ??????00
 *   %b = or i8 %a, 1       ; ??????01
 */
import { addressSteps, fieldOffsetOf, strideOf } from '../../ir/address';
import { integerValue, isNullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { is, isCallLike, type Phi } from '../../ir/instruction';
import { match, uniformInteger } from '../../pattern/match';
import { operationOf, operatorOf, type Operation, type Operator } from '../../ir/operation';
import { indexType, isScalable } from '../../ir/type-layout';
import { haveSameShape, scalarType, scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { allOnes, isPowerOfTwo, reverseBits, type IntegerOperation } from '../../numeric/integer';
import { checkedOperation } from '../../numeric/integer-intrinsics';
import { KnownBits } from '../../numeric/known-bits';
import { computeKnownBits } from '../../numeric/known-bits-arithmetic';
import { IntegerRange } from '../../numeric/range';
import { declaredAlignment } from '../pointers';
import { isNeverUndefOrPoison } from '../poison';
import {
  assumedBundles,
  assumedFacts,
  declaredRange,
  factOnEdge,
  rangesInMetadata,
  unpackFact,
} from './assumptions';
import { knownSign } from './float-classes';
import { intrinsicRange, RANGED_INTRINSICS, vscaleRange } from './intrinsic-range';
import { laneSources } from './lanes';
import { alongEdge, deeper, laneWidth, MAX_DEPTH, noWrapOf, type Query } from './query';
import { recurrenceOf } from './recurrence';
import { bitsFromFacts } from './tested-bits';

/** For an integer or a pointer, or a vector of them. */
export function knownBits(value: Value, query: Query): KnownBits {
  const width = laneWidth(value.type, query);
  const constant = isNullValue(value) ? 0n : uniformInteger(value);
  if (constant !== undefined) return KnownBits.constant(width, constant);
  if (value.kind === 'aggregate') return bitsOfAny(laneSources(value), width, query);

  let bits = statedBits(value, width, query);
  if (query.depth >= MAX_DEPTH) return bits;
  const operation = operationOf(value);
  if (operation) bits = bits.both(operationBits(value, operation, width, deeper(query)));
  bits = bits.both(bitsFromFacts(value, assumedFacts(value, query), width));
  return bits.isContradictory ? new KnownBits(width) : bits;
}

export function isKnownNonNegative(value: Value, query: Query): boolean {
  return knownBits(value, query).isNonNegative;
}

function bitsOfAny(values: readonly Value[], width: number, query: Query): KnownBits {
  let bits: KnownBits | undefined;
  for (const value of values) {
    const next = knownBits(value, query);
    bits = bits?.either(next) ?? next;
    if (bits.isUnknown) break;
  }
  return bits ?? new KnownBits(width);
}

function statedBits(value: Value, width: number, query: Query): KnownBits {
  const unknown = new KnownBits(width);
  if (value.type.kind === 'pointer') {
    let low = BigInt(declaredAlignment(query.layout, value) - 1);
    for (const [alignment, offset] of assumedBundles(value, 'align', query)) {
      const bytes = offset ? 0n : (integerValue(alignment) ?? 0n);
      if (isPowerOfTwo(bytes)) low |= bytes - 1n;
    }
    return unknown.withZeros(low);
  }
  const range = declaredRange(value);
  if (!range) return unknown;
  const node = value.kind === 'instruction' ? value.metadata('range') : undefined;
  const ranges = node ? rangesInMetadata(node, width) : [range];
  const pieces = ranges.map((piece) => KnownBits.ofRange(piece));
  return pieces.reduce((a, b) => a.either(b)).both(KnownBits.ofRange(range));
}

function operationBits(value: Value, operation: Operation, width: number, query: Query): KnownBits {
  const { opcode, operands, flags } = operation;
  const [first, second] = operands;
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
    case 'xor':
      return binaryBits(value, operation, knownBits(first, query), knownBits(second, query), query);
    case 'zext': {
      const bits = knownBits(first, query);
      return (flags & Flag.nneg && !bits.isNegative ? bits.withSign(false) : bits).resized(width);
    }
    case 'trunc':
    case 'ptrtoint':
    case 'ptrtoaddr':
    case 'inttoptr':
      return knownBits(first, query).resized(width);
    case 'sext':
      return knownBits(first, query).resized(width, 'signed');
    case 'bitcast':
      return bitcastBits(operation, width, query);
    case 'select':
      return selectBits(operation, knownBits(second, query), knownBits(operands[2], query));
    case 'getelementptr':
      return addressBits(operation, query);
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return bitsOfAny(laneSources(value), width, query);
    case 'extractvalue': {
      const checked = isCallLike(first) && checkedOperation(operatorOf(first));
      if (!checked || operation.details.positions?.[0] !== 0) break;
      const [a, b] = first.args.map((argument) => knownBits(argument, query));
      return computeKnownBits(checked.operation, a, b);
    }
    case 'call':
      return intrinsicBits(operatorOf(operation), [first, second, operands[2]], width, query);
    default:
      if (is(value, 'phi')) return phiBits(value, width, query);
  }
  return new KnownBits(width);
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
  if (opcode === 'mul' && left === right && flags & Flag.nsw) return bits.withSign(false);
  if (opcode !== 'and' && opcode !== 'or' && opcode !== 'xor') return bits;
  // Of two numbers that differ by an odd amount, one is odd and the other even.
  const gap = match(left, 'x + y', { x: right }) ?? match(right, 'x + y', { x: left });
  if (gap && knownBits(gap.y, query).one & 1n) {
    return opcode === 'and' ? bits.withZeros(1n) : bits.withOnes(1n);
  }
  const isolated = opcode === 'and' ? match(value, 'x & -x') : undefined;
  const ones = isolated ? knownBits(isolated.x, query).one : 0n;
  // `x & -x` keeps only the lowest 1.
  return ones === 0n ? bits : bits.withZeros(~(ones ^ (ones - 1n)));
}

function bitcastBits(
  { type, operands: [source] }: Operation,
  width: number,
  query: Query,
): KnownBits {
  const { kind } = scalarType(source.type);
  const sign = kind === 'float' && haveSameShape(type, source.type) && knownSign(source, query);
  if (sign) return new KnownBits(width).withSign(sign === 'negative');
  if (kind !== 'integer') return new KnownBits(width);
  if (haveSameShape(type, source.type)) return knownBits(source, query);
  const lane = scalarWidth(source.type);
  if (width % lane !== 0) return new KnownBits(width);
  const repeat = allOnes(width) / allOnes(lane);
  return knownBits(source, query).rearranged((bits) => bits * repeat, width);
}

/** Of a `select` whose arms are known to have these bits, before its condition is considered. */
export function selectBits(select: Operation, ifTrue: KnownBits, ifFalse: KnownBits): KnownBits {
  return armBits(select, true, ifTrue).either(armBits(select, false, ifFalse));
}

function armBits({ operands }: Operation, side: boolean, bits: KnownBits): KnownBits {
  const arm = operands[side ? 1 : 2];
  const refined = bits.both(bitsFromFacts(arm, unpackFact(operands[0], side), bits.width));
  if (refined.isUnknown || refined.isContradictory) return bits;
  // An arm that may be undef need not have the value that the condition saw.
  return isNeverUndefOrPoison(arm) ? refined : bits;
}

function addressBits(address: Operation, query: Query): KnownBits {
  const { layout } = query;
  let bits = knownBits(address.operands[0], query);
  const { width } = bits;
  const unknown = new KnownBits(width);
  if (scalarWidth(indexType(layout, address.type)) !== width) return unknown;
  const { elementType } = address.details;
  for (const step of (elementType && addressSteps(elementType, address.operands.slice(1))) ?? []) {
    if (bits.isUnknown || isScalable(step.struct ?? step.reached)) return unknown;
    const field = fieldOffsetOf(layout, step);
    let offset = KnownBits.constant(width, field ?? strideOf(layout, step));
    if (field === undefined) {
      const index = knownBits(step.index, query).resized(width, 'signed');
      offset = computeKnownBits('mul', index, offset);
    }
    bits = computeKnownBits('add', bits, offset);
  }
  return bits;
}

function phiBits(phi: Phi, width: number, query: Query): KnownBits {
  const kept = recurrenceBits(phi, width, query);
  if (!kept.isUnknown || query.depth >= MAX_DEPTH) return kept;
  let bits: KnownBits | undefined;
  for (const { value, block } of phi.incoming) {
    if (value === phi) continue;
    let incoming = knownBits(value, alongEdge({ ...query, depth: 0 }, block.last));
    const fact = factOnEdge(block, phi.block);
    if (fact) {
      const refined = incoming.both(bitsFromFacts(value, [fact], width));
      if (!refined.isContradictory) incoming = refined;
    }
    bits = bits?.either(incoming) ?? incoming;
    if (bits.isUnknown) break;
  }
  return bits ?? kept;
}

/** What holds of a loop's variable at the start and is kept by each step. */
function recurrenceBits(phi: Phi, width: number, query: Query): KnownBits {
  const unknown = new KnownBits(width);
  const recurrence = recurrenceOf(phi);
  if (!recurrence) return unknown;
  const { update } = recurrence;
  // What is assumed at the place of the query may not have held on earlier rounds.
  const anywhere = { ...query, at: undefined };
  const start = knownBits(recurrence.start, anywhere);
  if (start.isUnknown) return unknown;
  switch (update.opcode) {
    case 'shl':
      return unknown.withZeros(allOnes(start.trailingZeros));
    case 'lshr':
    case 'udiv':
    case 'urem':
      return unknown.withLeadingZeros(start.leadingZeros);
    case 'ashr':
      return start.rearranged((bits) => bits & ~allOnes(width - start.signBits));
    case 'add':
    case 'sub':
    case 'mul':
    case 'and':
    case 'or': {
      const step = knownBits(recurrence.step, anywhere);
      const bits = unknown.withZeros(allOnes(Math.min(start.trailingZeros, step.trailingZeros)));
      if (!update.has(Flag.nsw)) return bits;
      const rises = update.opcode === 'sub' ? step.isNegative : step.isNonNegative;
      if (start.isNonNegative && rises) return bits.withSign(false);
      const falls = update.opcode === 'add' && start.isNegative && step.isNegative;
      return falls ? bits.withSign(true) : bits;
    }
    default:
      return unknown;
  }
}

function intrinsicBits(
  name: Operator,
  args: readonly Value[],
  width: number,
  query: Query,
): KnownBits {
  const bitsOf = (index: number): KnownBits => knownBits(args[index], query);
  switch (name) {
    case 'bswap':
    case 'bitreverse':
      return bitsOf(0).rearranged((bits) => reverseBits(bits, width, name === 'bswap' ? 8 : 1));
    case 'fshl':
    case 'fshr': {
      const amount = integerValue(args[2]);
      if (amount === undefined) break;
      const places = amount % BigInt(width);
      const [high, low] = [bitsOf(0), bitsOf(1)];
      const shift = (upper: bigint, lower: bigint): bigint =>
        ((upper << BigInt(width)) | lower) >> (name === 'fshr' ? places : BigInt(width) - places);
      const joined = new KnownBits(width, shift(high.zero, low.zero), shift(high.one, low.one));
      return joined.resized(width);
    }
    case 'ptrmask':
      return bitsOf(0).and(bitsOf(1).rearranged((bits) => bits, width));
    case 'ctpop':
      return KnownBits.ofRange(IntegerRange.between(width, 0n, BigInt(bitsOf(0).mostOnes)));
    case 'vscale':
      return KnownBits.ofRange(vscaleRange(query.at?.parent?.fn, width));
    case 'vector.reduce.and':
    case 'vector.reduce.or':
    case 'vector.reduce.umax':
    case 'vector.reduce.umin':
    case 'vector.reduce.smax':
    case 'vector.reduce.smin':
      return bitsOf(0);
    default:
  }
  if (!RANGED_INTRINSICS.has(name)) return new KnownBits(width);
  const operands = [bitsOf(0), bitsOf(1)];
  const signedness = /^(s|abs)/.test(name) ? 'signed' : 'unsigned';
  const ranges = operands.map((bits) => bits.range(signedness));
  const bits = KnownBits.ofRange(intrinsicRange(name, ranges, width));
  if (name === 'abs') return bits.withZeros(allOnes(operands[0].trailingZeros));
  return /min|max/.test(name) ? bits.both(operands[0].either(operands[1])) : bits;
}
