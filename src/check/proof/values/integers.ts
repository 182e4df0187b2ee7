/** Integer operations on one lane. The poison of the operands is left to the caller. */
import { Flag } from '../../../core/ir/flags';
import {
  allOnes,
  signedMax,
  signedMin,
  type IntegerOperation,
  type IntegerPredicate,
} from '../../../core/numeric/integer';
import type { Execution } from '../execution/execution';
import { bitwise, concat, extract, resize, shift, zeroExtend } from '../terms/bits';
import { below, bitOf, differ, equal, equals, isNegative, isSet, less } from '../terms/compare';
import { divide, overflows } from '../terms/division';
import { and, ite, not, or, xor } from '../terms/logic';
import { add, choose, multiply, scale, subtract, sumOf } from '../terms/sums';
import { constant, FALSE, inOrder, isConstant, type Term } from '../terms/term';
import { defined, type Lane, type Lanes } from './lanes';

/** The condition if the flag is set. */
export function flagged(flags: number, flag: number, condition: () => Term): Term {
  return flags & flag ? condition() : FALSE;
}

function isTooFar(amount: Term): Term {
  return below(constant(amount.width - 1, amount.width), amount);
}

function wraps(opcode: 'add' | 'sub' | 'mul' | 'shl', a: Term, b: Term, signed: boolean): Term {
  if (opcode !== 'shl') return overflows(opcode, a, b, signed);
  if (isConstant(b) && b.value < a.width - Number(signed)) {
    return overflows('mul', a, constant(1n << b.value, a.width), signed);
  }
  return differ(shift(signed ? 'bvashr' : 'bvlshr', shift('bvshl', a, b), b), a);
}

function wrapping(opcode: 'add' | 'sub' | 'mul' | 'shl', a: Term, b: Term): Term {
  if (opcode === 'shl') return shift('bvshl', a, b);
  return { add, sub: subtract, mul: multiply }[opcode](a, b);
}

/** `i1` is logic, and goes through the rules for truth values. */
function logical(opcode: 'and' | 'or' | 'xor', a: Term, b: Term): Term {
  if (a.width > 1) return bitwise(`bv${opcode}`, [a, b]);
  return bitOf({ and, or, xor }[opcode](isSet(a), isSet(b)));
}

export function integerBinary(
  cx: Execution,
  opcode: IntegerOperation,
  [left, right]: Lanes,
  flags: number,
): Lane {
  const [a, b] = [left.bits, right.bits];
  switch (opcode) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'shl': {
      const poison = or(
        opcode === 'shl' ? isTooFar(b) : FALSE,
        flagged(flags, Flag.nuw, () => wraps(opcode, a, b, false)),
        flagged(flags, Flag.nsw, () => wraps(opcode, a, b, true)),
      );
      return { bits: wrapping(opcode, a, b), poison };
    }
    case 'and':
    case 'or':
    case 'xor': {
      const poison = flagged(flags, Flag.disjoint, () => not(equals(logical('and', a, b), 0)));
      return { bits: logical(opcode, a, b), poison };
    }
    case 'lshr':
    case 'ashr': {
      const bits = shift(`bv${opcode}`, a, b);
      const losesBits = (): Term =>
        isConstant(b) && b.value > 0n && b.value < a.width
          ? not(equals(extract(a, 0, Number(b.value)), 0))
          : differ(shift('bvshl', bits, b), a);
      return { bits, poison: or(isTooFar(b), flagged(flags, Flag.exact, losesBits)) };
    }
    default: {
      const signed = opcode.startsWith('s');
      cx.undefinedIf(or(right.poison, equals(b, 0)));
      if (signed)
        cx.undefinedIf(and(or(left.poison, equals(a, signedMin(a.width))), equals(b, -1)));
      const isInexact = (): Term => not(equals(divide(signed ? 'bvsrem' : 'bvurem', a, b), 0));
      return { bits: divide(`bv${opcode}`, a, b), poison: flagged(flags, Flag.exact, isInexact) };
    }
  }
}

export function integerCompare(predicate: IntegerPredicate, a: Term, b: Term, flags: number): Lane {
  const poison = flagged(flags, Flag.samesign, () => xor(isNegative(a), isNegative(b)));
  if (predicate === 'eq' || predicate === 'ne') {
    return { bits: bitOf(predicate === 'eq' ? equal(a, b) : differ(a, b)), poison };
  }
  const isLess = predicate.startsWith('s') ? less : below;
  const relation = predicate.slice(1);
  const strict = relation === 'lt' || relation === 'ge' ? isLess(a, b) : isLess(b, a);
  return { bits: bitOf(relation.endsWith('t') ? strict : not(strict)), poison };
}

export function integerCast(opcode: string, bits: Term, width: number, flags: number): Lane {
  const resized = resize(bits, width, opcode === 'sext');
  const poison = or(
    flagged(flags, Flag.nneg, () => isNegative(bits)),
    flagged(flags, Flag.nuw, () => differ(resize(resized, bits.width), bits)),
    flagged(flags, Flag.nsw, () => differ(resize(resized, bits.width, true), bits)),
  );
  return { bits: resized, poison };
}

function piecesOf(term: Term, size: number): Term[] {
  return Array.from({ length: term.width / size }, (_, at) => extract(term, at * size, size));
}

/** `name` is without `llvm.`. Gives nothing for any other intrinsic. */
export function integerIntrinsic(
  name: string,
  [a, b, c]: readonly Term[],
  resultWidth: number,
): Lane | undefined {
  const { width } = a;
  const isLess = name.startsWith('s') ? less : below;
  // A count has few bits, and so needs only a small adder.
  const countWidth = width.toString(2).length;
  switch (name) {
    case 'abs':
      return {
        bits: ite(isNegative(a), scale(a, -1n), a),
        poison: and(isSet(b), equals(a, signedMin(width))),
      };
    case 'smin':
    case 'umin':
    case 'smax':
    case 'umax': {
      const [y, x] = [a, b].sort(inOrder);
      return defined(
        name.endsWith('min') ? choose(isLess(x, y), x, y) : choose(isLess(x, y), y, x),
      );
    }
    case 'scmp':
    case 'ucmp': {
      const [lower, same, higher] = [-1, 0, 1].map((value) => constant(value, resultWidth));
      return defined(ite(isLess(a, b), lower, ite(equal(a, b), same, higher)));
    }
    case 'ctpop':
      return defined(resize(sumOf(piecesOf(a, 1).map((bit) => resize(bit, countWidth))), width));
    case 'ctlz':
    case 'cttz': {
      const fromFarEnd = name === 'ctlz' ? piecesOf(a, 1) : piecesOf(a, 1).toReversed();
      const count = fromFarEnd.reduce(
        (otherwise, bit, at) => ite(isSet(bit), constant(width - 1 - at, countWidth), otherwise),
        constant(width, countWidth),
      );
      return { bits: resize(count, width), poison: and(isSet(b), equals(a, 0)) };
    }
    case 'bswap':
    case 'bitreverse':
      return defined(concat(piecesOf(a, name === 'bswap' ? 8 : 1)));
    case 'fshl':
    case 'fshr': {
      const places = width === 1 ? constant(0, 1) : divide('bvurem', c, constant(width, width));
      const op = name === 'fshl' ? 'bvshl' : 'bvlshr';
      const shifted = shift(op, concat([a, b]), zeroExtend(places, 2 * width));
      return defined(extract(shifted, name === 'fshl' ? width : 0, width));
    }
    default:
      return /^[su](add|sub|shl)\.sat$/.test(name) ? saturating(name, a, b) : undefined;
  }
}

function saturating(name: string, a: Term, b: Term): Lane {
  const { width } = a;
  const [signed, opcode] = [name.startsWith('s'), name.slice(1, 4) as 'add' | 'sub' | 'shl'];
  const limit = signed
    ? ite(isNegative(a), constant(signedMin(width), width), constant(signedMax(width), width))
    : constant(opcode === 'sub' ? 0n : allOnes(width), width);
  const bits = ite(wraps(opcode, a, b, signed), limit, wrapping(opcode, a, b));
  return { bits, poison: opcode === 'shl' ? isTooFar(b) : FALSE };
}
