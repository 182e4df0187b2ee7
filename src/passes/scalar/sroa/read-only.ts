/**
 * A slot that something reads in an unknown way has to stay, with all its stores. But as nothing
 * else writes it, its own loads can still take the stored values.
 */
import { poison, undef } from '../../../core/ir/constants';
import { isSimpleAccess } from '../../../core/ir/effects';
import { is, type Alloca, type Load, type Store } from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import type { Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { isLifetimeMarker, replaceAndErase } from '../../../core/transform/dead-code';
import { SSAUpdater } from '../../../core/transform/ssa-updater';
import { why } from '../../reason';
import { storesWithinBlocks } from '../../shared/promotion/shortcuts';
import { isSameSpan } from './sizes';
import type { Slice } from './slices';
import type { State } from './state';

export function forwardStores(alloca: Alloca, slices: readonly Slice[], { cx }: State): void {
  for (const group of overlappingGroups(slices.filter(({ user }) => !isLifetimeMarker(user)))) {
    const accesses = group
      .filter((slice) => isSameSpan(slice, group[0]))
      .map(({ user }) => user)
      .filter((user) => is(user, 'load') || is(user, 'store'))
      .filter(isSimpleAccess);
    const loads = accesses.filter((access) => access.opcode === 'load');
    if (accesses.length < group.length || loads.length === 0) continue;
    if (accesses.some((access) => accessedType(access) !== loads[0].type)) continue;
    const reason = why`All writes to ${alloca} are known, so ${loads} can take the stored values`;
    cx.rewrite(reason, () => forwardWithin(accesses, loads[0].type));
  }
}

function overlappingGroups(slices: readonly Slice[]): Slice[][] {
  const groups: Slice[][] = [];
  let end = 0;
  for (const slice of slices) {
    if (slice.begin >= end) groups.push([]);
    groups[groups.length - 1].push(slice);
    end = Math.max(end, slice.end);
  }
  return groups;
}

function forwardWithin(accesses: readonly (Load | Store)[], type: Type): void {
  const { above, last } = storesWithinBlocks(accesses);
  const updater = new SSAUpdater(type, '');
  updater.define(accesses[0].fn.entry, undef(type));
  for (const [block, store] of last) updater.define(block, store.value);
  const loads = accesses.filter((access) => is(access, 'load'));
  const values = new Map<Value, Value>();
  for (const load of loads) {
    const earlier = above.get(load)?.value ?? (load.block.isEntry ? undef(type) : undefined);
    values.set(load, earlier ?? updater.valueAtStart(load.block));
  }
  // A stored value may be one of the loads, which may be gone by now.
  for (const load of loads) {
    let value = present(values.get(load), 'the value of a load');
    while (is(value, 'load') && !value.parent)
      value = present(values.get(value), 'the value of a load');
    if (value === load) value = poison(type);
    values.set(load, value);
    replaceAndErase(load, value);
  }
}
