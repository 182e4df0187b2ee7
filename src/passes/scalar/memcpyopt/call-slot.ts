/**
 * The call slot optimization, which C++ knows as return value optimization: a call that fills a
 * temporary, only for that to be copied, fills the target itself.
 *
 *   call void @make(ptr %tmp)
 *   memcpy(%x, %tmp, 64)          =>     call void @make(ptr %x)
 *
 * The target is now written earlier, and by a callee, so nobody may be able to tell.
 */
import { allocaSize, wholeObject } from '../../../core/analysis/alias/location';
import { isLocalObject, underlyingObject } from '../../../core/analysis/alias/objects';
import { capturesByArgument, findCaptures } from '../../../core/analysis/captures';
import { dominatorTree } from '../../../core/analysis/dominators';
import { isDereferenceable } from '../../../core/analysis/pointers';
import { mayReach } from '../../../core/analysis/reachability';
import { basePointer } from '../../../core/ir/base-pointer';
import { move, setUse } from '../../../core/ir/edit';
import {
  intrinsicOf,
  is,
  type Alloca,
  type CallLike,
  type Instruction,
} from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { isMemoryIntrinsic } from '../../../core/ir/memory-operations';
import { arrayType, I8 } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { realign } from '../../../core/transform/alignment';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { why, type Reason } from '../../reason';
import { accessWords } from '../../shared/access-words';
import { copyWords, eraseCopy, mergeAliasTags, type Copy } from './copy';
import { findBetween, type State } from './state';

export function writeInPlace(call: CallLike, copy: Copy, state: State): boolean {
  const { source: slot, target, size, writer } = copy;
  if (
    !is(slot, 'alloca') ||
    size === undefined ||
    call.opcode !== 'call' ||
    call.block !== writer.block
  )
    return false;
  const uses = call.operandUses
    .slice(0, call.argumentCount)
    .filter(({ value }) => basePointer(value) === slot);
  if (isLifetimeMarker(call) || uses.length === 0 || size < (allocaSize(slot) ?? Infinity))
    return false;
  if (slot.type !== target.type || uses.some(({ value }) => value.type !== slot.type)) return false;

  // The target's lifetime, and its address, may have to start earlier.
  const start = findBetween(
    call,
    writer,
    (inst) => intrinsicOf(inst) === 'llvm.lifetime.start' && state.touches(inst, copy.written),
  );
  const isCaptured = uses.some(({ index }) => capturesByArgument(call, index).some(Boolean));
  const obstacle =
    otherUseOfSlot(call, copy) ??
    obstacleToEarlyWrite(call, copy, start, state) ??
    obstacleInTarget(call, copy, slot, state) ??
    (isCaptured ? obstacleAfterCapture(call, copy, slot, state) : undefined);
  if (obstacle) {
    // Between two copies, there is forwarding still to try.
    return (
      !isMemoryIntrinsic(call) &&
      state.miss(
        writer,
        why`${call} cannot write straight to ${target}, in place of ${slot}: ${obstacle}`,
      )
    );
  }
  return state.change(
    why`${call} now writes straight to ${target}, which saves ${copyWords(copy)}`,
    () => {
      if (isInstruction(target) && !dominatorTree(state.fn).isAvailableAt(target, call))
        move(target, call);
      if (start) move(start, call);
      if (is(target, 'alloca') && (copy.targetAlign ?? 1) < slot.details.align)
        realign(target, Math.max(slot.details.align, target.details.align));
      for (const use of uses) setUse(use, target);
      for (const inst of new Set([copy.reader, writer])) mergeAliasTags(call, inst);
      eraseCopy(copy);
    },
  );
}

/** With no other use, the slot is undefined before the call and is not needed after the copy. */
function otherUseOfSlot(call: CallLike, { source, reader }: Copy): Reason | undefined {
  const names = new Set([source]);
  for (const name of names) {
    for (let use = name.firstUse; use; use = use.next) {
      const { user } = use;
      if (is(user, 'addrspacecast')) names.add(user);
      else if (user !== call && user !== reader && !isLifetimeMarker(user))
        return why`${user} uses ${source} too`;
    }
  }
  return undefined;
}

function obstacleToEarlyWrite(
  call: CallLike,
  { writer, written, target }: Copy,
  start: Instruction | undefined,
  state: State,
): Reason | undefined {
  const user = findBetween(call, writer, (inst) => inst !== start && state.touches(inst, written));
  if (user) return why`${accessWords(user)} may use ${target} before the copy`;
  const thrower = state.exposureBetween(call, writer, target);
  if (thrower)
    return why`${accessWords(thrower)} may throw, and the caller could then see ${target} changed`;
  const tree = dominatorTree(state.fn);
  const isMovable =
    is(target, 'getelementptr') && target.indices.every((index) => index.kind === 'int');
  const needed = [isMovable ? target.pointer : target, ...(start ? [start.operand(0)] : [])];
  return needed.every((value) => tree.isAvailableAt(value, call))
    ? undefined
    : why`${target} is computed only after the call`;
}

function isWritable(object: Value): boolean {
  if (object.kind !== 'argument') return isLocalObject(object);
  return (
    object.attributes.has('byval') ||
    (object.attributes.has('writable') && object.attributes.has('noalias'))
  );
}

function obstacleInTarget(
  call: CallLike,
  { target, targetAlign = 1, size = 0n }: Copy,
  slot: Alloca,
  state: State,
): Reason | undefined {
  const object = underlyingObject(target);
  // The copy might never have been reached, so it does not prove that the write is harmless.
  if (!isWritable(object) || !isDereferenceable(state.layout, target, arrayType(I8, size), 1)) {
    return why`${target} is not known to be writable memory that only this function can reach`;
  }
  if (targetAlign < slot.details.align && !is(target, 'alloca'))
    return why`${target} may be less aligned`;
  const location = { pointer: target, size: allocaSize(slot) ?? size };
  return state.aliases.access(call, location) === Access.none
    ? undefined
    : why`the callee may use ${target} itself`;
}

/** A callee that keeps the slot's address must not be able to compare it, and nothing may use it. */
function obstacleAfterCapture(
  call: CallLike,
  { target, reader }: Copy,
  slot: Alloca,
  { aliases }: State,
): Reason | undefined {
  const object = underlyingObject(target);
  const captures =
    object.kind === 'argument' || isInstruction(object) ? findCaptures(object) : undefined;
  if (!captures || captures.some(({ inst }) => inst === call || mayReach(inst, call))) {
    return why`the callee may keep the address of ${slot}, and may know that of ${target} too`;
  }
  for (let inst = call.next; inst && inst.opcode !== 'ret'; inst = inst.next) {
    if (intrinsicOf(inst) === 'llvm.lifetime.end' && inst.operand(0) === slot) break;
    if (
      inst.isTerminator ||
      (inst !== reader && aliases.access(inst, wholeObject(slot)) !== Access.none)
    ) {
      return why`the callee may keep the address of ${slot}, for later code to use`;
    }
  }
  return undefined;
}
