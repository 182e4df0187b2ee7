/** Each bit of `and`, `or` and `xor` needs the same bit of the operands, unless one settles it. */
import { areComplementary } from '../../../../core/analysis/values/implied-flags';
import { binaryBits, knownBits } from '../../../../core/analysis/values/known-bits';
import { allOnesValue, integerValue } from '../../../../core/ir/constants';
import { setFlags } from '../../../../core/ir/edit';
import { Flag } from '../../../../core/ir/flags';
import { allOnes } from '../../../../core/numeric/integer';
import type { KnownBits } from '../../../../core/numeric/known-bits';
import { match } from '../../../../core/pattern/match';
import { buildFormula } from '../../../../core/rules/formula';
import { why } from '../../../reason';
import { isSubset, type Demand, type Visitors } from './demand';

export const BITWISE_VISITORS: Visitors = {
  and(demand) {
    const { mask } = demand;
    const right = demand.operand(1, mask);
    const left = demand.operand(0, mask & ~right.zero);
    const bits = resultBits(demand, left, right);
    skipTo(demand, left.zero | right.one, right.zero | left.one);
    demand.shrinkConstant(1, mask & ~left.zero);
    return bits;
  },

  or(demand) {
    const { inst, mask } = demand;
    const right = demand.operand(1, mask, Flag.disjoint);
    const left = demand.operand(0, mask & ~right.one, Flag.disjoint);
    const bits = resultBits(demand, left, right);
    skipTo(demand, left.one | right.zero, right.one | left.zero);
    demand.shrinkConstant(1, mask);
    if (demand.isOpen && !inst.has(Flag.disjoint)) {
      const [x, y] = inst.operands;
      if ((left.possibleOnes & right.possibleOnes) === 0n || areComplementary(x, y)) {
        demand.rewrite(why`it is disjoint: ${x} and ${y} have no bit in common`, () => {
          setFlags(inst, Flag.disjoint);
          return inst;
        });
      }
    }
    return bits;
  },

  xor(demand) {
    const { inst, mask } = demand;
    const right = demand.operand(1, mask);
    const left = demand.operand(0, mask);
    if (mask === 1n) joinParities(demand);
    const bits = resultBits(demand, left, right);
    skipTo(demand, right.zero, left.zero);
    if (!demand.isOpen) return bits;

    const [x, y] = inst.operands;
    if (isSubset(mask, left.zero | right.zero)) {
      const flags = mask === allOnes(demand.width) ? Flag.disjoint : 0;
      demand.rewrite(why`it is an or: ${x} and ${y} have no such bit in common`, (builder) =>
        builder.binary('or', x, y, '', flags),
      );
    }
    if (isSubset(mask, right.zero | right.one) && isSubset(right.one, left.one)) {
      demand.rewrite(why`it is an and: it flips only bits that are set in ${x}`, (builder) =>
        buildFormula(builder, 'x & C', { x, C: mask & ~right.one }),
      );
    }
    chooseFlippedBits(demand);
    maskInsteadOfFlipping(demand, mask & left.one & right.one);
    return bits;
  },
};

function resultBits(demand: Demand, left: KnownBits, right: KnownBits): KnownBits {
  const { inst, query } = demand;
  const bits = demand.isShared
    ? knownBits(inst, query)
    : binaryBits(inst, inst, left, right, query);
  demand.becomeConstantIf(bits);
  return bits;
}

/** Each mask has the bits in which the result is sure to equal that operand. */
function skipTo(demand: Demand, likeLeft: bigint, likeRight: bigint): void {
  if (isSubset(demand.mask, likeLeft)) demand.become(demand.inst.operand(0));
  if (isSubset(demand.mask, likeRight)) demand.become(demand.inst.operand(1));
}

/** The lowest bit of a count of ones is a parity, and parities add up by `xor`. */
function joinParities(demand: Demand): void {
  const parts = match(demand.inst, 'a@ctpop(x) ^ b@ctpop(y)');
  if (!parts?.a.hasOneUse || !parts.b.hasOneUse) return;
  demand.as('ctpop(x ^ y)', { x: parts.x, y: parts.y });
}

/** A `not` is the best known `xor`, so a constant grows to -1 if it can, and shrinks otherwise. */
function chooseFlippedBits(demand: Demand): void {
  const { inst, mask, width } = demand;
  const constant = integerValue(inst.operand(1));
  if (constant === undefined || constant === allOnes(width)) return;
  if (isSubset(mask, constant)) {
    demand.replaceOperand(1, allOnesValue(inst.type), why`it may flip every bit`);
  }
  demand.shrinkConstant(1, mask);
}

/** In `(x & C) ^ D`, a bit that is known to be set and is then flipped can be masked off instead. */
function maskInsteadOfFlipping(demand: Demand, cleared: bigint): void {
  const parts = cleared === 0n ? undefined : match(demand.inst, 't@(x & C) ^ D');
  if (!parts?.t.hasOneUse || demand.inst.type.kind === 'vector') return;
  const { x, C, D } = parts;
  demand.rewrite(why`the bits that it is sure to clear can be masked off`, (builder) =>
    buildFormula(builder, '(x & C) ^ D', { x, C: C & ~cleared, D: D & ~cleared }),
  );
}
