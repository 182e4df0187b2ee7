/**
 * The passes that switch `globals-aa` on and off. They change no IR, only what alias analysis tells
 * the passes after them:
 *
 *   opt -passes='require<globals-aa>,function(gvn)'
 */
import { summarizeGlobals } from '../../core/analysis/alias/summarize-globals';
import { setGlobalsSummary } from '../../core/ir/globals-summary';
import type { Module } from '../../core/ir/module';
import { defineModulePass, type PassContext } from '../pass';
import { why } from '../reason';

const WHEN_IDLE = 'it informs alias analysis, and never changes the IR';

export const requireGlobalsAA = defineModulePass({
  name: 'require<globals-aa>',
  className: 'RequireAnalysisPass<llvm::GlobalsAA, llvm::Module, llvm::AnalysisManager<Module>>',
  summary: 'Tell alias analysis which functions touch each internal variable',
  whenIdle: WHEN_IDLE,
  isRequired: true,
  run(module, cx) {
    if (!module.globalsSummary) summarize(module, cx);
  },
});

export const recomputeGlobalsAA = defineModulePass({
  name: 'recompute-globalsaa',
  className: 'RecomputeGlobalsAAPass',
  summary: 'Bring up to date what require<globals-aa> found',
  whenIdle: WHEN_IDLE,
  run(module, cx) {
    if (module.globalsSummary) summarize(module, cx);
  },
});

export const invalidateGlobalsAA = defineModulePass({
  name: 'invalidate<globals-aa>',
  className: 'InvalidateAnalysisPass<llvm::GlobalsAA>',
  summary: 'Forget what require<globals-aa> found',
  whenIdle: WHEN_IDLE,
  run: (module) => setGlobalsSummary(module, undefined),
});

function summarize(module: Module, cx: PassContext<unknown>): void {
  const summary = summarizeGlobals(module);
  setGlobalsSummary(module, summary);
  for (const variable of module.variables) {
    const isWritable = variable.hasLocalLinkage && !variable.properties.isConstant;
    if (!isWritable || summary.confined.has(variable.id)) continue;
    cx.missed(why`The address of ${variable} escapes, so any call or pointer may still reach it`);
  }
}
