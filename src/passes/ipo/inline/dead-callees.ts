/** A function whose last call has been inlined is deleted, if no other module can ask for it. */
import { hasLiveUses, isDiscardable } from '../../../core/analysis/global-uses';
import { libraryNameOf } from '../../../core/facts/library';
import { eraseGlobal } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { Comdat, GlobalValue } from '../../../core/ir/globals';
import type { Module } from '../../../core/ir/module';
import { addTo } from '../../../core/support/lists';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

export function isUnwanted(global: GlobalValue): boolean {
  return isDiscardable(global) && !hasLiveUses(global);
}

/** A later pass may still add a call of a library function. */
export function isDeadCallee(fn: IRFunction): boolean {
  return isUnwanted(fn) && libraryNameOf(fn) === undefined;
}

export function removeFunctions(group: readonly GlobalValue[], cx: PassContext<unknown>): void {
  cx.rewrite(why`Removed ${group}: nothing calls it any more`, () => group.forEach(eraseGlobal));
}

export function comdatMembers(module: Module): Map<Comdat, GlobalValue[]> {
  const members = new Map<Comdat, GlobalValue[]>();
  for (const global of module.globals) {
    if (global.properties.comdat) addTo(members, global.properties.comdat, global);
  }
  return members;
}

/** The members are listed once for each step, which is known by its options, and not for each SCC. */
const listed = new WeakMap<Module, { step: unknown; members: Map<Comdat, GlobalValue[]> }>();

/** The members of a comdat stay or go together. */
export function withWholeComdats(
  dead: ReadonlySet<IRFunction>,
  { options: step }: PassContext<unknown>,
): IRFunction[] {
  return [...dead].filter(({ module, properties: { comdat } }) => {
    const known = listed.get(module);
    const members = known && known.step === step ? known.members : comdatMembers(module);
    listed.set(module, { step, members });
    const group = (comdat && members.get(comdat)) ?? [];
    return group.every((other) => !other.parent || (other.kind === 'function' && dead.has(other)));
  });
}
