/** A shift by a constant demands the same bits of its operand, shifted the other way. */
import { signBitCount } from '../../../../core/analysis/values/sign-bits';
import { deeper, noWrapOf } from '../../../../core/analysis/values/query';
import { foldBinary } from '../../../../core/ir/fold';
import { integerOfType, integerValue } from '../../../../core/ir/constants';
import { Flag, NO_WRAP } from '../../../../core/ir/flags';
import { is, type Instruction } from '../../../../core/ir/instruction';
import {
  allOnes,
  bitLength,
  computeInteger,
  countTrailingZeros,
  signedMin,
  wrap,
} from '../../../../core/numeric/integer';
import { KnownBits } from '../../../../core/numeric/known-bits';
import { computeKnownBits } from '../../../../core/numeric/known-bits-arithmetic';
import { isImmediate, match } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import type { Demand, Visitors } from './demand';

export const SHIFT_VISITORS: Visitors = {
  shl(demand) {
    const { inst, mask, width } = demand;
    const amount = amountOf(demand);
    if (amount === undefined) {
      if (mask < signedMin(width)) demand.operand(0, allOnes(bitLength(mask)), NO_WRAP);
      return undefined;
    }
    joinWithRightShift(demand, amount);
    if (isHalfOfRotate(inst, width)) return undefined;
    if (countTrailingZeros(mask, width) >= amount) {
      if (inst.has(Flag.nsw)) skipIfAllSignBits(demand, amount);
      shiftConstantFirst(demand, 'lshr', amount);
    }
    // The flags speak of the bits that are shifted out.
    const promised = inst.has(Flag.nsw) ? amount + 1 : inst.has(Flag.nuw) ? amount : 0;
    const needed = (mask >> BigInt(amount)) | highBits(promised, width);
    return shiftedBits(demand, 'shl', demand.operand(0, needed), amount);
  },

  lshr(demand) {
    const { inst, mask, width } = demand;
    const amount = amountOf(demand);
    if (amount === undefined || isHalfOfRotate(inst, width)) return undefined;
    if (!demandsShiftedIn(demand, amount)) {
      skipIfAllSignBits(demand, 0);
      shiftConstantFirst(demand, 'shl', amount);
      const product = match(inst.operand(0), 'x * C');
      if (product && inst.operand(0).hasOneUse && countTrailingZeros(product.C, width) >= amount) {
        demand.as('x * C', { x: product.x, C: product.C >> BigInt(amount) });
      }
    }
    const bits = demand.operand(0, wrap(mask << BigInt(amount), width), Flag.exact);
    return shiftedBits(demand, 'lshr', bits, amount);
  },

  ashr(demand) {
    const { inst, mask, width } = demand;
    const [x, y] = inst.operands;
    const amount = amountOf(demand);
    if (demand.isShared) {
      // `(x << C) >>s C` changes only the bits that it shifts in.
      const extended = amount !== undefined && match(x, 'z << y', { y });
      if (extended && !demandsShiftedIn(demand, amount)) demand.become(extended.z);
      return undefined;
    }
    skipIfAllSignBits(demand, 0);
    if (mask === 1n) demand.as('x >>u y', { x, y });
    if (amount === undefined) return undefined;
    const needsSign = demandsShiftedIn(demand, amount);
    const needed = wrap(mask << BigInt(amount), width) | (needsSign ? signedMin(width) : 0n);
    const bits = demand.operand(0, needed, Flag.exact);
    if (!needsSign || bits.isNonNegative) {
      demand.as(inst.has(Flag.exact) ? 'x >>u[exact] y' : 'x >>u y', { x, y });
    }
    return shiftedBits(demand, 'ashr', bits, amount);
  },
};

function amountOf({ inst, width }: Demand): number | undefined {
  const amount = integerValue(inst.operand(1));
  return amount !== undefined && amount < width ? Number(amount) : undefined;
}

function highBits(count: number, width: number): bigint {
  return allOnes(width) ^ allOnes(width - count);
}

function demandsShiftedIn({ mask, width }: Demand, amount: number): boolean {
  return bitLength(mask) > width - amount;
}

function shiftedBits(
  { inst, width }: Demand,
  opcode: 'shl' | 'lshr' | 'ashr',
  bits: KnownBits,
  amount: number,
): KnownBits {
  const places = KnownBits.constant(width, BigInt(amount));
  return computeKnownBits(opcode, bits, places, noWrapOf(inst.flags));
}

/** Simplifying one half would hide that the two make a rotate. */
function isHalfOfRotate(shift: Instruction, width: number): boolean {
  const user = shift.hasOneUse ? shift.firstUse?.user : undefined;
  const parts = is(user, 'or') ? match(user, 'a@(x << C) | b@(x >>u D)') : undefined;
  if (!parts) return false;
  return parts.a.hasOneUse && parts.b.hasOneUse && parts.C + parts.D === BigInt(width);
}

/** Copies of the sign bit look the same after a shift, of which a left one `loses` some. */
function skipIfAllSignBits(demand: Demand, loses: number): void {
  const { inst, mask, width, query } = demand;
  const operand = inst.operand(0);
  const needed = width - countTrailingZeros(mask, width) + loses;
  if (needed <= 1 || signBitCount(operand, deeper(query)) >= needed) demand.become(operand);
}

/** `(K >>u x) << C` is `(K << C) >>u x` but for the low bits, if `K << C` loses nothing; and mirrored. */
function shiftConstantFirst(demand: Demand, inner: 'shl' | 'lshr', amount: number): void {
  const operand = demand.inst.operand(0);
  if (!is(operand, inner) || !isImmediate(operand.left)) return;
  const places = integerOfType(operand.type, amount);
  const K = foldBinary(inner === 'shl' ? 'lshr' : 'shl', operand.left, places);
  if (!K || foldBinary(inner, K, places) !== operand.left) return;
  demand.as(inner === 'shl' ? 'K << x' : 'K >>u x', { K, x: operand.right });
}

/** A shift right and then left is one shift, but for the low bits that the pair clears. */
function joinWithRightShift(demand: Demand, amount: number): void {
  const { inst, mask, width } = demand;
  const inner = inst.operand(0);
  if (!is(inner, 'lshr') && !is(inner, 'ashr')) return;
  const first = integerValue(inner.right) ?? 0n;
  if (first === 0n || first >= width || amount === 0) return;
  const net = BigInt(amount) - first;
  const cleared = allOnes(amount) ^ allOnes(Math.max(Number(net), 0));
  const surviving =
    net < 0n ? computeInteger(inner.opcode, allOnes(width), -net, width) : undefined;
  if ((mask & cleared & (surviving ?? -1n)) !== 0n) return;
  if (net === 0n) return demand.become(inner.left);
  if (!inner.hasOneUse) return;
  demand.rewrite(why`one shift will do for ${inner} and it`, (builder) => {
    const model = net > 0n ? inst : inner;
    const places = integerOfType(inst.type, net > 0n ? net : -net);
    return builder.binary(net > 0n ? 'shl' : inner.opcode, inner.left, places, '', model.flags);
  });
}
