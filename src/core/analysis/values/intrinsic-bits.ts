/** The known bits of what an intrinsic gives. */
import { integerValue } from '../../ir/constants';
import type { CallLike } from '../../ir/instruction';
import { operatorOf } from '../../ir/operation';
import { isScalable } from '../../ir/type-layout';
import { memberCount } from '../../ir/types';
import type { Value } from '../../ir/values';
import { reverseBits, wrap, type IntegerPredicate } from '../../numeric/integer';
import { KnownBits } from '../../numeric/known-bits';
import { computeKnownBits } from '../../numeric/known-bits-arithmetic';
import { IntegerRange } from '../../numeric/range';
import { rangesOverflow } from '../../numeric/range-arithmetic';
import { clampRange, intrinsicRange, RANGED_INTRINSICS, vscaleRange } from './intrinsic-range';

export function intrinsicBits(
  call: CallLike,
  width: number,
  knownBits: (argument: Value) => KnownBits,
): KnownBits {
  const { args } = call;
  const name = operatorOf(call);
  const bitsOf = (index: number): KnownBits => knownBits(args[index]);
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
      const [zero, one] = [shift(high.zero, low.zero), shift(high.one, low.one)];
      return new KnownBits(width, wrap(zero, width), wrap(one, width));
    }
    case 'ptrmask':
      return bitsOf(0).and(bitsOf(1).rearranged((bits) => bits, width));
    case 'ctpop':
      return KnownBits.ofRange(IntegerRange.between(width, 0n, BigInt(bitsOf(0).mostOnes)));
    case 'vscale':
      return KnownBits.ofRange(vscaleRange(call.parent?.fn, width));
    case 'vector.reduce.xor':
    case 'vector.reduce.add':
      return reducedBits(name === 'vector.reduce.add' ? 'add' : 'xor', args[0], bitsOf(0));
    case 'vector.reverse':
    case 'vector.reduce.and':
    case 'vector.reduce.or':
    case 'vector.reduce.umax':
    case 'vector.reduce.umin':
    case 'vector.reduce.smax':
    case 'vector.reduce.smin':
      return bitsOf(0);
    default:
  }
  if (!RANGED_INTRINSICS.has(name)) return KnownBits.unknown(width);
  const operands = [bitsOf(0), bitsOf(1)];
  const signedness = /^(s|abs)/.test(name) ? 'signed' : 'unsigned';
  const ranges = operands.map((bits) => bits.range(signedness));
  const bits = KnownBits.ofRange(intrinsicRange(name, ranges, width));
  const [a, b] = operands;
  if (name === 'abs') return bits.both(magnitudeBits(a));
  if (name.endsWith('.sat')) {
    const operation = name.includes('add') ? 'add' : 'sub';
    const isExact = rangesOverflow(operation, ranges[0], ranges[1], signedness) === false;
    return isExact ? bits.both(computeKnownBits(operation, a, b)) : bits;
  }
  if (!/min|max/.test(name)) return bits;
  const isFirst = ranges[0].compare(
    `${name[0]}${name.endsWith('max') ? 'ge' : 'le'}` as IntegerPredicate,
    ranges[1],
  );
  if (isFirst !== undefined) return isFirst ? a : b;
  const clamped = clampRange(call);
  return bits.both(a.either(b)).both(clamped ? KnownBits.ofRange(clamped) : bits);
}

function magnitudeBits(bits: KnownBits): KnownBits {
  if (bits.isNonNegative) return bits;
  const negated = computeKnownBits('sub', KnownBits.constant(bits.width, 0n), bits);
  return bits.isNegative ? negated : negated.either(bits);
}

/** Every lane of the vector has the bits `lane`. */
function reducedBits(operation: 'add' | 'xor', { type }: Value, lane: KnownBits): KnownBits {
  const { width } = lane;
  if (isScalable(type)) {
    const cancelled = memberCount(type) % 2 === 0 ? lane.one : 0n;
    return new KnownBits(width, operation === 'xor' ? lane.zero | cancelled : 0n);
  }
  let [sum, doubled] = [KnownBits.constant(width, 0n), lane];
  for (let count = memberCount(type); count > 0; count >>= 1) {
    if (count & 1) sum = computeKnownBits(operation, sum, doubled);
    doubled = computeKnownBits(operation, doubled, doubled);
  }
  return sum;
}
