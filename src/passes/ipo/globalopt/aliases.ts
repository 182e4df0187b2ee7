/** An alias or ifunc whose target is certain is only another name for it. */
import { hasLiveUses, liveUses } from '../../../core/analysis/global-uses';
import { basePointer } from '../../../core/ir/base-pointer';
import type { Constant } from '../../../core/ir/constants';
import {
  eraseGlobal,
  replaceAllUses,
  setGlobalName,
  setGlobalProperties,
} from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import type { GlobalAlias, GlobalValue } from '../../../core/ir/globals';
import { is } from '../../../core/ir/instruction';
import type { Module } from '../../../core/ir/module';
import { isGlobal } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { UsedLists } from './used-lists';

/** Whether the name is sure to mean this module's definition, even after dynamic linking. */
function isFinal(global: GlobalValue): boolean {
  const { dsoLocal, visibility } = global.properties;
  return !global.isInterposable && (dsoLocal || global.hasLocalLinkage || visibility !== '');
}

export function resolveAliases(
  module: Module,
  aliases: Iterable<GlobalAlias>,
  cx: PassContext<unknown>,
): void {
  const used = new UsedLists(module);
  for (const alias of aliases) {
    const target = basePointer(alias.target);
    if (!isGlobal(target)) continue;
    if (!isFinal(alias) || !isFinal(target)) {
      if (alias.hasUses)
        cx.missed(why`${alias} stays: the linker may make it mean something other than ${target}`);
      continue;
    }
    const isNeeded = (global: GlobalValue): boolean => !global.hasLocalLinkage || used.has(global);
    if (isNeeded(alias) && !isNeeded(target)) {
      cx.rewrite(
        why`${target} took the place of ${alias}, its only name outside the module`,
        () => {
          replaceAllUses(alias, alias.target);
          used.replace(alias, target);
          takeOver(target, alias);
          used.write();
        },
      );
    } else if (liveUses(alias).length > used.count(alias)) {
      cx.rewrite(why`Used ${target} in place of ${alias}, which is another name for it`, () => {
        replaceAllUses(alias, alias.target);
        if (used.has(alias)) used.write();
        if (!isNeeded(alias)) eraseGlobal(alias);
      });
    }
  }
  if (!used.isTidy) cx.rewrite(why`Sorted the lists of used globals`, () => used.write());
}

function takeOver(target: GlobalValue, alias: GlobalAlias): void {
  const { linkage, dsoLocal, visibility, dllStorage } = alias.properties;
  const { name } = alias;
  eraseGlobal(alias);
  setGlobalName(target, name);
  setGlobalProperties(target, { linkage, dsoLocal, visibility, dllStorage });
}

export function resolveIfuncs(ifuncs: Iterable<GlobalAlias>, cx: PassContext<unknown>): void {
  for (const ifunc of ifuncs) {
    const chosen = hasLiveUses(ifunc) && !ifunc.isInterposable && onlyChoiceOf(ifunc.target);
    // An alias has to point to a definition.
    if (!chosen || (chosen.isDeclaration && ifunc.users.some(({ kind }) => kind === 'alias')))
      continue;
    if (chosen.type !== ifunc.type) continue;
    cx.rewrite(why`Used ${chosen} in place of ${ifunc}: its resolver always chooses that`, () =>
      replaceAllUses(ifunc, chosen),
    );
  }
}

function onlyChoiceOf(resolver: Constant): IRFunction | undefined {
  if (resolver.kind !== 'function' || resolver.isDeclaration || resolver.isInterposable)
    return undefined;
  const { terminator, instructions } = resolver.entry;
  if (!is(terminator, 'ret') || instructions.some(mayHaveSideEffects)) return undefined;
  return terminator.returnValue?.kind === 'function' ? terminator.returnValue : undefined;
}
