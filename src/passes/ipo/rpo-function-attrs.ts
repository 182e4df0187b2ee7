/**
 * Marks an internal function `norecurse` if only functions that are `norecurse` call it. Whatever
 * it calls, control can come back to it only through one of those. Callers go first, which is the
 * reverse postorder of the call graph.
 */
import { referenceSccs, SccWalk } from '../../core/analysis/call-graph/walk';
import { callAt, liveUses } from '../../core/analysis/global-uses';
import { setFunctionAttributes } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import type { Module } from '../../core/ir/module';
import { defineModulePass } from '../pass';
import { why } from '../reason';

export const rpoFunctionAttrs = defineModulePass({
  name: 'rpo-function-attrs',
  summary: 'Infer norecurse for internal functions from their callers',
  whenIdle: 'no internal function is called only by functions that are norecurse',
  className: 'ReversePostOrderFunctionAttrsPass',
  run(module, cx) {
    for (const fn of calleesFirst(module).toReversed()) {
      const { attributes, properties } = fn;
      if (properties.linkage !== 'internal' || attributes.fn.has('norecurse')) continue;
      if (!hasOnlyNoRecurseCallers(fn)) continue;
      const marked = attributes.withFunction(attributes.fn.with({ name: 'norecurse' }));
      const reason = why`${fn} is norecurse: it is only ever called by functions that are`;
      cx.rewrite(reason, () => setFunctionAttributes(fn, marked));
    }
  },
});

function calleesFirst(module: Module): IRFunction[] {
  return referenceSccs(module).flatMap((functions) => {
    const walk = new SccWalk(functions);
    return Array.from(walk.visits(), () => walk.current.functions).flat();
  });
}

function hasOnlyNoRecurseCallers(fn: IRFunction): boolean {
  return liveUses(fn).every((use) => callAt(use)?.fn.attributes.fn.has('norecurse'));
}
