/** A cast demands the same bits of its operand, and `sext` the sign bit for those that it adds. */
import { integerOfType } from '../../../../core/ir/constants';
import { Flag, NO_WRAP } from '../../../../core/ir/flags';
import { scalarWidth } from '../../../../core/ir/types';
import { allOnes, bitLength, signedMin } from '../../../../core/numeric/integer';
import { match } from '../../../../core/pattern/match';
import type { Visitors } from './demand';

export const CAST_VISITORS: Visitors = {
  trunc(demand) {
    const { inst, mask, width } = demand;
    const source = inst.operand(0);
    const shift = source.hasOneUse ? match(source, 'x >>u C') : undefined;
    // The narrow shift brings in zeros where the wide one brought in bits of `x`.
    if (shift && shift.C + BigInt(bitLength(mask)) <= width) {
      demand.as('trunc(x) >>u C', { x: shift.x, C: integerOfType(inst.type, shift.C) });
    }
    return demand.operand(0, mask, NO_WRAP).resized(width);
  },

  zext(demand) {
    const { inst, mask, width } = demand;
    const narrow = allOnes(scalarWidth(inst.operand(0).type));
    const bits = demand.operand(0, mask & narrow, Flag.nneg);
    return (inst.has(Flag.nneg) && !bits.isNegative ? bits.withSign(false) : bits).resized(width);
  },

  sext(demand) {
    const { inst, mask, width } = demand;
    const x = inst.operand(0);
    const from = scalarWidth(x.type);
    const needsSign = bitLength(mask) > from;
    const bits = demand.operand(0, (mask & allOnes(from)) | (needsSign ? signedMin(from) : 0n));
    if (!needsSign || bits.isNonNegative) demand.as('zext(x)', { x });
    return bits.resized(width, 'signed');
  },
};
