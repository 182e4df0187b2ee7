/** Deltas that delete functions, variables and aliases, or their contents. */
import { cloneModule } from '../../core/ir/clone';
import {
  erase,
  eraseBody,
  eraseGlobal,
  replaceAllUses,
  replaceConstants,
  setGlobalAttachments,
  setGlobalOperand,
  setGlobalProperties,
} from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { GlobalOperand, type GlobalValue } from '../../core/ir/globals';
import { intrinsicOf } from '../../core/ir/instruction';
import { isReserved } from '../../core/ir/intrinsics';
import type { Module } from '../../core/ir/module';
import { isGlobal } from '../../core/ir/values';
import { USED_LISTS } from '../../core/ir/globals';
import { defineDelta, inChunks } from '../language';
import { isAliased, isIndispensable } from './constraints';
import { editDelta, type IRDelta } from './delta';
import { dropFromUsedLists } from '../../core/transform/global-lists';
import { standIn } from './stand-ins';

const isUsedList = ({ name }: GlobalValue): boolean => USED_LISTS.includes(name);

/** These run first, on the whole module, so it pays not to copy the bodies that are about to go. */
function bodyDelta(
  name: string,
  summary: string,
  going: 'bodies' | 'functions',
  canGo: (fn: IRFunction) => boolean,
  change: (chosen: readonly IRFunction[], module: Module) => void,
): IRDelta {
  // A baseline never changes, and is asked about for every chunk.
  const found = new WeakMap<Module, IRFunction[]>();
  const isTarget = (fn: IRFunction): boolean => canGo(fn) && !isAliased(fn) && !isIndispensable(fn);
  const find = (module: Module): IRFunction[] => {
    const targets = found.get(module) ?? [...module.functions].filter(isTarget);
    found.set(module, targets);
    return targets;
  };
  return {
    name,
    summary,
    count: (module) => find(module).length,
    applied(module, chunks) {
      const targets = find(module);
      const chosen = new Set(targets.filter(inChunks(chunks, targets.length)));
      const copy = cloneModule(module, { [going]: chosen });
      const ids = new Set(Array.from(chosen, ({ id }) => id));
      const copies = [...copy.functions].filter(({ id }) => ids.has(id));
      change(copies, copy);
      return copy;
    },
  };
}

export const functions = bodyDelta(
  'functions',
  'Delete functions',
  'functions',
  (fn) => !fn.hasUses || !checksItsCalls(fn),
  deleteGlobals,
);

/** Whether calls of it may be valid only because of what it is declared as. */
function checksItsCalls(fn: IRFunction): boolean {
  return isReserved(fn) || fn.args.some(({ attributes }) => attributes.has('swifterror'));
}

export const globalVariables = defineDelta({
  name: 'global-variables',
  summary: 'Delete global variables',
  find: (module: Module) =>
    [...module.variables].filter((variable) => !isUsedList(variable) && !isAliased(variable)),
  change: deleteGlobals,
});

export const specialGlobals = editDelta(
  'special-globals',
  'Delete @llvm.used and @llvm.compiler.used',
  (module) => [...module.variables].filter(isUsedList).map((list) => () => eraseGlobal(list)),
);

export const aliases = defineDelta({
  name: 'aliases',
  summary: 'Replace aliases by what they stand for',
  find: (module: Module) => [...module.aliases],
  change(chosen, module) {
    dropFromUsedLists(module, new Set(chosen.filter(({ target }) => !isGlobal(target))));
    for (const alias of chosen) {
      if (!isGlobal(alias.target)) detachSpecialUsers(alias);
      replaceAllUses(alias, alias.target);
      eraseGlobal(alias);
    }
  },
});

export const functionBodies = bodyDelta(
  'function-bodies',
  'Turn definitions of functions into declarations',
  'bodies',
  (fn) => !fn.isDeclaration,
  (chosen) => chosen.forEach(dropBody),
);

export const globalInitializers = editDelta(
  'global-initializers',
  'Turn definitions of variables into declarations',
  (module) =>
    [...module.variables]
      .filter((variable) => variable.initializer && !isAliased(variable))
      .map((variable) => () => {
        setGlobalOperand(variable, GlobalOperand.initializer, undefined);
        makeExternal(variable);
      }),
);

export function dropBody(fn: IRFunction): void {
  eraseBody(fn);
  for (const use of fn.operandUses) if (use) setGlobalOperand(fn, use.index, undefined);
  setGlobalAttachments(fn, []);
  makeExternal(fn);
}

function makeExternal(global: GlobalValue): void {
  const dsoLocal = global.properties.dsoLocal || global.hasLocalLinkage;
  setGlobalProperties(global, { linkage: 'external', comdat: undefined, dsoLocal });
}

/** Whatever named them gets null. */
export function deleteGlobals(chosen: readonly GlobalValue[], module: Module): void {
  dropFromUsedLists(module, new Set(chosen));
  for (const global of chosen) if (global.kind === 'function') eraseBody(global);
  for (const global of chosen) detachSpecialUsers(global);
  replaceConstants(new Map(chosen.map((global) => [global, standIn(global.type)])));
  for (const global of chosen) eraseGlobal(global);
}

/** `no_cfi`, `dso_local_equivalent` and `llvm.threadlocal.address` take nothing but a global. */
function detachSpecialUsers(global: GlobalValue): void {
  for (const user of global.users) {
    const isWrapper = user.kind === 'wrapper' && user.keyword !== 'ptrauth';
    if (!isWrapper && intrinsicOf(user) !== 'llvm.threadlocal.address') continue;
    replaceAllUses(user, standIn(user.type));
    if (user.kind === 'instruction') erase(user);
  }
}
