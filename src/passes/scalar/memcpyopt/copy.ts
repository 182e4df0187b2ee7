/** A copy of memory: a call of `llvm.memcpy`, or a load whose only use is a store. */
import {
  argumentLocation,
  locationOf,
  type MemoryLocation,
} from '../../../core/analysis/alias/location';
import type { MemoryVersion } from '../../../core/analysis/memory-ssa';
import { basePointer } from '../../../core/ir/base-pointer';
import { integerValue } from '../../../core/ir/constants';
import { erase, setAttachments } from '../../../core/ir/edit';
import {
  intrinsicOf,
  type CallLike,
  type Instruction,
  type Load,
  type Store,
} from '../../../core/ir/instruction';
import { isMemoryCopy, isVolatile } from '../../../core/ir/memory-operations';
import type { Attachment } from '../../../core/ir/metadata';
import type { Value } from '../../../core/ir/values';
import { ALIAS_METADATA, LOOP_METADATA } from '../../../core/transform/access-metadata';
import { eraseKeepingDebugInfo } from '../../../core/transform/dead-code';
import { alignmentOfArgument } from '../../../core/transform/memory-calls';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import { why, type Reason } from '../../reason';

export interface Copy {
  /** For a call, these two are the same. */
  readonly reader: Instruction;
  readonly writer: Instruction;
  readonly source: Value;
  readonly target: Value;
  readonly read: MemoryLocation;
  readonly written: MemoryLocation;
  readonly size: bigint | undefined;
  readonly targetAlign: number | undefined;
}

export interface CopyCall extends Copy {
  readonly writer: CallLike;
  readonly length: Value;
  readonly sourceAlign: number | undefined;
}

/** One whose two sides are promised not to overlap in part. */
export function isPlainCopy(inst: MemoryVersion): inst is CallLike {
  return (
    inst.kind === 'instruction' &&
    isMemoryCopy(inst) &&
    intrinsicOf(inst) !== 'llvm.memmove' &&
    !isVolatile(inst)
  );
}

export function copyOf(call: CallLike): CopyCall {
  const [target, source, length] = call.args;
  return {
    reader: call,
    writer: call,
    source: basePointer(source),
    target: basePointer(target),
    read: argumentLocation(call, 1),
    written: argumentLocation(call, 0),
    size: integerValue(length),
    length,
    targetAlign: alignmentOfArgument(call, 0),
    sourceAlign: alignmentOfArgument(call, 1),
  };
}

export function copyThrough(load: Load, store: Store): Copy {
  const read = locationOf(load);
  return {
    reader: load,
    writer: store,
    source: basePointer(load.pointer),
    target: basePointer(store.pointer),
    read,
    written: locationOf(store),
    size: typeof read.size === 'bigint' ? read.size : undefined,
    targetAlign: Math.min(load.details.align, store.details.align),
  };
}

export function copyWords({ writer, source, target }: Copy): Reason {
  return why`${writer} from ${source} to ${target}`;
}

export function eraseCopy({ reader, writer }: Copy): void {
  erase(writer);
  if (reader !== writer) eraseKeepingDebugInfo(reader);
}

/** For an access that now does the work of `other` too. What else it says of itself stays true. */
export function mergeAliasTags(kept: Instruction, other: Instruction): void {
  const isTag = ({ kind }: Attachment): boolean =>
    [...ALIAS_METADATA, ...LOOP_METADATA, 'noalias.addrspace'].includes(kind);
  const own = kept.attachments.filter((each) => !isTag(each) && each.kind !== 'tbaa.struct');
  mergeMetadata(kept, other, true);
  setAttachments(kept, [...own, ...kept.attachments.filter(isTag)]);
}
