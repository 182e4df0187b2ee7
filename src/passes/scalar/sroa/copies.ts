/**
 * An integer that is loaded only to be stored again is a small `memcpy`. Where it covers several
 * partitions it is copied in parts, which saves putting it together and taking it apart again.
 */
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { erase } from '../../../core/ir/edit';
import { isSimpleAccess } from '../../../core/ir/effects';
import { is } from '../../../core/ir/instruction';
import type { Alloca, Instruction, Load, Store } from '../../../core/ir/instruction';
import { integerType, scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { alignmentAt } from '../../../core/numeric/integer';
import { describePart } from '../../../core/transform/access-metadata';
import { why } from '../../reason';
import { BitBuilder } from './bits';
import { partitionsOf } from './partitions';
import { isSameSpan, lengthOf } from './sizes';
import type { Slice } from './slices';
import type { State } from './state';

/** Gives the loads and stores that it made. */
export function splitCopies(
  alloca: Alloca,
  slices: readonly Slice[],
  state: State,
): Set<Instruction> {
  const made = new Set<Instruction>();
  if (slices.every((slice) => isSameSpan(slice, slices[0]))) return made;
  // For each load or store, the offsets within it at which a partition starts.
  const cuts = new Map<Value, number[]>();
  const loads = new Set<Load>();
  const overhanging = new Set<Value>();
  for (const partition of partitionsOf(slices)) {
    for (const slice of partition.slices) {
      const { user } = slice;
      const load = is(user, 'store') ? user.value : user;
      if (!is(load, 'load')) continue;
      cuts.set(user, [0]);
      if (slice.end > partition.end) loads.add(load);
      if (lengthOf(slice) * 8 !== scalarWidth(load.type)) overhanging.add(load);
    }
    for (const { user, begin } of partition.tails) cuts.get(user)?.push(partition.begin - begin);
  }

  for (const load of loads) {
    const isCopy = (user: Value): user is Store => is(user, 'store') && isSimpleAccess(user);
    const isOurs = cuts.has(load);
    if (!isSimpleAccess(load) || overhanging.has(load)) continue;
    if (isOurs && !load.users.every(isCopy)) continue;
    const stores = load.users.filter(isCopy).filter((store) => isOurs || cuts.has(store));
    const wanted = [load, ...stores].map((access) => cuts.get(access)).filter((list) => !!list);
    if (wanted.length === 0 || wanted.some((list) => list.join() !== wanted[0].join())) continue;
    state.cx.rewrite(
      why`${load} only copies several parts of ${alloca}: each is now copied alone`,
      () => copyInParts(load, stores, wanted[0], made, state),
    );
    for (const access of [load, ...stores]) if (!cuts.has(access)) state.revisit(access.pointer);
  }
  return made;
}

function copyInParts(
  load: Load,
  stores: readonly Store[],
  offsets: readonly number[],
  made: Set<Instruction>,
  state: State,
): void {
  const addPart = <I extends Load | Store>(
    whole: Load | Store,
    offset: number,
    create: (pointer: Value, align: number) => I,
  ): I => {
    const builder = new BitBuilder(whole);
    const { pointer, details } = whole;
    const address = builder.pointerInto(pointer, offset, pointer.type, `${pointer.name}.`);
    const part = builder.add(create(address, alignmentAt(details.align, offset)), whole.name);
    describePart(whole, part, offset);
    made.add(part);
    return part;
  };
  const size = scalarWidth(load.type) / 8;
  offsets.forEach((offset, index) => {
    const type = integerType(8 * ((offsets.at(index + 1) ?? size) - offset));
    const value = addPart(load, offset, (at, align) => createLoad(type, at, plainAccess(align)));
    for (const store of stores) {
      addPart(store, offset, (at, align) => createStore(value, at, plainAccess(align)));
    }
  });
  for (const store of stores) erase(store);
  state.discardIfUnused(load);
  state.sweep();
}
