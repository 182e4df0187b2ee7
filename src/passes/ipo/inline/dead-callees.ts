/** A function whose last call has been inlined is deleted, if no other module can ask for it. */
import { hasLiveUses, isDiscardable } from '../../../core/analysis/global-uses';
import { libraryNameOf } from '../../../core/facts/library';
import { eraseGlobal } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { Comdat, GlobalValue } from '../../../core/ir/globals';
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
