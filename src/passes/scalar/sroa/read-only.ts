/**
 * A slot that something reads in an unknown way has to stay, with all its stores. But as nothing
 * else writes it, its own loads can still take the stored values: they are pointed at a twin slot
 * that gets the same stores, and the twin is promoted.
 */
import { Builder } from '../../../core/ir/builder';
import { createAlloca, createStore } from '../../../core/ir/create';
import { setOperand } from '../../../core/ir/edit';
import { isSimpleAccess } from '../../../core/ir/effects';
import { is, type Alloca, type Load, type Store } from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import { addressSpaceOf } from '../../../core/ir/types';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { promote } from '../../shared/promotion/promote';
import { isSameSpan } from './sizes';
import type { Slice } from './slices';
import type { State } from './state';

export function forwardStores(alloca: Alloca, slices: readonly Slice[], { cx }: State): void {
  const twins: Alloca[] = [];
  for (const group of overlappingGroups(slices.filter(({ user }) => !isLifetimeMarker(user)))) {
    const accesses = group
      .filter((slice) => isSameSpan(slice, group[0]))
      .map(({ user }) => user)
      .filter((user) => is(user, 'load') || is(user, 'store'))
      .filter(isSimpleAccess);
    const loads = accesses.filter((access) => access.opcode === 'load');
    if (accesses.length < group.length || loads.length === 0) continue;
    if (accesses.some((access) => accessedType(access) !== loads[0].type)) continue;
    const reason = why`All writes to ${alloca} are known, so ${loads} can read a private copy`;
    twins.push(cx.rewrite(reason, () => makeTwin(alloca, accesses)));
  }
  promote(twins, cx);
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

function makeTwin(alloca: Alloca, accesses: readonly (Load | Store)[]): Alloca {
  const align = accesses.reduce((most, { details }) => Math.max(most, details.align), 1);
  const slot = createAlloca(accessedType(accesses[0]), align, addressSpaceOf(alloca.type));
  const twin = new Builder(alloca).add(slot, `${alloca.name}.copy`);
  for (const access of accesses) {
    if (access.opcode === 'load') setOperand(access, 0, twin);
    else new Builder(access).add(createStore(access.value, twin, access.details));
  }
  return twin;
}
