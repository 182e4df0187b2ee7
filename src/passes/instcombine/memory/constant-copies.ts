/**
 * A slot that is only filled from constant memory, and then read, can be that memory.
 *
 *   %a = alloca [4 x i32]
 *   call void @llvm.memcpy(ptr %a, ptr @table, i64 16, i1 false)
 *   %v = load i32, ptr %a                                  =>     %v = load i32, ptr @table
 */
import { allocaSize, wholeObject } from '../../../core/analysis/alias/location';
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import { isDereferenceable } from '../../../core/analysis/pointers';
import { basePointer } from '../../../core/ir/base-pointer';
import { Builder } from '../../../core/ir/builder';
import { isNullValue } from '../../../core/ir/constants';
import {
  addIncoming,
  dropOperands,
  erase,
  setAttachments,
  setGlobalProperties,
  setUse,
  takeName,
} from '../../../core/ir/edit';
import {
  argumentAttribute,
  isSimpleAccess,
  mayWriteMemory,
  onlyReadsThrough,
} from '../../../core/ir/effects';
import {
  is,
  isCallLike,
  newInstruction,
  NONE,
  type Alloca,
  type CallLike,
  type Instruction,
} from '../../../core/ir/instruction';
import { isMemoryCopy, isVolatile } from '../../../core/ir/memory-operations';
import { arrayType, I8 } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { redeclare } from '../../../core/transform/memory-calls';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { knownAlignment, realignableVariable } from '../../../core/transform/alignment';

const MAX_POINTERS_FOLLOWED = 300;

interface ReadOnlySlot {
  readonly copy: CallLike;
  readonly markers: readonly Instruction[];
  /** The slot, and every pointer that is computed from it. */
  readonly pointers: readonly Instruction[];
}

function onlyReads(call: CallLike, index: number): boolean {
  if (index === call.operandCount - 1) return true;
  if (index >= call.argumentCount || argumentAttribute(call, index, 'inalloca')) return false;
  if (argumentAttribute(call, index, 'byval')) return true;
  const isKept = argumentAttribute(call, index, 'captures')?.numbers?.some(Boolean) ?? true;
  return !isKept && (onlyReadsThrough(call, index) || !mayWriteMemory(call));
}

function readOnlySlot(slot: Alloca): ReadOnlySlot | undefined {
  const markers: Instruction[] = [];
  let copy: CallLike | undefined;
  /** Each with whether it is sure to be the start of the slot. */
  const pointers = new Map<Instruction, boolean>([[slot, true]]);
  for (const [pointer, isStart] of pointers) {
    if (pointers.size > MAX_POINTERS_FOLLOWED) return undefined;
    for (let use = pointer.firstUse; use; use = use.next) {
      const { user, index } = use;
      if (is(user, 'load') && isSimpleAccess(user)) continue;
      if (is(user, 'phi') || is(user, 'select')) pointers.set(user, false);
      else if (is(user, 'bitcast') || is(user, 'addrspacecast')) pointers.set(user, isStart);
      else if (is(user, 'getelementptr')) {
        pointers.set(user, isStart && user.indices.every(isNullValue));
      } else if (!isCallLike(user)) return undefined;
      else if (isLifetimeMarker(user)) markers.push(user);
      else if (isMemoryCopy(user) && index === 0 && isStart && !copy && !isVolatile(user))
        copy = user;
      else if (!onlyReads(user, index)) return undefined;
    }
  }
  return copy && { copy, markers, pointers: [...pointers.keys()] };
}

/** In another address space, each pointer from the slot must be made anew, and each user accept it. */
function canChangeSpace({ copy, pointers }: ReadOnlySlot, source: Value): boolean {
  const all = new Set<Value>(pointers);
  return pointers.every((pointer) => {
    if (is(pointer, 'addrspacecast')) return pointer.type === source.type;
    const inputs = is(pointer, 'phi')
      ? pointer.operands
      : is(pointer, 'select')
        ? pointer.operands.slice(1)
        : [];
    if (!inputs.every((input) => all.has(input)) || pointer.type.kind === 'vector') return false;
    if (pointer.type === source.type) return true;
    return pointer.users.every(
      (user) =>
        all.has(user) ||
        user === copy ||
        is(user, 'load') ||
        isLifetimeMarker(user) ||
        isMemoryCopy(user),
    );
  });
}

function changeSpace(pointers: readonly Instruction[], source: Value, cx: Combiner): void {
  const [slot, ...derived] = pointers.filter(({ type }) => type !== source.type);
  const made = new Map<Value, Value>([[slot, source]]);
  for (const old of derived) {
    const copy = newInstruction(
      old.opcode,
      source.type,
      old.opcode === 'phi' ? NONE : old.operands,
      old.flags,
      old.details,
    );
    if (is(old, 'phi') && is(copy, 'phi')) {
      for (const { value, block } of old.incoming) addIncoming(copy, value, block);
    }
    takeName(new Builder(old).add(copy), old);
    setAttachments(copy, old.attachments);
    made.set(old, copy);
  }
  for (const [old, fresh] of made) {
    for (const use of old.uses) {
      const { user } = use;
      if (made.has(user) || user.kind !== 'instruction') continue;
      setUse(use, fresh);
      if (isCallLike(user)) redeclare(user, user.intrinsic);
      if (!is(user, 'addrspacecast')) continue;
      cx.replaceUses(user, fresh);
      erase(user);
    }
  }
  for (const old of derived) dropOperands(old);
  for (const old of derived) erase(old);
}

export const COPY_OF_CONSTANT = combine(['alloca'], (slot, cx) => {
  const found = readOnlySlot(slot);
  if (!found) return false;
  const source = basePointer(found.copy.operand(1));
  const size = allocaSize(slot);
  // A pointer that is computed here may not be there yet where the slot is first used.
  if (!size || isInstruction(source) || !cx.aliases.isConstant(wholeObject(source))) return false;
  const { align } = slot.details;
  if (!isDereferenceable(cx.layout, stripPointerCasts(source), arrayType(I8, size), 1))
    return false;
  const needsAligning = knownAlignment(source, cx.query) < align;
  const variable = needsAligning ? realignableVariable(source) : undefined;
  if (needsAligning && !variable) return false;
  if (source.type !== slot.type && !canChangeSpace(found, source)) return false;
  return cx.erase(
    slot,
    why`${slot} is only a copy of the constant ${source}, which is read instead`,
    () => {
      if (variable) setGlobalProperties(variable, { align });
      for (const inst of [found.copy, ...found.markers]) erase(inst);
      if (source.type === slot.type) return source;
      return changeSpace(found.pointers, source, cx);
    },
  );
});
