/**
 * Passes that look after LLVM's analyses: `require<domtree>`, `invalidate<aa>`, `verify<loops>`.
 * irlab computes an analysis when a pass asks for it and drops it when it is stale, so these have
 * nothing to do. They keep their place all the same, as `-opt-bisect-limit` counts some of them.
 */
import { UNIT_KINDS, type Pass, type UnitKind } from '../pass';
import { verifyWholeModule } from './verify';

const ANALYSES: Readonly<Record<UnitKind, string>> = {
  module: `all callgraph collector-metadata ctx-prof-analysis inline-advisor
    last-run-tracking lcg libcall-lowering-info module-summary no-op-module pass-instrumentation
    profile-summary runtime-libcall-info stack-safety verify`,
  scc: 'all fam-proxy no-op-cgscc pass-instrumentation',
  function: `all aa access-info assumptions basic-aa block-freq branch-prob cycles da demanded-bits
    domfrontier domtree ephemerals func-properties last-run-tracking lazy-value-info loops memdep
    memoryssa no-op-function opt-remark-emit pass-instrumentation phi-values postdomtree regions
    scalar-evolution scev-aa scoped-noalias-aa should-not-run-function-passes
    should-run-extra-vector-passes stack-safety-local target-ir target-lib-info tbaa uniformity verify`,
  loop: 'all ddg iv-users no-op-loop pass-instrumentation should-run-extra-simple-loop-unswitch',
};

/** After this pass, `function<no-rerun>(...)` leaves the function alone until something edits it. */
export const MARK_SIMPLIFIED = 'require<should-not-run-function-passes>';

const UNMARK = 'invalidate<should-not-run-function-passes>';
/** In a preset it only takes a number of `-opt-bisect-limit`, for the passes of the inliner as a whole. */
const INLINER_WRAPPER = 'inliner-ml-advisor-release';

/** LLVM's presets run these, but leave them out when they are printed. */
export function isUnprinted({ name }: Pass): boolean {
  return name === UNMARK || name === INLINER_WRAPPER;
}

const CLASS_NAMES = new Map([
  ['invalidate<all>', 'InvalidateAllAnalysesPass'],
  [UNMARK, 'InvalidateAnalysisPass<llvm::ShouldNotRunFunctionPassesAnalysis>'],
  ['invalidate<aa>', 'InvalidateAnalysisPass<llvm::AAManager>'],
]);

const CHECKS = /^verify<(cycles|domtree|loops|memoryssa|regions|scalar-evolution)>$/;

function idlePass(name: string, unit: UnitKind, isRequired: boolean): Pass {
  const whenIdle = 'it is about the analyses, and never changes the IR';
  return {
    name,
    className: CLASS_NAMES.get(name) ?? name,
    unit,
    isRequired,
    summary: '',
    whenIdle,
    run: () => undefined,
  };
}

/** Some of these exist for several units, and then `context` chooses. */
export function housekeepingPass(name: string, context: UnitKind): Pass | undefined {
  if (name === 'verify' && context === 'module') return verifyWholeModule;
  if (name === INLINER_WRAPPER) return idlePass(name, 'module', false);
  if (CHECKS.test(name)) return idlePass(name, 'function', true);
  const [, verb, analysis] = /^(require|invalidate)<(.*)>$/.exec(name) ?? [];
  if (!verb || name === 'require<all>') return undefined;
  const unit = [context, ...UNIT_KINDS].find((own) =>
    ANALYSES[own].split(/\s+/).includes(analysis),
  );
  return unit && idlePass(name, unit, verb === 'require');
}
