/**
 * Reading the original in place of a copy of it. The first copy is then often dead, for `dse` to find.
 *
 *   memcpy(tmp, a, 64); memcpy(b, tmp, 64)     =>     memcpy(tmp, a, 64); memcpy(b, a, 64)
 */
import { allocaSize, wholeObject } from '../../../core/analysis/alias/location';
import { capturesByArgument } from '../../../core/analysis/captures';
import { distanceBetween } from '../../../core/analysis/pointers';
import { queryAt } from '../../../core/analysis/values/query';
import { basePointer } from '../../../core/ir/base-pointer';
import { Builder } from '../../../core/ir/builder';
import { constantInt, integerOfType } from '../../../core/ir/constants';
import { erase, setOperand } from '../../../core/ir/edit';
import { argumentAttribute, onlyReadsThrough } from '../../../core/ir/effects';
import { INBOUNDS } from '../../../core/ir/flags';
import { is, type CallLike } from '../../../core/ir/instruction';
import { allocationSize, isScalable } from '../../../core/ir/type-layout';
import { I64, I8 } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import {
  alignmentAfter,
  knownAlignment,
  realign,
  underalignedObject,
} from '../../../core/transform/alignment';
import {
  alignmentOfArgument,
  callMemoryCopy,
  redeclare,
} from '../../../core/transform/memory-calls';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { why, type Reason } from '../../reason';
import { copyOf, copyWords, isPlainCopy, mergeAliasTags, type CopyCall } from './copy';
import { readsOnlyWhatWasWritten } from './needless';
import type { State } from './state';

/** The length that is left to copy, from `offset` bytes into what the first copy wrote. */
function forwardedLength(
  copy: CopyCall,
  first: CopyCall,
  offset: bigint,
  state: State,
): Value | undefined {
  if (offset === 0n && copy.length === first.length) return copy.length;
  if (copy.size === undefined || first.size === undefined) return undefined;
  if (offset + copy.size <= first.size) return copy.length;
  const isRestUndefined = offset < first.size && readsOnlyWhatWasWritten(copy, first.writer, state);
  return isRestUndefined ? integerOfType(copy.length.type, first.size - offset) : undefined;
}

export function copyFromOriginal(copy: CopyCall, first: CopyCall, state: State): boolean {
  const { writer, target } = copy;
  const { aliases, layout } = state;
  const offset = distanceBetween(layout, first.target, copy.source);
  if (copy.source === first.source || offset === undefined || offset < 0n) return false;
  const decline = (because: Reason): false =>
    state.miss(
      writer,
      why`${copy.source} is a copy of ${first.source}, but ${copyWords(copy)} cannot read that instead: ${because}`,
    );
  const length = forwardedLength(copy, first, offset, state);
  if (!length) return decline(why`it may need more bytes than were copied`);
  const { size } = copy.read;
  const upToEnd = { ...first.read, size: typeof size === 'bigint' ? offset + size : size };
  const obstacle = state.writeBetween(first.writer, writer, upToEnd, offset);
  const isIdle =
    offset > 0n
      ? distanceBetween(layout, first.source, target) === offset
      : aliases.overlap(wholeObject(target), wholeObject(first.source)) === 'must';
  if (obstacle) return decline(obstacle);
  if (isIdle)
    return state.change(
      why`Deleted ${copyWords(copy)}: it only copies back what came from there`,
      () => erase(writer),
    );

  const mayOverlap = aliases.mayWrite(writer, first.read);
  const isInline = writer.intrinsic === 'llvm.memcpy.inline';
  if (mayOverlap && isInline)
    return decline(why`it may overlap ${target}, and there is no inline memmove`);
  const how = mayOverlap ? why`, as a memmove, since the two may overlap` : '';
  return state.change(
    why`${copy.source} is a copy of ${first.source}, so ${copyWords(copy)} now reads the original${how}`,
    () => {
      const builder = new Builder(writer);
      const start =
        offset > 0n
          ? builder.address(I8, first.source, [constantInt(I64, offset)], '', INBOUNDS)
          : first.source;
      const aligns = [
        copy.targetAlign,
        first.sourceAlign && alignmentAfter(first.sourceAlign, offset),
      ];
      const direct = callMemoryCopy(
        builder,
        mayOverlap ? 'llvm.memmove' : 'llvm.memcpy',
        [target, start, length],
        aligns,
      );
      if (isInline) redeclare(direct, writer.intrinsic);
      copyMetadata(direct, writer, 'DIAssignID');
      erase(writer);
    },
  );
}

/** What a callee needs of an argument that it only reads. */
interface Need {
  readonly size: bigint;
  readonly align: number;
  /** Whether the callee gets its own copy, made as the call starts. */
  readonly isByValue: boolean;
}

function needOf(call: CallLike, index: number, { layout, aliases }: State): Need | undefined {
  const type = argumentAttribute(call, index, 'byval')?.type;
  if (type) {
    const align = alignmentOfArgument(call, index);
    return align && !isScalable(type)
      ? { size: allocationSize(layout, type), align, isByValue: true }
      : undefined;
  }
  const slot = basePointer(call.operand(index));
  if (
    !is(slot, 'alloca') ||
    !onlyReadsThrough(call, index) ||
    capturesByArgument(call, index).some(Boolean)
  )
    return undefined;
  const size = allocaSize(slot);
  const isFixed =
    argumentAttribute(call, index, 'noalias') || !aliases.mayWrite(call, wholeObject(slot));
  return size && isFixed ? { size, align: slot.details.align, isByValue: false } : undefined;
}

export function forwardArguments(call: CallLike, state: State): void {
  if (!state.memory.kindOf(call)) return;
  for (const [index, pointer] of call.args.entries()) {
    const need = pointer.type.kind === 'pointer' ? needOf(call, index, state) : undefined;
    const writer = need && state.lastWrite(call, { pointer, size: need.size });
    if (need && writer && isPlainCopy(writer))
      forwardArgument(call, index, need, copyOf(writer), state);
  }
}

function forwardArgument(
  call: CallLike,
  index: number,
  need: Need,
  copy: CopyCall,
  state: State,
): void {
  const { source, target, size = 0n } = copy;
  const pointer = call.operand(index);
  if (
    target !== basePointer(pointer) ||
    source === target ||
    source.type !== pointer.type ||
    size < need.size
  )
    return;
  const isAligned =
    (copy.sourceAlign ?? 1) >= need.align || knownAlignment(source, queryAt(call)) >= need.align;
  const movable = isAligned ? undefined : underalignedObject(source, need.align, state.layout);
  let obstacle = state.writeBetween(copy.writer, call, copy.read);
  if (!isAligned && !movable) obstacle ??= why`it may not be aligned to ${need.align}`;
  if (!need.isByValue && state.aliases.mayWrite(call, copy.read))
    obstacle ??= why`the callee may change it`;
  if (obstacle) {
    state.miss(
      call,
      why`${target} is a copy of ${source}, but ${call} cannot be given the original: ${obstacle}`,
    );
    return;
  }
  state.change(
    why`${call} only reads ${target}, which is a copy of ${source}, so it is given the original`,
    () => {
      if (movable) realign(movable, need.align);
      mergeAliasTags(call, copy.writer);
      setOperand(call, index, source);
    },
  );
}
