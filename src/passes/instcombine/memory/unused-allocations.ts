/**
 * An allocation can go, with all that uses it, if it is only written or only read. Nobody could
 * tell that it was never made, so a comparison with null may also take it to have succeeded.
 *
 *   %p = call ptr @malloc(i64 4)
 *   store i32 1, ptr %p
 *   call void @free(ptr %p)          =>     (nothing)
 */
import { callsIntrinsic, intrinsicSet } from '../../../core/facts/intrinsics';
import { calledLibraryFunction } from '../../../core/facts/library';
import { allocatorOf } from '../../../core/facts/library/allocators';
import { Builder } from '../../../core/ir/builder';
import {
  constantInt,
  integerOfType,
  integerValue,
  isNullValue,
  nullValue,
  poison,
  undef,
} from '../../../core/ir/constants';
import { plainCall } from '../../../core/ir/create';
import { eraseDebugRecord, setAttachments } from '../../../core/ir/edit';
import { alwaysContinues, isUnorderedAccess, onlyWrittenPointer } from '../../../core/ir/effects';
import {
  is,
  isCallLike,
  type Alloca,
  type CallLike,
  type Instruction,
} from '../../../core/ir/instruction';
import { isMemoryIntrinsic, isVolatile } from '../../../core/ir/memory-operations';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { I8 } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import type { Value } from '../../../core/ir/values';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { present } from '../../../core/support/invariant';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { callWith } from '../../../core/transform/calls';
import { eraseKeepingDebugInfo } from '../../../core/transform/dead-code';
import { describeValueAt } from '../../../core/transform/debug-info';
import { alignmentOfArgument, callMemset } from '../../../core/transform/memory-calls';
import { lowerObjectSize } from '../../../core/transform/object-size';
import { why } from '../../reason';
import { readsSlot, recordsAbout } from '../../shared/promotion/variables';
import { combine } from '../combine';
import type { Combiner } from '../combiner';

/** What a use does to the object. `derives` gives another pointer into it. */
type Role = 'derives' | 'reads' | 'writes' | 'nothing';

function isSurelyOther(other: Value, object: Instruction): boolean {
  if (isNullValue(other)) return true;
  // The object has not escaped, so no global can hold its address.
  if (is(other, 'load')) return other.pointer.kind === 'variable';
  return other !== object && isCallLike(other) && allocatorOf(other)?.action === 'alloc';
}

/** `aligned_alloc` must give null for an alignment that does not suit the size. */
function maySucceed(object: Instruction): boolean {
  if (!isCallLike(object) || calledLibraryFunction(object) !== 'aligned_alloc') return true;
  const [alignment, size] = object.args.map(integerValue);
  if (alignment === undefined || size === undefined) return false;
  return isPowerOfTwo(alignment) && size % alignment === 0n;
}

const HINTS = intrinsicSet('llvm.assume', 'llvm.invariant.*', 'llvm.lifetime.*', 'llvm.objectsize');

function roleInCall(
  call: CallLike,
  { value, index }: Use,
  family: string | undefined,
): Role | undefined {
  if (HINTS.has(call.intrinsic)) return 'nothing';
  if (callsIntrinsic(call, 'returnsItsPointer')) return 'derives';
  if (isMemoryIntrinsic(call)) {
    if (isVolatile(call)) return undefined;
    return call.operand(0) === value ? 'writes' : 'reads';
  }
  const allocator = family === undefined ? undefined : allocatorOf(call);
  if (allocator && allocator.family === family && allocator.pointer === index) {
    return allocator.action === 'free' ? 'nothing' : 'derives';
  }
  const isRemovable = !call.intrinsic && !call.hasUses && alwaysContinues(call);
  return isRemovable && onlyWrittenPointer(call) === value ? 'writes' : undefined;
}

function roleOf(use: Use, object: Instruction, family: string | undefined): Role | undefined {
  const { user, value, index } = use;
  if (user.kind !== 'instruction') return undefined;
  switch (user.opcode) {
    case 'getelementptr':
    case 'bitcast':
    case 'addrspacecast':
      return 'derives';
    case 'load':
      return isUnorderedAccess(user) ? 'reads' : undefined;
    case 'store':
      return user.pointer === value && !isVolatile(user) ? 'writes' : undefined;
    case 'icmp': {
      const isDecided = isSurelyOther(user.operand(1 - index), object) && maySucceed(object);
      return isDecided && isEqualityPredicate(user.details.predicate) ? 'nothing' : undefined;
    }
    case 'call':
      return roleInCall(user, use, family);
    default:
      return undefined;
  }
}

/** All that must go with the object, unless something could tell. */
function removableUsers(
  object: Instruction,
  family: string | undefined,
  isReadable: boolean,
): Map<Instruction, Role> | undefined {
  const users = new Map<Instruction, Role>();
  const pointers = [object];
  let access: Role | undefined = isReadable ? undefined : 'writes';
  for (let pointer = pointers.pop(); pointer; pointer = pointers.pop()) {
    for (let use = pointer.firstUse; use; use = use.next) {
      const role = roleOf(use, object, family);
      if (!role || use.user.kind !== 'instruction') return undefined;
      if ((role === 'reads' || role === 'writes') && role !== (access ??= role)) return undefined;
      if (role === 'derives' && !users.has(use.user)) pointers.push(use.user);
      users.set(use.user, role);
    }
  }
  return users;
}

function eraseUser(user: Instruction, role: Role, isZeroed: boolean, cx: Combiner): void {
  let result: Value = poison(user.type);
  if (user.opcode === 'icmp') result = integerOfType(user.type, user.details.predicate === 'ne');
  else if (user.opcode === 'load') result = isZeroed ? nullValue(user.type) : undef(user.type);
  else if (role === 'reads' && isZeroed && isCallLike(user)) {
    const [target, , length] = user.args;
    const fill = callMemset(
      new Builder(user),
      target,
      constantInt(I8, 0),
      length,
      alignmentOfArgument(user, 0),
    );
    setAttachments(fill, user.attachments);
  }
  if (user.hasUses) cx.replaceUses(user, result);
  eraseKeepingDebugInfo(user);
}

export function removeUnusedAllocation(object: Alloca | CallLike, cx: Combiner): boolean {
  const allocator = object.opcode === 'alloca' ? undefined : allocatorOf(object);
  const contents = object.opcode === 'alloca' ? 'uninitialized' : allocator?.contents;
  // A sanitizer is there to report the read of memory that was never written.
  const isWatched = ['sanitize_memory', 'sanitize_address'].some((name) =>
    cx.fn.attributes.fn.has(name),
  );
  const isReadable = contents === 'zeroed' || (contents === 'uninitialized' && !isWatched);
  const users = removableUsers(object, allocator?.family, isReadable);
  if (!users) return false;
  return cx.rewrite(why`Deleted ${object} and its uses: what it holds is never passed on`, () => {
    const records = object.opcode === 'alloca' ? recordsAbout(object) : [];
    for (const user of users.keys()) {
      if (is(user, 'call') && user.intrinsic === 'llvm.objectsize') {
        cx.replaceUses(user, present(lowerObjectSize(user, true)?.(new Builder(user)), 'a size'));
      }
      if (!is(user, 'store')) continue;
      for (const record of records) if (record.kind === 'declare') describeValueAt(record, user);
    }
    for (const record of records) {
      if (record.kind === 'declare' || readsSlot(record)) eraseDebugRecord(record);
    }
    for (const [user, role] of users) eraseUser(user, role, contents === 'zeroed', cx);
    if (object.opcode === 'invoke') keepEdges(object);
    eraseKeepingDebugInfo(object);
  });
}

/** The control flow must stay as it is, so an `invoke` of nothing takes its place. */
function keepEdges(invoke: CallLike): void {
  const callee = declareIntrinsic(invoke.fn.module, 'llvm.donothing');
  const details = { ...plainCall(callee.functionType), destinationCount: 2 };
  new Builder(invoke).add(callWith(invoke, { callee, args: [], bundles: [], details }));
}

export const UNUSED_ALLOCA = combine(['alloca'], removeUnusedAllocation);
