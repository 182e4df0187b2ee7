/** How two accesses overlap, given the difference of their addresses. */
import { scalarWidth } from '../../ir/types';
import { greatestCommonDivisor } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import { areKnownDifferent, isKnownNonZero } from '../values/non-zero';
import type { Query } from '../values/query';
import { valueRange } from '../values/value-range';
import {
  areWidenedAlike,
  peel,
  type IsSame,
  type LinearAddress,
  type Term,
} from './linear-address';
import type { LocationSize } from './location';
import { MAY_ALIAS, NO_ALIAS, PARTIAL_ALIAS, type AliasResult } from './provider';

export interface DistanceQuestion {
  readonly layout: DataLayout;
  /** How many bytes after the second access the first one starts. */
  readonly distance: LinearAddress;
  readonly first: LocationSize;
  readonly second: LocationSize;
  readonly isSame: IsSame;
  /** Whether the two addresses may be those of different iterations of a loop. */
  readonly isAcrossIterations: boolean;
}

export function overlapAtDistance(question: DistanceQuestion): AliasResult {
  const { distance, first, second } = question;
  const { offset, terms, onlyRises } = distance;
  if (terms.length === 0) return overlapAtOffset(offset, first, second);
  if (onlyRises && typeof second === 'bigint' && offset >= second) return NO_ALIAS;
  if (typeof first !== 'bigint' || typeof second !== 'bigint') return MAY_ALIAS;

  // `a[i].x` and `a[j].y`: whatever the indices, the distance has one remainder.
  const period = terms.map(knownDivisor).reduce(greatestCommonDivisor);
  const phase = ((offset % period) + period) % period;
  if (phase >= second && period - phase >= first) return NO_ALIAS;

  // `a[i & 3]` and `a[4]`: the distance lies between bounds. Addresses wrap round.
  const bounds = terms.map((term) => boundsOf(term, question));
  const [least, most] = [0, 1].map((end) => bounds.reduce((sum, each) => sum + each[end], offset));
  const start = BigInt.asUintN(distance.width, least);
  if (start >= second && start + most - least + first <= 1n << BigInt(distance.width)) {
    return NO_ALIAS;
  }

  // `a[i]` and `a[j]`, where `i` is not `j`.
  const step = leastStep(question);
  return offset + step >= second && offset - step <= -first ? NO_ALIAS : MAY_ALIAS;
}

function overlapAtOffset(offset: bigint, first: LocationSize, second: LocationSize): AliasResult {
  const [lower, upper] = offset >= 0n ? [second, first] : [first, second];
  if (typeof lower !== 'bigint') return MAY_ALIAS;
  if (magnitude(offset) >= lower) return NO_ALIAS;
  const isNested = typeof upper === 'bigint' && magnitude(offset) + upper <= lower;
  return isNested ? { kind: 'partial', offset: -offset } : PARTIAL_ALIAS;
}

function magnitude(number: bigint): bigint {
  return number < 0n ? -number : number;
}

function queryFor({ at }: Term, { layout }: DistanceQuestion): Query {
  return { layout, at, depth: 0 };
}

/** Of a product that may wrap, only the factors of two are sure to remain. */
function knownDivisor({ scale, isExact }: Term): bigint {
  return isExact ? magnitude(scale) : scale & -scale;
}

function boundsOf(term: Term, question: DistanceQuestion): bigint[] {
  const { index, isUnsigned, isNonNegative, scale, isExact } = term;
  const reading = isUnsigned ? 'unsigned' : 'signed';
  const range = valueRange(index, queryFor(term, question), reading);
  if (range.isEmpty) return [0n, 0n];
  let [low, high] = range.bounds(reading);
  if (isNonNegative) {
    const greatest = (1n << BigInt(range.width - 1)) - 1n;
    [low, high] = [clamp(low, 0n, greatest), clamp(high, 0n, greatest)];
  }
  const ends = scale < 0n ? [high * scale, low * scale] : [low * scale, high * scale];
  const half = 1n << BigInt(question.distance.width - 1);
  return isExact ? ends.map((end) => clamp(end, -half, half)) : ends;
}

function clamp(number: bigint, least: bigint, most: bigint): bigint {
  if (number < least) return least;
  return number > most ? most : number;
}

/** Whether the product cannot wrap: by its flags, or as the index is narrow. */
function cannotWrap({ index, scale, isExact }: Term, width: number): boolean {
  return isExact || magnitude(scale) << BigInt(scalarWidth(index.type)) <= 1n << BigInt(width - 1);
}

/** How far from zero the terms are sure to add up to. */
function leastStep(question: DistanceQuestion): bigint {
  const { terms, width } = question.distance;
  const [a, b] = terms;
  const query = queryFor(a, question);
  const isExact = terms.every((term) => cannotWrap(term, width));
  if (terms.length > 2 || !isExact) return 0n;
  if (terms.length === 1) return isKnownNonZero(a.index, query) ? magnitude(a.scale) : 0n;
  if (a.scale !== -b.scale || !areWidenedAlike(a, b)) return 0n;
  const gap = constantGap(a, b, question.isSame);
  if (gap > 0n) return gap * magnitude(a.scale);
  const differ = !question.isAcrossIterations && areKnownDifferent(a.index, b.index, query);
  return differ ? magnitude(a.scale) : 0n;
}

/** `i` and `i + 3` are at least 3 apart, even if the sum wraps before it is widened. */
function constantGap(a: Term, b: Term, isSame: IsSame): bigint {
  const bits = scalarWidth(a.index.type);
  const [x, y] = [a, b].map((term) => peel({ ...term, scale: 1n, isUnsigned: false }, bits));
  const isAlike = isSame(x.term.index, y.term.index) && x.term.isUnsigned === y.term.isUnsigned;
  if (!isAlike || x.term.scale !== y.term.scale) return 0n;
  return magnitude(BigInt.asIntN(bits, x.offset - y.offset));
}
