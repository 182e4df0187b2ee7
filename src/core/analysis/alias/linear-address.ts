/** An address as `base + offset + scale × index + …`, so that two can be subtracted. */
import { addressSteps, bytesAdded, strideOf } from '../../ir/address';
import { isNullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import type { IRFunction } from '../../ir/function';
import { is, isBinary, type BinaryInstruction, type Instruction } from '../../ir/instruction';
import { indexType, isScalable } from '../../ir/type-layout';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { toSigned } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import { cachedAnalysis } from '../manager';
import { asAddress } from '../pointers';
import { MAX_DERIVATION_LENGTH, renamedPointer } from './objects';

export interface Term {
  /** It is widened, or cut short, to the width of an address. */
  readonly index: Value;
  /** Whether it is widened with zeros, and not with its sign. */
  readonly isUnsigned: boolean;
  /** Whether a flag says that it is not negative, so that both ways of widening agree. */
  readonly isNonNegative: boolean;
  readonly scale: bigint;
  /** Whether the product is known not to wrap, as a signed number. */
  readonly isExact: boolean;
  /** The instruction that computes the address, where conditions on the index hold. */
  readonly at: Instruction | undefined;
}

export interface LinearAddress {
  readonly base: Value;
  readonly offset: bigint;
  readonly terms: readonly Term[];
  readonly width: number;
  /** Whether every step from the base is `inbounds`. */
  readonly isInBounds: boolean;
  /** Whether the sum is known not to wrap, with all its parts taken as unsigned numbers. */
  readonly onlyRises: boolean;
}

/** An index with its constants taken out: `4 × (i + 1)` is `4 × i`, and 4 more. */
interface Peeled {
  readonly term: Term;
  readonly offset: bigint;
  readonly onlyRises: boolean;
}

/** LLVM's limit. */
const MAX_INDEX_DEPTH = 6;

export function peel(start: Term, width: number): Peeled {
  let peeled: Peeled = { term: start, offset: 0n, onlyRises: true };
  for (let depth = 0; depth < MAX_INDEX_DEPTH; depth++) {
    const { term } = peeled;
    const { index } = term;
    if (is(index, 'zext')) {
      const isNonNegative = index.has(Flag.nneg);
      peeled = {
        ...peeled,
        term: { ...term, index: index.value, isUnsigned: true, isNonNegative },
      };
    } else if (is(index, 'sext') && !(term.isUnsigned && scalarWidth(index.type) < width)) {
      peeled = { ...peeled, term: { ...term, index: index.value, isUnsigned: false } };
    } else {
      const inner = isBinary(index) ? peelConstant(peeled, index, width) : undefined;
      if (!inner) break;
      peeled = inner;
    }
  }
  return peeled;
}

function peelConstant(outer: Peeled, index: BinaryInstruction, width: number): Peeled | undefined {
  const { opcode, left, right } = index;
  const { scale, isUnsigned, isExact, isNonNegative } = outer.term;
  if (right.kind !== 'int') return undefined;
  const bits = scalarWidth(index.type);
  const isDisjoint = opcode === 'or' && index.has(Flag.disjoint);
  const has = (flag: number): boolean => bits <= width && (isDisjoint || index.has(flag));
  // `sext (i + 1)` is `sext i + 1` only if the sum does not wrap.
  if (bits < width && !has(isUnsigned ? Flag.nuw : Flag.nsw)) return undefined;
  const amount = isUnsigned ? right.value : toSigned(right.value, bits);
  const onlyRises = outer.onlyRises && has(Flag.nuw) && opcode !== 'sub';
  const term = {
    ...outer.term,
    index: left,
    isNonNegative: false,
    isExact: isExact && has(Flag.nsw),
  };
  if (opcode === 'add' || opcode === 'sub' || isDisjoint) {
    const offset = outer.offset + scale * (opcode === 'sub' ? -amount : amount);
    // That `4 × (i + 1)` does not wrap says nothing about `4 × i`.
    return { term: { ...term, isExact: term.isExact && scale === 1n }, offset, onlyRises };
  }
  if (opcode === 'mul') return { ...outer, term: { ...term, scale: scale * amount }, onlyRises };
  if (opcode !== 'shl' || right.value >= bits - 1) return undefined;
  const shifted = {
    ...term,
    scale: scale << amount,
    isNonNegative: isNonNegative && has(Flag.nsw),
  };
  return { ...outer, term: shifted, onlyRises };
}

function widthOf(layout: DataLayout, { type }: Value): number {
  return scalarWidth(indexType(layout, type));
}

function decompose(layout: DataLayout, pointer: Value): LinearAddress {
  const width = widthOf(layout, pointer);
  const terms: Term[] = [];
  let base = pointer;
  let offset = 0n;
  let flags: number = Flag.inbounds | Flag.nuw;
  for (let count = 0; count < MAX_DERIVATION_LENGTH; count++) {
    const address = asAddress(base);
    const source = address?.pointer ?? renamedPointer(base);
    if (source?.type.kind !== 'pointer' || widthOf(layout, source) !== width) break;
    const steps = address ? (addressSteps(address.elementType, address.indices) ?? []) : [];
    if (steps.some((step) => !isNullValue(step.index) && isScalable(step.struct ?? step.reached))) {
      break;
    }
    const own = address?.flags ?? flags;
    flags &= own;
    for (const step of steps) {
      const { index } = step;
      if (index.kind === 'int') {
        offset += bytesAdded(layout, step, index.value);
        continue;
      }
      const isExact = (own & Flag.nusw) !== 0 && scalarWidth(index.type) <= width;
      const isNonNegative = isExact && (own & Flag.nuw) !== 0;
      const at = base.kind === 'instruction' && base.parent ? base : undefined;
      const scale = strideOf(layout, step);
      const peeled = peel({ index, isUnsigned: false, isNonNegative, scale, isExact, at }, width);
      addTerm(terms, peeled.term, (a, b) => a === b);
      offset += peeled.offset;
      if (!peeled.onlyRises) flags &= ~Flag.nuw;
    }
    base = source;
  }
  return {
    base,
    offset: BigInt.asIntN(width, offset),
    terms: terms.filter(({ scale }) => BigInt.asIntN(width, scale) !== 0n),
    width,
    isInBounds: (flags & Flag.inbounds) === Flag.inbounds,
    onlyRises: (flags & Flag.nuw) !== 0,
  };
}

const knownAddresses = cachedAnalysis('function', () => new Map<Value, LinearAddress>());

export function linearAddress(fn: IRFunction, pointer: Value): LinearAddress {
  const known = knownAddresses(fn);
  let address = known.get(pointer);
  if (!address) known.set(pointer, (address = decompose(fn.module.layout, pointer)));
  return address;
}

/** Whether a value that both addresses use is the same in both. */
export type IsSame = (a: Value, b: Value) => boolean;

export function areWidenedAlike(a: Term, b: Term): boolean {
  if (a.index.type !== b.index.type) return false;
  return a.isUnsigned === b.isUnsigned || a.isNonNegative || b.isNonNegative;
}

/** Gives the term of that index, as it is afterwards. */
function addTerm(terms: Term[], term: Term, isSame: IsSame): Term {
  const at = terms.findIndex((old) => isSame(old.index, term.index) && areWidenedAlike(old, term));
  if (at < 0) return terms[terms.push(term) - 1];
  return (terms[at] = { ...terms[at], scale: terms[at].scale + term.scale, isExact: false });
}

/** `a - b`, were their bases equal. */
export function subtract(a: LinearAddress, b: LinearAddress, isSame: IsSame): LinearAddress {
  const { width } = a;
  const terms = [...a.terms];
  let onlyRises = a.onlyRises && a.offset >= b.offset && b.offset >= 0n;
  for (const term of b.terms) {
    const left = addTerm(terms, { ...term, scale: -term.scale }, isSame);
    onlyRises &&= term.scale > 0n && left.scale >= 0n;
  }
  return {
    ...a,
    offset: BigInt.asIntN(width, a.offset - b.offset),
    terms: terms.filter(({ scale }) => BigInt.asIntN(width, scale) !== 0n),
    onlyRises,
  };
}
