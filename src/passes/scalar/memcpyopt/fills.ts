/**
 * A copy and a `memset`. To copy bytes that are all alike is to fill, and what a copy overwrites
 * need not be filled first.
 *
 *   memset(a, 0, 64); memcpy(b, a, 64)     =>     memset(a, 0, 64); memset(b, 0, 64)
 *   memset(b, 0, 64); memcpy(b, a, 16)     =>     memset(b + 16, 0, 48); memcpy(b, a, 16)
 */
import { argumentLocation, wholeObject } from '../../../core/analysis/alias/location';
import { fixedContents } from '../../../core/analysis/fold/loads';
import { distanceBetween } from '../../../core/analysis/pointers';
import { repeatedByte } from '../../../core/analysis/repeated-byte';
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { queryAt } from '../../../core/analysis/values/query';
import { basePointer } from '../../../core/ir/base-pointer';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue, nullValue } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import { is, type CallLike } from '../../../core/ir/instruction';
import { isMemset, isVolatile } from '../../../core/ir/memory-operations';
import { I8, integerType, scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { greater } from '../../../core/numeric/range';
import { alignmentAfter } from '../../../core/transform/alignment';
import { alignmentOfArgument, callMemset, redeclare } from '../../../core/transform/memory-calls';
import { why } from '../../reason';
import { accessWords } from '../../shared/access-words';
import { copyWords, type CopyCall } from './copy';
import { readsOnlyWhatWasWritten } from './needless';
import { findBetween, type State } from './state';

function replaceByFill(copy: CopyCall, byte: Value, length: Value): void {
  const { writer, targetAlign } = copy;
  const fill = callMemset(new Builder(writer), writer.operand(0), byte, length, targetAlign);
  // The promise not to call the library goes with it.
  if (writer.intrinsic === 'llvm.memcpy.inline') redeclare(fill, 'llvm.memset.inline');
  erase(writer);
}

export function fillFromConstant(copy: CopyCall, state: State): boolean {
  const contents = fixedContents(copy.source);
  const byte = contents && repeatedByte(contents, state.layout);
  if (!byte) return false;
  return state.change(
    why`Every byte of ${copy.source} is ${byte}, so ${copyWords(copy)} becomes a memset`,
    () => replaceByFill(copy, byte, copy.length),
  );
}

export function fillLikeSource(copy: CopyCall, fill: CallLike, state: State): boolean {
  const [filled, byte, length] = fill.args;
  const offset = distanceBetween(state.layout, basePointer(filled), copy.source);
  if (offset === undefined || offset < 0n) return false;
  const size = integerValue(length);
  const left = size === undefined ? undefined : greater(size - offset, 0n);
  const areKnown = left !== undefined && copy.size !== undefined;
  const isCovered = areKnown ? copy.size <= left : offset === 0n && length === copy.length;
  if (!isCovered && !readsOnlyWhatWasWritten(copy, fill, state)) {
    return state.miss(
      copy.writer,
      why`Kept ${copyWords(copy)}: it may read more than ${accessWords(fill)} has filled`,
    );
  }
  const newLength = areKnown && !isCovered ? integerOfType(copy.length.type, left) : copy.length;
  return state.change(
    why`${copy.source} has been filled with ${byte}, so ${copyWords(copy)} becomes a memset too`,
    () => replaceByFill(copy, byte, newLength),
  );
}

export function shrinkEarlierFill(copy: CopyCall, state: State): boolean {
  const { writer, target, length } = copy;
  const { aliases } = state;
  const fill = state.lastWrite(writer, copy.written);
  if (
    fill.kind !== 'instruction' ||
    !is(fill, 'call') ||
    !isMemset(fill) ||
    isVolatile(fill) ||
    fill.block !== writer.block
  )
    return false;
  if (aliases.overlap(wholeObject(fill.operand(0)), wholeObject(target)) !== 'must') return false;
  // A copy of no bytes would leave the same two calls, and one onto itself reads what was filled.
  if (!isKnownNonZero(length, queryAt(writer)) || aliases.mayWrite(writer, copy.read)) return false;
  const filled = argumentLocation(fill, 0);
  const observer =
    findBetween(fill, writer, (inst) => state.touches(inst, filled)) ??
    state.exposureBetween(fill, writer, target);
  if (observer)
    return state.miss(
      fill,
      why`Kept all of ${accessWords(fill)}: ${accessWords(observer)} may see it before ${copyWords(copy)}`,
    );
  if (fill.operand(2) === length) {
    return state.change(
      why`Deleted ${accessWords(fill)}: ${copyWords(copy)} overwrites all of it`,
      () => erase(fill),
    );
  }

  return state.change(
    why`Shortened ${accessWords(fill)} to what ${copyWords(copy)} does not overwrite`,
    () => fillRest(fill, copy),
  );
}

function fillRest(fill: CallLike, { writer, length, size, targetAlign }: CopyCall): void {
  const builder = new Builder(writer);
  builder.debugLocation = fill.debugLocation;
  const lengths = [fill.operand(2), length];
  const type = integerType(Math.max(...lengths.map((each) => scalarWidth(each.type))));
  const [filled, copied] = lengths.map((each) => builder.resize('zext', each, type));
  const isCovered = builder.compare('ule', filled, copied);
  const rest = builder.select(isCovered, nullValue(type), builder.binary('sub', filled, copied));
  const align = Math.max(alignmentOfArgument(fill, 0) ?? 1, targetAlign ?? 1);
  const start = builder.address(I8, writer.operand(0), [copied]);
  const shorter = callMemset(
    builder,
    start,
    fill.operand(1),
    rest,
    size === undefined ? 1 : alignmentAfter(align, size),
  );
  if (fill.intrinsic === 'llvm.memset.inline') redeclare(shorter, fill.intrinsic);
  erase(fill);
}
