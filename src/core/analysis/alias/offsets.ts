/** An address as `base + offset + scale × index + …`, so that two can be subtracted. */
import { addressSteps, bytesAdded, strideOf } from '../../ir/address';
import { isNullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { is, isBinary } from '../../ir/instruction';
import { indexType, isScalable } from '../../ir/type-layout';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { toSigned } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import { asAddress } from '../pointers';
import { knownBits } from '../values/known-bits';
import { areKnownDifferent, isKnownNonZero } from '../values/non-zero';
import { queryAnywhere } from '../values/query';
import type { Extent, Overlap } from './location';
import { MAX_DERIVATION_LENGTH, renamedPointer } from './objects';

interface Term {
  readonly index: Value;
  /** Whether the index is widened with zeros, and not with its sign. */
  readonly isUnsigned: boolean;
  readonly scale: bigint;
  /** Whether the product is known not to wrap. */
  readonly isExact: boolean;
}

export interface Sum {
  readonly base: Value;
  readonly offset: bigint;
  readonly terms: readonly Term[];
  readonly width: number;
}

/** Takes the constants out of an index: `4 × (i + 1)` is `4 × i`, and 4 more. */
function peel(start: Term, width: number): { term: Term; offset: bigint } {
  let term = start;
  let offset = 0n;
  for (let steps = 0; steps < MAX_DERIVATION_LENGTH; steps++) {
    const { index, isUnsigned, scale } = term;
    if (is(index, 'zext') || (is(index, 'sext') && !isUnsigned)) {
      term = { ...term, index: index.value, isUnsigned: index.opcode === 'zext' };
      continue;
    }
    if (!isBinary(index) || index.right.kind !== 'int') break;
    const bits = scalarWidth(index.type);
    const isDisjoint = index.opcode === 'or' && index.has(Flag.disjoint);
    const staysInRange = isDisjoint || index.has(isUnsigned ? Flag.nuw : Flag.nsw);
    if (bits < width && !staysInRange) break;
    const amount = isUnsigned ? index.right.value : toSigned(index.right.value, bits);
    const inner = { ...term, index: index.left, isExact: term.isExact && staysInRange };
    if (index.opcode === 'add' || index.opcode === 'sub' || isDisjoint) {
      offset += scale * (index.opcode === 'sub' ? -amount : amount);
      term = { ...inner, isExact: inner.isExact && (bits <= width / 2 || scale === 1n) };
    } else if (index.opcode === 'mul') term = { ...inner, scale: scale * amount };
    else if (index.opcode === 'shl' && index.right.value < bits - 1) {
      term = { ...inner, scale: scale << amount };
    } else break;
  }
  return { term, offset };
}

export function asSum(layout: DataLayout, pointer: Value): Sum {
  const width = scalarWidth(indexType(layout, pointer.type));
  const terms: Term[] = [];
  let base = pointer;
  let offset = 0n;
  for (let count = 0; count < MAX_DERIVATION_LENGTH; count++) {
    const address = asAddress(base);
    const source = address?.pointer ?? renamedPointer(base);
    if (source?.type !== base.type) break;
    const steps = address ? (addressSteps(address.elementType, address.indices) ?? []) : [];
    if (steps.some((step) => !isNullValue(step.index) && isScalable(step.struct ?? step.reached))) {
      break;
    }
    if (steps.some(({ index }) => scalarWidth(index.type) > width && index.kind !== 'int')) break;
    for (const step of steps) {
      const { index } = step;
      if (index.kind === 'int') {
        offset += bytesAdded(layout, step, index.value);
        continue;
      }
      const isExact = ((address?.flags ?? 0) & Flag.nusw) !== 0;
      const scale = strideOf(layout, step);
      const peeled = peel({ index, isUnsigned: false, scale, isExact }, width);
      terms.push(peeled.term);
      offset += peeled.offset;
    }
    base = source;
  }
  return { base, offset, terms, width };
}

/** `a - b`, were their bases equal. `isSame` tells whether an index has one value in both. */
export function subtract(a: Sum, b: Sum, isSame: (x: Value, y: Value) => boolean): Sum {
  const terms: Term[] = [];
  for (const term of [...a.terms, ...b.terms.map((each) => ({ ...each, scale: -each.scale }))]) {
    const at = terms.findIndex(
      (other) => other.isUnsigned === term.isUnsigned && isSame(other.index, term.index),
    );
    if (at < 0) terms.push(term);
    else terms[at] = { ...term, scale: term.scale + terms[at].scale, isExact: false };
  }
  const left = terms.filter(({ scale }) => BigInt.asIntN(a.width, scale) !== 0n);
  return { ...a, offset: BigInt.asIntN(a.width, a.offset - b.offset), terms: left };
}

function magnitude(number: bigint): bigint {
  return number < 0n ? -number : number;
}

function greatestCommonDivisor(first: bigint, second: bigint): bigint {
  let [a, b] = [first, second];
  while (b !== 0n) [a, b] = [b, a % b];
  return a;
}

/** The least and the greatest that the distance can be, if it cannot wrap round. */
function boundsOf(layout: DataLayout, { offset, terms, width }: Sum): [bigint, bigint] | undefined {
  const limit = 1n << BigInt(width - 1);
  let least = offset;
  let most = offset;
  for (const { index, isUnsigned, scale } of terms) {
    const known = knownBits(index, queryAnywhere(layout));
    const bits = scalarWidth(index.type);
    const half = 1n << BigInt(bits - 1);
    const isPositive = isUnsigned || known.isNonNegative;
    const range = isPositive ? [known.one, BigInt.asUintN(bits, ~known.zero)] : [-half, half - 1n];
    const [low, high] = (scale < 0n ? range.toReversed() : range).map((end) => end * scale);
    least += low;
    most += high;
  }
  return least >= -limit && most < limit ? [least, most] : undefined;
}

/** How far from zero the terms are sure to add up to: `a[i]` and `a[j]`, where `i` is not `j`. */
function leastStep(layout: DataLayout, { terms }: Sum, isOneMoment: boolean): bigint {
  const [a, b] = terms;
  const query = queryAnywhere(layout);
  if (terms.length > 2 || !terms.every((term) => term.isExact)) return 0n;
  if (terms.length === 1) return isKnownNonZero(a.index, query) ? magnitude(a.scale) : 0n;
  const areOpposed = isOneMoment && a.scale === -b.scale && a.isUnsigned === b.isUnsigned;
  return areOpposed && areKnownDifferent(a.index, b.index, query) ? magnitude(a.scale) : 0n;
}

/** How two accesses overlap, of which the first starts `distance` bytes after the second. */
export function overlapAt(
  layout: DataLayout,
  distance: Sum,
  [first, second]: readonly [Extent, Extent],
  isOneMoment: boolean,
): Overlap {
  const { offset, terms } = distance;
  if (first === 'anywhere' || second === 'anywhere') return 'may';
  if (terms.length === 0) {
    const lower = offset >= 0n ? second : first;
    if (lower === 'onward') return 'may';
    return magnitude(offset) >= lower ? 'no' : 'partial';
  }
  if (first === 'onward' || second === 'onward') return 'may';
  const isClear = (least: bigint, most: bigint): boolean => least >= second || most <= -first;

  // Of a product that may wrap, only the factors of two are sure to remain.
  const period = terms
    .map(({ scale, isExact }) => (isExact ? magnitude(scale) : scale & -scale))
    .reduce(greatestCommonDivisor);
  const phase = ((offset % period) + period) % period;
  if (phase >= second && period - phase >= first) return 'no';
  const bounds = boundsOf(layout, distance);
  if (bounds && isClear(...bounds)) return 'no';
  const step = leastStep(layout, distance, isOneMoment);
  return offset + step >= second && offset - step <= -first ? 'no' : 'may';
}
