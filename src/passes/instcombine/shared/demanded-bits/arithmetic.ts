/** Carries run upwards, so a bit of a sum or a product needs no higher bit of the operands. */
import { withTestedBits } from '../../../../core/analysis/values/known-bits';
import { noWrapOf } from '../../../../core/analysis/values/query';
import { integerValue } from '../../../../core/ir/constants';
import { Flag, NO_WRAP } from '../../../../core/ir/flags';
import { I1, scalarType } from '../../../../core/ir/types';
import {
  allOnes,
  bitLength,
  countTrailingZeros,
  isPowerOfTwo,
  powerOfTwo,
  signedMin,
} from '../../../../core/numeric/integer';
import type { KnownBits } from '../../../../core/numeric/known-bits';
import { computeKnownBits } from '../../../../core/numeric/known-bits-arithmetic';
import { match } from '../../../../core/pattern/match';
import { isSubset, type Demand, type Visitors } from './demand';

export const ARITHMETIC_VISITORS: Visitors = {
  add(demand) {
    const { inst, mask } = demand;
    if ((mask & 1n) === 0n) addBooleans(demand);
    const [left, right, reach] = demandTerms(demand);
    const [x, y] = inst.operands;
    if (isSubset(reach, right.zero)) demand.become(x);
    if (isSubset(reach, left.zero)) demand.become(y);
    // The carry out of the highest demanded bit goes unseen.
    if (integerValue(y) === powerOfTwo(bitLength(mask) - 1)) demand.as('x ^ y', { x, y });
    return sumBits(demand, 'add', left, right);
  },

  sub(demand) {
    const [left, right, reach] = demandTerms(demand);
    const [x, y] = demand.inst.operands;
    if (isSubset(reach, right.zero)) demand.become(x);
    if (reach === 1n && left.zero & 1n && !demand.isShared) demand.become(y);
    // Nothing is borrowed from a row of ones.
    if (isSubset(reach, integerValue(x) ?? 0n)) demand.as('~y', { y });
    return sumBits(demand, 'sub', left, right);
  },

  mul(demand) {
    const { inst, mask, width } = demand;
    const reach = allOnes(bitLength(mask));
    for (const index of [0, 1]) demandLowBits(demand, index, reach);
    const [x, y] = inst.operands;
    const factor = integerValue(y);
    // The lowest bit that can be set in the product is the lowest bit of `x`.
    if (factor !== undefined && (factor & -factor) === mask) {
      demand.as('x << C', { x, C: BigInt(countTrailingZeros(mask, width)) });
    }
    // A square is 0 or 1, modulo 4.
    if (x === y && mask < 4n) demand.as('x & 1', { x });
    return undefined;
  },

  udiv(demand) {
    const { inst, width } = demand;
    const divisor = integerValue(inst.operand(1));
    if (divisor === undefined) return undefined;
    demand.operand(0, allOnes(width) ^ allOnes(countTrailingZeros(divisor, width)), Flag.exact);
    return undefined;
  },

  srem(demand) {
    const { inst, mask, width } = demand;
    const divisor = integerValue(inst.operand(1)) ?? 0n;
    if (!isPowerOfTwo(divisor)) return undefined;
    if (mask < divisor) demand.become(inst.operand(0));
    demand.operand(0, (divisor - 1n) | signedMin(width));
    return undefined;
  },
};

/** Higher bits may change, and the operation may then overflow. */
function demandLowBits(demand: Demand, index: number, mask: bigint): KnownBits {
  const voidFlags = demand.mask < signedMin(demand.width) ? NO_WRAP : 0;
  demand.shrinkConstant(index, mask, voidFlags);
  return demand.operand(index, mask, voidFlags);
}

/** `reach` has all the bits up to the highest that is demanded. */
function demandTerms(demand: Demand): [left: KnownBits, right: KnownBits, reach: bigint] {
  const { mask, width } = demand;
  const reach = allOnes(bitLength(mask));
  const right = demandLowBits(demand, 1, reach);
  // No carry comes out of low bits to which nothing is added.
  const idle = allOnes(countTrailingZeros(mask | right.possibleOnes, width));
  return [demandLowBits(demand, 0, reach & ~idle), right, reach];
}

function sumBits(
  { inst, isShared, query }: Demand,
  opcode: 'add' | 'sub',
  left: KnownBits,
  right: KnownBits,
): KnownBits | undefined {
  const bits = computeKnownBits(opcode, left, right, noWrapOf(inst.flags));
  return isShared ? withTestedBits(inst, bits, query) : bits;
}

/** Above its lowest bit, a sum of two extended booleans only tells whether it is negative. */
function addBooleans(demand: Demand): void {
  const { inst } = demand;
  const mixed = match(inst, 'a@zext(x) + b@sext(y)');
  const parts = mixed ?? match(inst, 'a@sext(x) + b@sext(y)');
  if (!parts) return;
  const { a, b, x, y } = parts;
  if (scalarType(x.type) !== I1 || x.type !== y.type) return;
  if (mixed ? a.hasOneUse && b.hasOneUse : a.hasOneUse || b.hasOneUse) {
    demand.as(mixed ? 'sext(~x & y)' : 'sext(x | y)', { x, y });
  }
}
