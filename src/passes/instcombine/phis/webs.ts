/** Phis that only pass values round among themselves. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { poison } from '../../../core/ir/constants';
import { erase, replaceAllUses } from '../../../core/ir/edit';
import { is, isBinary, type Phi } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';

const MAX_WEB_SIZE = 15;

export const DEAD_WEB = combine(['phi'], (phi, cx) => {
  const web = new Set<Phi>([phi]);
  for (const member of web) {
    for (let use = member.firstUse; use; use = use.next) {
      if (!is(use.user, 'phi') || web.add(use.user).size > MAX_WEB_SIZE) return false;
    }
  }
  return cx.rewrite(why`Deleted ${[...web]}, which nothing else uses`, () => {
    for (const member of web) replaceAllUses(member, poison(member.type));
    for (const member of web) erase(member);
  });
});

/** A loop's counter that nothing reads. */
export const DEAD_RECURRENCE = combine(['phi'], (phi, cx) => {
  const update = phi.hasOneUse ? phi.firstUse?.user : undefined;
  if (!update || !(isBinary(update) || is(update, 'fneg') || is(update, 'getelementptr')))
    return false;
  if (!update.hasOneUse || update.firstUse?.user !== phi) return false;
  return cx.replace(phi, why`${phi} and ${update} serve only each other`, () => poison(phi.type));
});

/** Whether all that reaches the phi, through however many others, is this one value. */
function isFedOnlyBy(phi: Phi, source: Value): boolean {
  const web = new Set([phi]);
  for (const member of web) {
    for (const { value } of member.operandUses) {
      if (value !== source && (!is(value, 'phi') || web.add(value).size > MAX_WEB_SIZE))
        return false;
    }
  }
  return true;
}

/** The values that may be the only source: one that is no phi, or else one of the nearest phis. */
function possibleSources(phi: Phi): Value[] {
  const web = new Set([phi]);
  for (const member of web) {
    for (const { value } of member.operandUses) {
      if (!is(value, 'phi')) return member === phi ? [value] : [value, ...[...web].slice(1)];
      if (web.size <= MAX_WEB_SIZE) web.add(value);
    }
  }
  return [];
}

export const WEB_OF_ONE_VALUE = combine(['phi'], (phi, cx) => {
  const source = possibleSources(phi).find((value) => isFedOnlyBy(phi, value));
  if (!source || !dominatorTree(cx.fn).isAvailableAt(source, phi)) return false;
  return cx.replace(phi, why`No value but ${source} ever reaches ${phi}`, () => source);
});
