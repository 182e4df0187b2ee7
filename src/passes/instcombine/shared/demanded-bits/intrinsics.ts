/** Intrinsics that move bits about, count them or mask them. */
import { knownBits } from '../../../../core/analysis/values/known-bits';
import { deeper, laneWidth } from '../../../../core/analysis/values/query';
import { integerOfType, integerValue, isNullValue, nullValue } from '../../../../core/ir/constants';
import { isConstant } from '../../../../core/ir/values';
import { bitLength, countTrailingZeros, wrap } from '../../../../core/numeric/integer';
import { KnownBits } from '../../../../core/numeric/known-bits';
import { complementedValue } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import { isSubset, type Demand, type Visitors } from './demand';

export const INTRINSIC_VISITORS: Visitors = {
  abs(demand) {
    if (demand.mask === 1n) demand.become(demand.inst.operand(0));
    return undefined;
  },

  // Of an even number of bits, the ones and the zeros are both odd or both even.
  ctpop(demand) {
    const x = complementedValue(demand.inst.operand(0));
    if (x && demand.mask === 1n && demand.width % 2 === 0) demand.as('ctpop(x)', { x });
    return undefined;
  },

  // A shift can put any one byte in its place.
  bswap(demand) {
    const { inst, mask, width } = demand;
    const byte = countTrailingZeros(mask, width) >> 3;
    if ((bitLength(mask) - 1) >> 3 !== byte) return undefined;
    const distance = width - 8 - 16 * byte;
    const parts = { x: inst.operand(0), C: BigInt(Math.abs(distance)) };
    demand.as(distance > 0 ? 'x >>u C' : 'x << C', parts);
    return undefined;
  },

  fshl: (demand) => funnelShift(demand, true),
  fshr: (demand) => funnelShift(demand, false),

  ptrmask(demand) {
    const { inst, mask, query, width } = demand;
    const [pointer, filter] = inst.operands;
    const address = demand.operand(0, mask);
    const needed = wrap(mask & ~address.zero, laneWidth(filter.type, query));
    // Bits beyond the width of the filter are kept.
    const kept = demand.operand(1, needed);
    const allowed = kept.rearranged((bits) => bits, width);
    const bits = address.and(allowed);
    if (isSubset(mask, bits.zero) && !isNullValue(filter)) {
      demand.replaceOperand(1, nullValue(filter.type), why`it may clear every bit`);
    }
    if (isSubset(mask, address.zero | allowed.one)) demand.become(pointer);
    demand.shrinkConstant(1, needed);
    return bits;
  },
};

function funnelShift(demand: Demand, isLeft: boolean): KnownBits | undefined {
  const { inst, mask, width, query } = demand;
  const amount = integerValue(inst.operand(2));
  if (amount === undefined) return undefined;
  const size = BigInt(width);
  const left = isLeft ? amount % size : size - (amount % size);
  const needed = [mask >> left, wrap(mask << (size - left), width)];
  const isRotate = inst.operand(0) === inst.operand(1);
  const [high, low] = needed.map((part, index) => {
    if (!isRotate) return demand.operand(index, part);
    // A rotate is better than two different operands, unless one of them is a constant.
    const operand = inst.operand(index);
    const bits = knownBits(operand, deeper(query));
    if (isSubset(part, bits.zero | bits.one) && !isConstant(operand)) {
      const constant = integerOfType(inst.type, bits.one);
      demand.replaceOperand(index, constant, why`${constant} will do for one half`);
    }
    return bits;
  });
  const joined = (upper: bigint, lower: bigint): bigint =>
    wrap((upper << left) | (lower >> (size - left)), width);
  return new KnownBits(width, joined(high.zero, low.zero), joined(high.one, low.one));
}
