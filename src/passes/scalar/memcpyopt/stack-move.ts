/**
 * A move from one stack slot to another, as Rust makes for `let b = a`. If the target is unused
 * before the copy, and afterwards neither is written while the other is read, one slot does for both.
 *
 *   %a = alloca [64 x i8]
 *   %b = alloca [64 x i8]                %a = alloca [64 x i8]
 *   call void @make(ptr %a)       =>     call void @make(ptr %a)
 *   memcpy(%b, %a, 64)                   call void @use(ptr %a)
 *   call void @use(ptr %b)
 */
import { allocaSize } from '../../../core/analysis/alias/location';
import { returnsPointerIntoArgument } from '../../../core/analysis/alias/objects';
import { Captured, capturesByArgument, findCaptures } from '../../../core/analysis/captures';
import { dominatorTree } from '../../../core/analysis/dominators';
import { postDominatorTree } from '../../../core/analysis/post-dominators';
import { mayReach } from '../../../core/analysis/reachability';
import { comesBefore } from '../../../core/ir/block';
import { integerValue } from '../../../core/ir/constants';
import { erase, move, setAttachments, setMetadata } from '../../../core/ir/edit';
import { mayTouchMemory } from '../../../core/ir/effects';
import { is, isCallLike, type Alloca, type Instruction } from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { isStaticAlloca } from '../../../core/ir/memory-operations';
import { isInstruction } from '../../../core/ir/values';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import { realign } from '../../../core/transform/alignment';
import { isLifetimeMarker, replaceAndErase } from '../../../core/transform/dead-code';
import { why, type Reason } from '../../reason';
import { accessWords } from '../../shared/access-words';
import { copyWords, eraseCopy, type Copy } from './copy';
import type { State } from './state';

/** The users of a slot, and of the pointers computed from it. */
function usersOfSlot(slot: Alloca): Instruction[] {
  const users = new Set<Instruction>([slot]);
  for (const pointer of users) {
    if (pointer !== slot && !passesPointerOn(pointer)) continue;
    for (const user of pointer.users.filter(isInstruction)) users.add(user);
  }
  return [...users].slice(1);
}

function passesPointerOn(inst: Instruction): boolean {
  if (!isCallLike(inst)) return inst.type.kind === 'pointer' && !mayTouchMemory(inst);
  return (
    returnsPointerIntoArgument(inst) ||
    inst.args.some(
      ({ type }, at) =>
        type.kind === 'pointer' && inst.type === type && capturesByArgument(inst, at)[1] !== 0,
    )
  );
}

function isAccess(inst: Instruction): boolean {
  return mayTouchMemory(inst) && !isLifetimeMarker(inst);
}

function isCopiedWhole(slot: Alloca, { size, reader }: Copy): boolean {
  if (size !== undefined) return allocaSize(slot) === size;
  return slot.details.elementType === reader.type && integerValue(slot.operand(0)) === 1n;
}

export function mergeSlots(copy: Copy, state: State): boolean {
  const { source, target } = copy;
  if (
    !is(source, 'alloca') ||
    !is(target, 'alloca') ||
    source === target ||
    source.type !== target.type
  )
    return false;
  const slots = [source, target];
  if (!slots.every((slot) => isStaticAlloca(slot) && isCopiedWhole(slot, copy))) return false;
  const obstacle = captureAmong([target, source]) ?? conflictOf(copy, source, target, state);
  if (obstacle)
    return state.miss(
      copy.writer,
      why`${source} and ${target} cannot share one slot, to save the copy: ${obstacle}`,
    );

  return state.change(
    why`${target} takes over from ${source} at ${copyWords(copy)}, so they share one slot and nothing is copied`,
    () => {
      const users = slots.flatMap(usersOfSlot);
      if (!users.every((user) => dominatorTree(state.fn).isAvailableAt(source, user)))
        move(source, { above: source.block.firstNonPhi });
      realign(source, Math.max(source.details.align, target.details.align));
      replaceAndErase(target, source);
      setAttachments(
        source,
        source.attachments.filter(({ kind }) => kind === 'DIAssignID'),
      );
      for (const user of new Set(users)) {
        if (isLifetimeMarker(user)) erase(user);
        // Accesses that were apart may now overlap.
        else if (isAccess(user))
          for (const kind of [...ALIAS_METADATA, 'tbaa.struct']) setMetadata(user, kind, undefined);
      }
      eraseCopy(copy);
    },
  );
}

function captureAmong(slots: readonly Alloca[]): Reason | undefined {
  let compared = 0;
  for (const slot of slots) {
    const captures = findCaptures(slot);
    if (!captures) return why`${slot} has too many uses to follow`;
    const escape = captures.find(({ components }) => components & Captured.provenance);
    if (escape) return why`${accessWords(escape.inst)} may keep a pointer to ${slot}`;
    if (captures.some(({ components }) => components === Captured.address)) compared++;
  }
  return compared > 1 ? why`the program may notice that their addresses are equal` : undefined;
}

function conflictOf(
  { reader, writer, read: { size } }: Copy,
  source: Alloca,
  target: Alloca,
  { aliases, fn }: State,
): Reason | undefined {
  let toTarget: number = Access.none;
  for (const user of usersOfSlot(target).filter((inst) => isAccess(inst) && inst !== writer)) {
    const access = aliases.access(user, { pointer: target, size });
    if (access !== Access.none && mayReach(user, writer))
      return why`${accessWords(user)} may use ${target} before it`;
    toTarget |= access;
  }
  const conflicts =
    (toTarget & Access.write ? Access.read : 0) | (toTarget & Access.read ? Access.write : 0);
  const tree = postDominatorTree(fn);
  const isBefore = (inst: Instruction): boolean =>
    inst.block === reader.block
      ? comesBefore(inst, reader)
      : tree.dominates(reader.block, inst.block);
  const rival = usersOfSlot(source).find(
    (user) =>
      isAccess(user) &&
      user !== reader &&
      user !== writer &&
      !isBefore(user) &&
      aliases.access(user, { pointer: source, size }) & conflicts,
  );
  return rival && why`${accessWords(rival)} may use ${source} while ${target} holds something else`;
}
