/**
 * Deletes the functions and variables that the program can never reach.
 *
 *   define internal void @ping() { call void @pong() }
 *   define internal void @pong() { call void @ping() }
 *   define i32 @main() { ret i32 0 }                     =>   define i32 @main() { ret i32 0 }
 *
 * It marks and sweeps, as a garbage collector does. The roots are what other modules can name.
 * Counting uses would keep both functions above, since each has one.
 */
import { hasLiveUses, isDiscardable } from '../../../core/analysis/global-uses';
import { eraseBody, eraseGlobal, setGlobalOperand } from '../../../core/ir/edit';
import type { GlobalValue } from '../../../core/ir/globals';
import type { Module } from '../../../core/ir/module';
import { stronglyConnectedComponents } from '../../../core/support/components';
import { groupedBy } from '../../../core/support/lists';
import { defineModulePass, type PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { constructorsOf, removeConstructors, returnsAtOnce } from '../shared/constructors';
import { comdatOf, referencesIn, type References } from '../shared/references';
import { clearSlots, followVirtualCalls } from './virtual-functions';

export const globaldce = defineModulePass({
  name: 'globaldce',
  className: 'GlobalDCEPass',
  summary: 'Delete the functions and variables that cannot be reached',
  whenIdle: 'every function and variable can be reached from outside the module',
  options: {
    isLinked: {
      default: false,
      summary: 'Assume that no other module calls through a vtable of this link unit',
      parameter: 'vfe-linkage-unit-visibility',
      printed: 'if changed',
    },
  },
  run(module, cx: PassContext<{ isLinked: boolean }>) {
    dropEmptyConstructors(module, cx);
    const mentions = referencesIn(module);
    const needs = followVirtualCalls(module, mentions, cx.options.isLinked);
    const live = mark(module, needs, cx);
    const dead = module.globals.filter((global) => !live.has(global));
    const deadAmong = (global: GlobalValue): GlobalValue[] =>
      [...(mentions.get(global) ?? [])].filter((other) => !live.has(other));
    const wasUsed = new Set(dead.filter(hasLiveUses));
    // Users go before what they use, so that the module is whole after each step.
    for (const group of stronglyConnectedComponents(dead.reverse(), deadAmong).reverse()) {
      const reason = why`Removed ${group}: ${causeOfDeath(group, wasUsed.has(group[0]))}`;
      cx.rewrite(reason, () => sweep(group));
    }
  },
});

function dropEmptyConstructors(module: Module, cx: PassContext<unknown>): void {
  const idle = constructorsOf(module).filter(({ fn }) => returnsAtOnce(fn));
  if (idle.length === 0) return;
  const reason = why`Took ${idle.map(({ fn }) => fn)} off the list of constructors:
    there is nothing to run`;
  cx.rewrite(reason, () => removeConstructors(module, idle));
}

function mark(module: Module, needs: References, cx: PassContext<unknown>): Set<GlobalValue> {
  const { globals } = module;
  const comdats = groupedBy(globals, comdatOf);
  comdats.delete(undefined);
  const live = new Set(globals.filter((global) => !global.isDeclaration && !isDiscardable(global)));
  for (const global of live) {
    if (global.kind !== 'variable' && !global.hasUses && global.name !== 'main') {
      cx.missed(why`${global} is not used here, but stays because another module may use it`);
    }
    for (const needed of needs.get(global) ?? []) live.add(needed);
    // The linker keeps or drops the members of a comdat together.
    for (const member of comdats.get(comdatOf(global)) ?? []) {
      if (!member.hasUses && !live.has(member)) {
        cx.missed(why`${member} is not used, but stays because it shares a comdat with ${global}`);
      }
      live.add(member);
    }
    comdats.delete(comdatOf(global));
  }
  return live;
}

function causeOfDeath(group: readonly GlobalValue[], wasUsed: boolean): Reason {
  if (group.length > 1) return why`they are used, but only by each other`;
  return wasUsed ? why`no code that can run uses it` : why`nothing uses it`;
}

function sweep(group: readonly GlobalValue[]): void {
  for (const global of group) {
    if (global.kind === 'function') eraseBody(global);
    for (const use of global.operandUses) if (use) setGlobalOperand(global, use.index, undefined);
  }
  for (const global of group) {
    if (hasLiveUses(global)) clearSlots(global);
    eraseGlobal(global);
  }
}
