/** A function whose last call has been inlined is deleted, if no other module can ask for it. */
import { libraryNameOf } from '../../../core/facts/library';
import { isComposite } from '../../../core/ir/constants';
import { eraseGlobal } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { Comdat, GlobalValue } from '../../../core/ir/globals';
import type { Value } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

/** Whether it has at least so many uses, not counting constants that are themselves unused. */
export function hasLiveUses(value: Value, count = 1): boolean {
  let found = 0;
  for (let use = value.firstUse; use && found < count; use = use.next) {
    if (!isComposite(use.user) || hasLiveUses(use.user)) found++;
  }
  return found >= count;
}

const DISCARDABLE = ['private', 'internal', 'linkonce', 'linkonce_odr', 'available_externally'];

export function isDiscardable(global: GlobalValue): boolean {
  return DISCARDABLE.includes(global.properties.linkage) && !hasLiveUses(global);
}

/** A later pass may still add a call of a library function. */
export function isDeadCallee(fn: IRFunction): boolean {
  return isDiscardable(fn) && libraryNameOf(fn) === undefined;
}

export function removeFunctions(group: readonly GlobalValue[], cx: PassContext<unknown>): void {
  cx.rewrite(why`Removed ${group}: nothing calls it any more`, () => group.forEach(eraseGlobal));
}

/** The members of a comdat stay or go together. */
export function withWholeComdats(dead: ReadonlySet<IRFunction>): IRFunction[] {
  const [first] = dead;
  if (dead.size === 0) return [];
  const kept = new Set<Comdat | undefined>();
  const comdats = new Set([...dead].map(({ properties }) => properties.comdat));
  for (const members of [first.module.functions, first.module.variables]) {
    for (const member of members) {
      const { comdat } = member.properties;
      if (comdats.has(comdat) && !(member.kind === 'function' && dead.has(member)))
        kept.add(comdat);
    }
  }
  return [...dead].filter(({ properties }) => !kept.has(properties.comdat));
}
