/** The ranges of the integer intrinsics, from the ranges of their arguments. */
import type { IRFunction } from '../../ir/function';
import type { Operator } from '../../ir/operation';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { allOnes, toSigned } from '../../numeric/integer';
import { IntegerRange } from '../../numeric/range';
import {
  absoluteRange,
  bitCountRange,
  extremeRange,
  saturateRanges,
} from '../../numeric/range-arithmetic';
import { match } from '../../pattern/match';

type Rule = (a: IntegerRange, b: IntegerRange) => IntegerRange;

/** By name, without `llvm.`. */
export const RANGED_INTRINSICS: ReadonlyMap<Operator, Rule> = new Map<Operator, Rule>([
  ['umin', (a, b) => extremeRange('min', a, b, 'unsigned')],
  ['umax', (a, b) => extremeRange('max', a, b, 'unsigned')],
  ['smin', (a, b) => extremeRange('min', a, b, 'signed')],
  ['smax', (a, b) => extremeRange('max', a, b, 'signed')],
  ['uadd.sat', (a, b) => saturateRanges('add', a, b, 'unsigned')],
  ['usub.sat', (a, b) => saturateRanges('sub', a, b, 'unsigned')],
  ['sadd.sat', (a, b) => saturateRanges('add', a, b, 'signed')],
  ['ssub.sat', (a, b) => saturateRanges('sub', a, b, 'signed')],
  ['abs', (a, flag) => absoluteRange(a, flag.onlyValue === 1n)],
  ['ctlz', (a, flag) => bitCountRange('ctlz', a, flag.onlyValue === 1n)],
  ['cttz', (a, flag) => bitCountRange('cttz', a, flag.onlyValue === 1n)],
  ['ctpop', (a) => bitCountRange('ctpop', a, false)],
]);

export function intrinsicRange(
  name: Operator,
  [a, b]: readonly IntegerRange[],
  width: number,
): IntegerRange {
  return RANGED_INTRINSICS.get(name)?.(a, b) ?? IntegerRange.full(width);
}

/** For a signed minimum of a maximum, or the reverse, both with constants. */
export function clampRange(value: Value): IntegerRange | undefined {
  const bounds = match(value, 'smin(smax(x, C), D)') ?? match(value, 'smax(smin(x, D), C)');
  if (!bounds) return undefined;
  const width = scalarWidth(value.type);
  const [low, high] = [toSigned(bounds.C, width), toSigned(bounds.D, width)];
  return low <= high ? IntegerRange.between(width, low, high) : undefined;
}

export function vscaleRange(fn: IRFunction | undefined, width: number): IntegerRange {
  const [least = 1n, most = 0n] = fn?.attributes.fn.get('vscale_range')?.numbers ?? [];
  const limit = allOnes(width);
  return IntegerRange.between(width, least, most === 0n || most > limit ? limit : most);
}
