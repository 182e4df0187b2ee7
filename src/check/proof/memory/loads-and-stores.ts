/** The instructions that access memory. Volatile ones are events too. */
import { Flag } from '../../../core/ir/flags';
import type { Instruction, Load, Store } from '../../../core/ir/instruction';
import { Access, accessTo } from '../../../core/ir/memory-effects';
import type { Type } from '../../../core/ir/types';
import { mayNotReturn } from '../execution/endings';
import type { Execution } from '../execution/execution';
import { Capture } from '../execution/promises';
import { concat } from '../terms/bits';
import { settle } from '../terms/choices';
import { differ } from '../terms/compare';
import { and, not, or } from '../terms/logic';
import { plus } from '../terms/sums';
import { constant, TRUE, unknown, type Term } from '../terms/term';
import { separateLanes, type Lane, type Lanes } from '../values/lanes';
import { checkAccess, readBytes, targetsOf, writeBytes } from './access';
import { usePointer } from './addresses';
import { hasPoison, sliceBytes, type Bytes } from './bytes';
import { capture, inspect } from './escapes';
import { lookUp, read } from './history';
import type { Pointer } from './memory';
import { requirePermission } from './permissions';
import { isLocal } from './regions';
import { isInvariant, tagsOf } from './tags';
import { piecesOfValue, sizeOf, valueOfBytes } from './values';

function offsetBy(pointer: Pointer, offset: number): Pointer {
  return { ...pointer, address: plus(pointer.address, offset) };
}

export function alignmentAt(align: number, offset: number): number {
  return offset === 0 ? align : Math.min(align, offset & -offset);
}

export function loadValue(cx: Execution, pointer: Pointer, type: Type, align: number): Lanes {
  return valueOfBytes(cx, type, `${pointer.address.id}`, (offset, size) => {
    return readBytes(cx, offsetBy(pointer, offset), size, alignmentAt(align, offset));
  });
}

export function storeValue(
  cx: Execution,
  pointer: Pointer,
  lanes: Lanes,
  type: Type,
  align: number,
): void {
  const pieces = piecesOfValue(cx, lanes.length > 1 ? separateLanes(lanes) : lanes, type);
  const bytes: Bytes = {
    bits: concat(pieces.map(({ bits }) => bits).toReversed()),
    poison: pieces.flatMap(({ poison }) => poison),
    provenance: pieces.flatMap(({ provenance }) => provenance),
  };
  if (lanes.length === 1) cx.memory.stored.set(pointer.address, lanes[0].bits);
  const total = bytes.poison.length;
  const size = constant(total, pointer.address.width);
  const contentAt = (offset: Term, span: { size: number }): Bytes =>
    lookUp(offset, span.size, total, (start) => sliceBytes(bytes, start, span.size));
  const pointers = lanes.flatMap(({ provenance }) =>
    provenance ? cx.memory.origins.within(provenance) : [],
  );
  writeBytes(cx, pointer, { size, align, contentAt }, pointers);
}

/** Proofs are about one thread, in which an unordered access is a plain one. */
function noteOrdering(cx: Execution, inst: Load | Store, pointer: Pointer, size: number): void {
  const { ordering } = inst.details;
  cx.memory.noteOrdering(pointer, constant(size, pointer.address.width), ordering !== undefined);
}

export function encodeLoad(cx: Execution, load: Load, [given]: Lanes): Lanes {
  const { type, details } = load;
  const size = sizeOf(cx, type);
  if (size === 0) return [];
  const pointer = usePointer(cx, given, load.pointer.type);
  noteOrdering(cx, load, pointer, size);
  if (load.has(Flag.volatile)) {
    const stored = loadValue(cx, pointer, type, 1);
    const number = volatileAccess(cx, load, [given], [pointer], Access.read, stored);
    return cx.input(`volatile ${cx.setting.keys.ofType(type)}`, type, [number]);
  }
  checkAccess(
    cx,
    pointer,
    constant(size, pointer.address.width),
    details.align,
    false,
    tagsOf(cx, load),
  );
  if (isInvariant(load)) requireUnchanged(cx, pointer, size);
  return loadValue(cx, pointer, type, details.align);
}

/** What an invariant load reads from an object that was there at the start is what was there then. */
function requireUnchanged(cx: Execution, pointer: Pointer, size: number): void {
  cx.suspect(`${size} bytes at ${pointer.address.id} never change`);
  const { address, space } = pointer;
  const isOld = targetsOf(cx, pointer).every(({ origin: { region, foreign } }) => {
    return region.kind === 'global' || foreign?.isInput;
  });
  if (!isOld) return;
  const [now, then] = [
    readBytes(cx, pointer, size, 1),
    read(cx.memory.initial, { address, size, align: 1, space }),
  ];
  const [a, b] = settle([now.bits, then.bits]);
  const wasPoison = hasPoison(then);
  cx.undefinedIf(and(not(wasPoison), or(hasPoison(now), differ(a, b))));
}

export function encodeStore(cx: Execution, store: Store, value: Lanes, [given]: Lanes): void {
  const { type } = store.value;
  const size = sizeOf(cx, type);
  if (size === 0) return;
  const pointer = usePointer(cx, given, store.pointer.type);
  noteOrdering(cx, store, pointer, size);
  if (store.has(Flag.volatile)) {
    volatileAccess(cx, store, [given], [pointer], Access.write, value);
    return storeValue(cx, pointer, value, type, 1);
  }
  const { align } = store.details;
  checkAccess(cx, pointer, constant(size, pointer.address.width), align, true, tagsOf(cx, store));
  storeValue(cx, pointer, value, type, align);
}

/**
 * A volatile access may be to an address that is no memory, so its bounds are not checked. It may
 * change what the module cannot reach, and the program need not go on after a volatile store.
 */
export function volatileAccess(
  cx: Execution,
  inst: Instruction,
  lanes: readonly Lane[],
  pointers: readonly Pointer[],
  access: number,
  values: Lanes,
): Term {
  const { keys } = cx.setting;
  const types = [inst.type, ...inst.operands.map(({ type }) => type)].map((type) =>
    keys.ofType(type),
  );
  const kind = inst.opcode === 'call' ? inst.intrinsic : inst.opcode;
  for (const pointer of pointers) {
    inspect(cx, pointer.provenance, Capture.address, true);
    for (const { origin, when } of targetsOf(cx, pointer)) {
      capture(cx, origin, () => true, when);
      requirePermission(cx, origin, access, when);
      if (origin.loans.some(({ tracksWrites }) => tracksWrites))
        cx.suspect('is volatile through a parameter', when);
      if (isLocal(origin.region))
        cx.suspect(
          `is volatile on ${origin.region.id}`,
          not(cx.state.contentsOf(origin.region)?.isAlive ?? TRUE),
        );
    }
    const claims = `${inst.details.align} ${keys.ofMetadata(inst.attachments.map(({ node }) => node))}`;
    if (inst.attachments.length > 0 || (inst.details.align ?? 1) > 1)
      cx.suspect(`volatile ${claims}`);
  }
  for (const { name, promises } of cx.frames) {
    if (promises.has('nosync')) cx.suspect(`${name} synchronizes`);
    if (accessTo(promises.effects, 'inaccessiblemem') !== Access.readwrite)
      cx.suspect(`${name} is volatile`);
  }
  const operands = [...lanes.map((lane) => cx.wellDefined(lane)), ...values];
  const number = cx.record({
    identity: `volatile ${kind} ${types.join()} ${inst.details.ordering}`,
    instruction: inst,
    operands,
  });
  if (access & Access.write) mayNotReturn(cx, unknown('call stops', 0, [number]), false);
  return number;
}
