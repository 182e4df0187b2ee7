/**
 * `llvm.memcpy`, `llvm.memmove` and `llvm.memset`. One of 1, 2, 4 or 8 bytes is a plain access.
 *
 *   call void @llvm.memset(ptr %p, i8 1, i64 2, i1 false)     =>     store i16 257, ptr %p
 */
import { wholeObject } from '../../../core/analysis/alias/location';
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import { numberAttribute } from '../../../core/ir/attributes';
import {
  constantInt,
  integerValue,
  isNullValue,
  isUndefOrPoison,
  nullValue,
} from '../../../core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { eraseDebugRecord } from '../../../core/ir/edit';
import { is, NONE, type AccessDetails, type CallLike } from '../../../core/ir/instruction';
import { isVolatile } from '../../../core/ir/memory-operations';
import { integerType } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { allOnes, isPowerOfTwo } from '../../../core/numeric/integer';
import { describePart } from '../../../core/transform/access-metadata';
import { assume } from '../../../core/transform/calls';
import { renamedRecord } from '../../../core/transform/debug-info/retarget';
import {
  addArgumentAttributes,
  alignmentOfArgument,
  redeclare,
} from '../../../core/transform/memory-calls';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { markUnreachable } from '../control/unreachable';
import { knownAlignment } from '../../../core/transform/alignment';
import { pointsFromNull } from './non-null';

const MAX_ACCESS_BYTES = 8n;

function isAtomic(call: CallLike): boolean {
  return call.intrinsic?.endsWith('.atomic') ?? false;
}

function copies(call: CallLike): boolean {
  return call.operand(1).type.kind === 'pointer';
}

/** A slot that nothing else uses was never written. */
function isUnwritten(pointer: Value): boolean {
  let base = pointer;
  while (is(base, 'getelementptr') && base.hasOneUse) base = base.pointer;
  return is(base, 'alloca') && base.hasOneUse;
}

function whyIdle(call: CallLike, cx: Combiner): string | undefined {
  const [target, source] = call.args;
  if (copies(call) && stripPointerCasts(target) === stripPointerCasts(source)) {
    return 'it copies memory onto itself';
  }
  if (cx.aliases.isConstant(wholeObject(target))) return 'constant memory cannot change';
  if (copies(call) && isUnwritten(source)) return 'its source was never written';
  return isUndefOrPoison(source) && !copies(call)
    ? 'the bytes that it writes may be any'
    : undefined;
}

function raiseAlignment(call: CallLike, index: number, cx: Combiner): boolean {
  const pointer = call.operand(index);
  const align = knownAlignment(pointer, cx.query);
  if (align <= (alignmentOfArgument(call, index) ?? 0)) return false;
  return cx.change(call, why`${pointer} is aligned to ${align}, as ${call} now says`, () =>
    addArgumentAttributes(call, index, numberAttribute('align', align)),
  );
}

/** The records of a `memset` follow it, and name its byte where they should name the whole value. */
function widenAssignments(memset: CallLike, value: Value): void {
  const id = memset.metadata('DIAssignID');
  for (const record of memset.next?.debugRecords ?? NONE) {
    if (!id || record.assignId !== id) continue;
    eraseDebugRecord(
      record,
      renamedRecord(record, (old) => (old === memset.operand(1) ? value : old)),
    );
  }
}

function toPlainAccess(call: CallLike, cx: Combiner): boolean {
  const [target, source, length] = call.args;
  const size = integerValue(length) ?? 0n;
  if (size > MAX_ACCESS_BYTES || !isPowerOfTwo(size)) return false;
  if (!copies(call) && source.kind !== 'int') return false;
  const accesses = (copies(call) ? [0, 1] : [0]).map((index): AccessDetails => {
    const access = plainAccess(alignmentOfArgument(call, index) ?? 1);
    return isAtomic(call) ? { ...access, ordering: 'unordered' } : access;
  });
  // An atomic access that is not aligned would become a call again.
  if (isAtomic(call) && accesses.some(({ align }) => align < size)) return false;
  return cx.erase(call, why`${call} writes ${size} bytes, which one store can do`, (b) => {
    const type = integerType(8 * Number(size));
    const value =
      source.kind === 'int'
        ? constantInt(type, (allOnes(type.width) / 0xffn) * source.value)
        : b.add(createLoad(type, source, accesses[1]));
    const store = b.add(createStore(value, target, accesses[0]));
    copyMetadata(store, call, 'DIAssignID');
    if (!copies(call)) widenAssignments(call, value);
    if (isInstruction(value)) for (const access of [value, store]) describePart(call, access, 0);
  });
}

function isFromConstant(call: CallLike): boolean {
  const source = stripPointerCasts(call.operand(1));
  return source.kind === 'variable' && source.properties.isConstant;
}

export const BLOCK_OPERATIONS = combine(
  // prettier-ignore
  [
    'memcpy', 'memcpy.inline', 'memcpy.element.unordered.atomic', 'memmove',
    'memmove.element.unordered.atomic', 'memset', 'memset.inline', 'memset.element.unordered.atomic',
  ],
  (call, cx) => {
    const [target, source, length, last] = call.args;
    if (isNullValue(length)) return cx.erase(call, why`${call} has a length of 0`);
    if (isAtomic(call) && length.kind === 'int') {
      if (length.signed < 0n || length.value % (integerValue(last) ?? 1n) !== 0n) {
        return cx.erase(
          call,
          why`${call} has no whole number of elements, so it never runs`,
          markUnreachable,
        );
      }
    }
    if (isVolatile(call)) return false;
    const idleness = whyIdle(call, cx);
    if (idleness) return cx.erase(call, why`${call} does nothing: ${idleness}`);
    if (raiseAlignment(call, 0, cx) || (copies(call) && raiseAlignment(call, 1, cx))) return true;
    if (toPlainAccess(call, cx)) return true;
    const isNull = (pointer: Value): boolean =>
      pointer.kind === 'zero' && pointsFromNull(pointer, cx.fn);
    if (isNull(target) || isNull(source)) {
      return cx.erase(call, why`${call} is given null, so its length must be 0`, (b) => {
        assume(b, b.compare('eq', length, nullValue(length.type)));
      });
    }
    if (!call.intrinsic?.startsWith('llvm.memmove') || !isFromConstant(call)) return false;
    return cx.change(call, why`The source of ${call} is constant, so the two cannot overlap`, () =>
      redeclare(call, isAtomic(call) ? 'llvm.memcpy.element.unordered.atomic' : 'llvm.memcpy'),
    );
  },
);
