/**
 * Memory has no types, so an access may use whichever suits its value. A cast next to it goes
 * away, and an aggregate is loaded or stored member by member.
 *
 *   %i = load i32, ptr %p
 *   %f = bitcast i32 %i to float     =>     %f = load float, ptr %p
 */
import type { Builder } from '../../../core/ir/builder';
import { integerValue, isUndefOrPoison, poison } from '../../../core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { erase, setName } from '../../../core/ir/edit';
import { isSimpleAccess, isUnorderedAccess } from '../../../core/ir/effects';
import { INBOUNDS } from '../../../core/ir/flags';
import { is, type AccessDetails, type Load, type Store } from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import {
  allocationSize,
  indexType,
  isScalable,
  storeSize,
  structLayout,
} from '../../../core/ir/type-layout';
import {
  containedTypes,
  I8,
  isAggregate,
  memberCount,
  memberType,
  scalarType,
  type Type,
} from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import type { DataLayout } from '../../../core/target/data-layout';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import { byteCount } from '../../../core/transform/address-offset';
import { isSwiftError } from '../../../core/transform/fixed-operands';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { holdsPointers } from '../../../core/transform/reinterpret';
import { why } from '../../reason';
import { insertedMembers } from '../aggregates/insert';
import { combine, type Combines } from '../combine';

/** What holds of an access whatever its type. */
// prettier-ignore
const OF_ANY_TYPE = [
  ...ALIAS_METADATA, 'prof', 'fpmath', 'tbaa.struct', 'invariant.load', 'nontemporal', 'noundef',
  'llvm.mem.parallel_loop_access', 'llvm.access.group', 'noalias.addrspace', 'DIAssignID',
];

function mayTakeType(access: Load | Store, type: Type): boolean {
  if (!isUnorderedAccess(access) || isSwiftError(access.pointer)) return false;
  if (type.kind === 'x86_amx') return false;
  return !access.details.ordering || ['integer', 'pointer', 'float'].includes(type.kind);
}

function loadAs(builder: Builder, load: Load, type: Type, name: string): Load {
  const made = builder.add(createLoad(type, load.pointer, load.details, load.flags), name);
  copyMetadata(made, load, ...OF_ANY_TYPE);
  return made;
}

function storeInstead(builder: Builder, store: Store, value: Value): void {
  const made = builder.add(createStore(value, store.pointer, store.details, store.flags));
  copyMetadata(made, store, ...OF_ANY_TYPE);
}

/** The vector whose lanes, in order, a chain of `insertvalue` puts into an aggregate of its layout. */
function unpackedVector(aggregate: Value, layout: DataLayout): Value | undefined {
  let vector: Value | undefined;
  let link = aggregate;
  for (; is(link, 'insertvalue'); link = link.operand(0)) {
    const lane = link.operand(1);
    if (!is(lane, 'extractelement') || lane.operand(0) !== (vector ??= lane.operand(0))) {
      return undefined;
    }
    if (integerValue(lane.operand(1)) !== BigInt(link.details.positions[0])) return undefined;
  }
  const { type } = aggregate;
  if (!vector || !isUndefOrPoison(link) || isScalable(vector.type)) return undefined;
  const element = scalarType(vector.type);
  const isSameLayout =
    storeSize(layout, type) === storeSize(layout, vector.type) &&
    memberCount(type) === memberCount(vector.type) &&
    containedTypes(type).every((member) => member === element);
  // A lane of poison must not take the place of a member that is only undef.
  const isFilled = link.kind === 'poison' || insertedMembers(aggregate) !== undefined;
  return isSameLayout && isFilled ? vector : undefined;
}

export const ACCESS_TYPES: Combines = [
  combine(['load'], (load, cx) => {
    const cast = load.hasOneUse ? load.firstUse?.user : undefined;
    if (!is(cast, 'bitcast') || !mayTakeType(load, cast.type)) return false;
    if (holdsPointers(load.type) !== holdsPointers(cast.type)) return false;
    return cx.erase(load, why`${load} is used only as ${cast}, so it loads that type`, (b) => {
      const made = loadAs(b, load, cast.type, load.name);
      cx.replaceUses(cast, made);
      erase(cast);
    });
  }),
  combine(['store'], (store, cx) => {
    const { value } = store;
    const source = is(value, 'bitcast') ? value.value : unpackedVector(value, cx.layout);
    if (!source || !mayTakeType(store, source.type)) return false;
    return cx.erase(store, why`${value} has the bytes of ${source}, so that is stored`, (b) =>
      storeInstead(b, store, source),
    );
  }),
];

const MAX_UNPACKED_ELEMENTS = 1024;

/** Where each member lies. Padding is lost in the parts, so a struct that has any stays whole. */
function memberOffsets(type: Type, layout: DataLayout): bigint[] | undefined {
  if (!isAggregate(type)) return undefined;
  const length = memberCount(type);
  if (length === 1) return [0n];
  if (type.kind === 'array') {
    if (length > MAX_UNPACKED_ELEMENTS || isScalable(type)) return undefined;
    const size = allocationSize(layout, type.element);
    return Array.from({ length }, (_, index) => BigInt(index) * size);
  }
  const { offsets, size } = structLayout(layout, type);
  const filled = type.fields.reduce((sum, field) => sum + allocationSize(layout, field), 0n);
  return filled === size ? [...offsets] : undefined;
}

function memberAddress(
  builder: Builder,
  access: Load | Store,
  offset: bigint,
  name: string,
): Value {
  const { pointer, fn } = access;
  const type = indexType(fn.module.layout, pointer.type);
  const bytes = byteCount(builder, offset, isScalable(accessedType(access)), type);
  return builder.address(I8, pointer, [bytes], name, INBOUNDS);
}

function accessAt({ details: { align } }: Load | Store, offset: bigint): AccessDetails {
  return plainAccess(offset === 0n ? align : Math.min(align, Number(offset & -offset)));
}

export const UNPACK_AGGREGATES: Combines = [
  combine(['load'], (load, cx) => {
    const { type, name } = load;
    const offsets = memberOffsets(type, cx.layout);
    if (!offsets || !isSimpleAccess(load)) return false;
    return cx.replace(load, why`Split ${load} into a load of each member`, (b) => {
      const loadMember = (offset: bigint, index: number): Load => {
        const member = present(memberType(type, index), 'a member');
        if (offsets.length === 1) return loadAs(b, load, member, `${name}.unpack`);
        const address = memberAddress(b, load, offset, `${name}.elt`);
        const part = b.add(createLoad(member, address, accessAt(load, offset)), `${name}.unpack`);
        copyMetadata(part, load, ...ALIAS_METADATA, 'tbaa.struct');
        if (type.kind === 'struct') copyMetadata(part, load, 'invariant.load');
        return part;
      };
      const whole = offsets.reduce<Value>(
        (partial, offset, index) => b.insertValue(partial, loadMember(offset, index), [index]),
        poison(type),
      );
      if (isInstruction(whole)) setName(whole, name);
      return whole;
    });
  }),
  combine(['store'], (store, cx) => {
    const { value, pointer } = store;
    const offsets = memberOffsets(value.type, cx.layout);
    if (!offsets || !isSimpleAccess(store)) return false;
    return cx.erase(store, why`Split ${store} into a store of each member`, (b) => {
      if (offsets.length === 1) return storeInstead(b, store, b.extractValue(value, [0]));
      for (const [index, offset] of offsets.entries()) {
        const address = memberAddress(b, store, offset, `${pointer.name}.repack`);
        const member = b.extractValue(value, [index], `${value.name}.elt`);
        const part = b.add(createStore(member, address, accessAt(store, offset)));
        copyMetadata(part, store, ...ALIAS_METADATA, 'tbaa.struct');
      }
      return undefined;
    });
  }),
];
