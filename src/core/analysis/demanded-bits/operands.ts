/** For each operator, the bits of an operand that go into some bits of the result. */
import { integerValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import type { Instruction } from '../../ir/instruction';
import { operatorOf } from '../../ir/operation';
import { scalarWidth } from '../../ir/types';
import {
  allOnes,
  bitLength,
  isPowerOfTwo,
  reverseBits,
  signedMin,
  wrap,
} from '../../numeric/integer';
import type { KnownBits } from '../../numeric/known-bits';
import { lesser } from '../../numeric/range';
import { knownBits } from '../values/known-bits';
import { queryAt } from '../values/query';

export function operandDemand(user: Instruction, index: number, demanded: bigint): bigint {
  const width = scalarWidth(user.operand(index).type);
  return wrap(unboundedDemand(user, index, demanded, width), width);
}

const ALL = -1n;

function unboundedDemand(
  user: Instruction,
  index: number,
  demanded: bigint,
  width: number,
): bigint {
  const bitsOf = (at: number): KnownBits => knownBits(user.operand(at), queryAt(user));
  const operator = operatorOf(user);
  switch (operator) {
    case 'xor':
    case 'phi':
    case 'trunc':
    case 'zext':
      return demanded;
    case 'sext':
      return demanded > allOnes(width) ? demanded | signedMin(width) : demanded;
    case 'select':
      return index === 0 ? ALL : demanded;
    case 'extractelement':
      return index === 0 ? demanded : ALL;
    case 'insertelement':
    case 'shufflevector':
      return index < 2 ? demanded : ALL;
    case 'and':
    case 'or': {
      const settling = (at: number): bigint =>
        operator === 'and' ? bitsOf(at).zero : bitsOf(at).one;
      // Where both operands settle a bit, one of them must go on doing so.
      return demanded & ~(index === 0 ? settling(1) : settling(0) & ~settling(1));
    }
    case 'add':
    case 'sub':
      if ((demanded & (demanded + 1n)) === 0n) return demanded;
      return termDemand(
        demanded,
        index,
        bitsOf(0),
        operator === 'add' ? bitsOf(1) : bitsOf(1).not(),
        operator === 'sub',
      );
    case 'mul':
      return allOnes(bitLength(demanded));
    case 'shl':
    case 'lshr':
    case 'ashr':
      return index === 0 ? shiftDemand(user, demanded, bitsOf(1)) : ALL;
    case 'bswap':
    case 'bitreverse':
      return reverseBits(demanded, width, operator === 'bswap' ? 8 : 1);
    // A count stops at the first bit that is sure to be 1.
    case 'ctlz':
      return index === 0 ? ~allOnes(Math.max(bitLength(bitsOf(0).one) - 1, 0)) : ALL;
    case 'cttz': {
      const ones = index === 0 ? bitsOf(0).one : 0n;
      return ones ^ (ones - 1n);
    }
    case 'fshl':
    case 'fshr':
      return funnelDemand(user, index, demanded, operator === 'fshl');
    // Where the high bits are equal, it is all one which operand wins.
    case 'umax':
    case 'umin':
    case 'smax':
    case 'smin':
      return demanded | -demanded;
    default:
      return ALL;
  }
}

/** A bit of a term also counts through the carry that it sends up. `a - b` is `a + ~b + 1`. */
function termDemand(
  demanded: bigint,
  index: number,
  a: KnownBits,
  b: KnownBits,
  carriesIn: boolean,
): bigint {
  // Demand for a carry runs down until two known and equal bits settle it.
  let passing = wrap(~((a.zero & b.zero) | (a.one & b.one)), a.width);
  let carries = demanded >> 1n;
  for (let distance = 1n; distance < a.width; distance *= 2n) {
    carries |= (carries & passing) >> distance;
    passing &= passing << distance;
  }
  // A carry is the majority of three bits, and the other two may agree.
  const carryInto = (x: bigint, y: bigint): bigint => (x + y + BigInt(carriesIn)) ^ x ^ y;
  const [own, other] = index === 0 ? [a, b] : [b, a];
  const outvoted =
    (~carryInto(a.possibleOnes, b.possibleOnes) & other.zero & ~own.zero) |
    (carryInto(a.one, b.one) & other.one & ~own.one);
  return demanded | (carries & ~outvoted);
}

/** What any amount between the least and the greatest needs, and the bits that the flags speak of. */
function shiftDemand(shift: Instruction, demanded: bigint, amount: KnownBits): bigint {
  const { width } = amount;
  const [least, greatest] = [amount.one, amount.possibleOnes].map((bound) =>
    lesser(bound, BigInt(width - 1)),
  );
  const back = (bits: bigint, by: bigint): bigint =>
    shift.opcode === 'shl' ? bits >> by : bits << by;
  let needed = back(demanded, least);
  for (let covered = 0n; covered < greatest - least;) {
    const step = lesser(covered + 1n, greatest - least - covered);
    needed |= back(needed, step);
    covered += step;
  }
  const lost = Number(greatest);
  if (shift.has(Flag.nsw)) needed |= ~allOnes(width - lost - 1);
  else if (shift.has(Flag.nuw)) needed |= ~allOnes(width - lost);
  else if (shift.has(Flag.exact)) needed |= allOnes(lost);
  return shift.opcode === 'ashr' && needed > allOnes(width) ? needed | signedMin(width) : needed;
}

function funnelDemand(
  funnel: Instruction,
  index: number,
  demanded: bigint,
  isLeft: boolean,
): bigint {
  const width = BigInt(scalarWidth(funnel.type));
  // The amount counts modulo the width.
  if (index === 2) return isPowerOfTwo(width) ? width - 1n : ALL;
  const amount = integerValue(funnel.operand(2));
  if (amount === undefined) return ALL;
  const left = isLeft ? amount % width : width - (amount % width);
  return index === 0 ? demanded >> left : demanded << (width - left);
}
