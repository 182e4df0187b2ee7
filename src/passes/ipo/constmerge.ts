/**
 * Merges constant variables that have the same contents.
 *
 *   @a = private unnamed_addr constant [3 x i8] c"hi\00"        @a = private unnamed_addr constant ...
 *   @b = private unnamed_addr constant [3 x i8] c"hi\00"   =>
 *   call i32 @puts(ptr @b)                                      call i32 @puts(ptr @a)
 *
 * Two variables have different addresses, which a program can see. So one of the two has to be
 * `unnamed_addr`, which says that its address means nothing.
 */
import { hasLiveUses } from '../../core/analysis/global-uses';
import { declaredAlignment } from '../../core/analysis/pointers';
import type { Constant } from '../../core/ir/constants';
import { eraseGlobal, replaceConstants, setGlobalAttachments } from '../../core/ir/edit';
import { setGlobalProperties } from '../../core/ir/edit';
import type { GlobalVariable } from '../../core/ir/globals';
import type { Module } from '../../core/ir/module';
import { groupedBy } from '../../core/support/lists';
import { listedAsUsed } from '../../core/transform/global-lists';
import { defineModulePass, type PassContext } from '../pass';
import { why } from '../reason';

const WEAK_LINKAGES = ['linkonce_odr', 'weak_odr'];

export const constmerge = defineModulePass({
  name: 'constmerge',
  className: 'ConstantMergePass',
  summary: 'Merge constant variables that have the same contents',
  whenIdle: 'no two constants can share an address',
  run(module, cx) {
    const pinned = listedAsUsed(module);
    // Once two strings are one, the tables that point to them may be equal too.
    for (let version = -1; version !== module.version;) {
      version = module.version;
      removeUnused(module, cx);
      const candidates = [...module.variables].filter((it) => isMergeable(it) && !pinned.has(it));
      for (const twins of groupedBy(candidates, ({ initializer }) => initializer).values()) {
        if (twins.length > 1) merge(twins, cx);
      }
    }
  },
});

function removeUnused(module: Module, cx: PassContext<unknown>): void {
  for (const variable of [...module.variables]) {
    if (!variable.hasLocalLinkage || hasLiveUses(variable)) continue;
    cx.rewrite(why`Removed ${variable}: nothing uses it`, () => eraseGlobal(variable));
  }
}

function isMergeable(variable: GlobalVariable): boolean {
  const { isConstant, section, threadLocal, linkage } = variable.properties;
  if (!isConstant || !variable.definitiveInitializer || WEAK_LINKAGES.includes(linkage))
    return false;
  if (variable.attachments.some(({ kind }) => kind !== 'dbg')) return false;
  return variable.type.addressSpace === 0 && section === '' && threadLocal === '';
}

function isUnnamed({ properties }: GlobalVariable): boolean {
  return properties.unnamedAddress === 'unnamed_addr';
}

/** One that other modules can name has to stay in any case. */
function isBetterSurvivor(a: GlobalVariable, b: GlobalVariable): boolean {
  return a.hasLocalLinkage === b.hasLocalLinkage ? isUnnamed(a) : b.hasLocalLinkage;
}

function merge(twins: readonly GlobalVariable[], cx: PassContext<unknown>): void {
  const survivor = twins.reduce((best, next) => (isBetterSurvivor(next, best) ? next : best));
  let addressMatters = !isUnnamed(survivor);
  const copies = twins.filter((twin) => {
    if (twin === survivor || !twin.hasLocalLinkage) return false;
    if (addressMatters && !isUnnamed(twin)) {
      cx.missed(why`${twin} holds the same as ${survivor}, but stays: the program may rely on its
        having an address of its own, since it is not unnamed_addr`);
      return false;
    }
    addressMatters ||= !isUnnamed(twin);
    return true;
  });
  if (copies.length === 0) return;
  cx.rewrite(why`Merged ${copies} into ${survivor}, which has the same contents`, () => {
    for (const copy of copies) absorb(survivor, copy);
    const attachments = [survivor, ...copies].flatMap((variable) => variable.attachments);
    setGlobalAttachments(survivor, attachments);
    replaceConstants(new Map<Constant, Constant>(copies.map((copy) => [copy, survivor])));
    copies.forEach(eraseGlobal);
  });
}

function absorb(survivor: GlobalVariable, copy: GlobalVariable): void {
  if (!isUnnamed(copy)) setGlobalProperties(survivor, { unnamedAddress: '' });
  if (survivor.properties.align + copy.properties.align === 0) return;
  const { layout } = survivor.module;
  const align = Math.max(declaredAlignment(layout, survivor), declaredAlignment(layout, copy));
  setGlobalProperties(survivor, { align });
}
