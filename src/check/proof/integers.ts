/** Integer operations and intrinsics on one lane. Poison in the operands is the caller's job. */
import { Flag } from '../../core/ir/flags';
import {
  allOnes,
  signedMax,
  signedMin,
  type IntegerOperation,
  type IntegerPredicate,
} from '../../core/numeric/integer';
import type { Context } from './context';
import {
  and,
  apply,
  bitOf,
  defined,
  differ,
  equal,
  FALSE,
  isNegative,
  isSet,
  ite,
  join,
  number,
  or,
  resize,
  slice,
  when,
  type Lane,
  type Term,
} from './terms';

/** Whether `add`, `sub`, `mul` or `shl` loses information. */
export function overflows(opcode: string, a: Term, b: Term, width: number, signed: boolean): Term {
  const wrapped = apply(`bv${opcode}`, a, b);
  if (opcode === 'shl') return differ(apply(signed ? 'bvashr' : 'bvlshr', wrapped, b), a);
  const widen = (term: Term): Term =>
    resize(term, width, opcode === 'mul' ? 2 * width : width + 1, signed);
  return differ(apply(`bv${opcode}`, widen(a), widen(b)), widen(wrapped));
}

export function integerBinary(
  cx: Context,
  opcode: IntegerOperation,
  [left, right]: readonly Lane[],
  width: number,
  flags: number,
): Lane {
  const [a, b] = [left.bits, right.bits];
  const zero = number(0, width);
  const bits = apply(`bv${opcode}`, a, b);
  const poison = [
    when(flags, Flag.nuw, overflows(opcode, a, b, width, false)),
    when(flags, Flag.nsw, overflows(opcode, a, b, width, true)),
    when(flags, Flag.disjoint, differ(apply('bvand', a, b), zero)),
  ];
  if (/div|rem/.test(opcode)) {
    cx.undefinedIf(or(right.poison, equal(b, zero)));
    if (opcode.startsWith('s')) {
      const isLowest = or(left.poison, equal(a, number(signedMin(width), width)));
      cx.undefinedIf(and(isLowest, equal(b, number(-1, width))));
    }
    poison.push(when(flags, Flag.exact, differ(apply(`bv${opcode[0]}rem`, a, b), zero)));
  } else if (opcode.includes('sh')) {
    poison.push(isTooFar(b, width), when(flags, Flag.exact, differ(apply('bvshl', bits, b), a)));
  }
  return { bits, poison: or(...poison) };
}

function isTooFar(amount: Term, width: number): Term {
  return apply('bvugt', amount, number(width - 1, width));
}

export function integerCompare(
  predicate: IntegerPredicate,
  a: Term,
  b: Term,
  width: number,
  flags: number,
): Lane {
  const operator = predicate === 'eq' ? '=' : predicate === 'ne' ? 'distinct' : `bv${predicate}`;
  const poison = when(flags, Flag.samesign, isNegative(apply('bvxor', a, b), width));
  return { bits: bitOf(apply(operator, a, b)), poison };
}

/** `name` is without `llvm.`. Gives nothing if it is not an integer intrinsic that is covered. */
export function integerIntrinsic(
  name: string,
  [a, b, c]: readonly Term[],
  width: number,
  resultWidth: number,
): Lane | undefined {
  const constant = (value: bigint | number): Term => number(value, width);
  const pieces = (size: number): Term[] =>
    Array.from({ length: width / size }, (_, index) => slice(a, index * size, size));
  const isLess = (): Term => apply(`bv${name[0]}lt`, a, b);
  switch (name) {
    case 'abs': {
      const poison = and(isSet(b), equal(a, constant(signedMin(width))));
      return { bits: ite(isNegative(a, width), apply('bvneg', a), a), poison };
    }
    case 'smin':
    case 'umin':
      return defined(ite(isLess(), a, b));
    case 'smax':
    case 'umax':
      return defined(ite(isLess(), b, a));
    case 'scmp':
    case 'ucmp': {
      const [less, same, more] = [-1, 0, 1].map((value) => number(value, resultWidth));
      return defined(ite(isLess(), less, ite(equal(a, b), same, more)));
    }
    case 'ctpop':
      return defined(apply('bvadd', constant(0), ...pieces(1).map((bit) => resize(bit, 1, width))));
    case 'ctlz':
    case 'cttz': {
      const fromFarEnd = name === 'ctlz' ? pieces(1) : pieces(1).toReversed();
      const bits = fromFarEnd.reduce((otherwise, bit, index) => {
        return ite(isSet(bit), constant(width - 1 - index), otherwise);
      }, constant(width));
      return { bits, poison: and(isSet(b), equal(a, constant(0))) };
    }
    case 'bswap':
    case 'bitreverse':
      return defined(join(pieces(name === 'bswap' ? 8 : 1)));
    case 'fshl':
    case 'fshr': {
      const places = resize(apply('bvurem', c, constant(width)), width, 2 * width);
      const shifted = apply(name === 'fshl' ? 'bvshl' : 'bvlshr', join([a, b]), places);
      return defined(slice(shifted, name === 'fshl' ? width : 0, width));
    }
    default:
      return /^[su](add|sub|shl)\.sat$/.test(name) ? saturating(name, a, b, width) : undefined;
  }
}

function saturating(name: string, a: Term, b: Term, width: number): Lane {
  const [signed, opcode] = [name.startsWith('s'), name.slice(1, 4)];
  const limit = signed
    ? ite(isNegative(a, width), number(signedMin(width), width), number(signedMax(width), width))
    : number(opcode === 'sub' ? 0n : allOnes(width), width);
  const bits = ite(overflows(opcode, a, b, width, signed), limit, apply(`bv${opcode}`, a, b));
  return { bits, poison: opcode === 'shl' ? isTooFar(b, width) : FALSE };
}
