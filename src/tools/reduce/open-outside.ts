/** A reduction in a real `opt` or `llc`, and the report that ends it. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import type { Plan, Snapshot } from '../../reduce/protocol';
import { openBuilds } from '../llvm/build';
import { gatherEvidence } from '../llvm/evidence';
import type { Evidence, Programs } from '../llvm/protocol';
import type { BuildHost } from './build-conditions';
import type { Reduction } from './open';
import { openBuildReduction } from './open-build';
import { openLlcReduction } from './open-llc';

export interface OutsideReduction extends Reduction {
  /** Nothing, if the result shows no fault. */
  readonly evidenceOf: (result: Snapshot) => Promise<Evidence | undefined>;
}

/** Throws `ToolError` if the plan makes no sense, or the input is not interesting. */
export async function openOutsideReduction(
  plan: Plan,
  programs: Programs,
  host: BuildHost,
): Promise<OutsideReduction> {
  const isTest = plan.conditions.some(({ kind }) => kind === 'run-line-fails');
  const own: BuildHost = {
    runProgram: host.runProgram,
    solve: host.solve,
    stderr: (text) => host.stderr?.(text),
    status: (line) => host.status?.(line),
    testTools: isTest ? await openBuilds(programs, host) : [],
  };
  const isOfLlc = looksLikeMir(plan.source) || (programs.llc && !(isTest && programs.opt));
  const { build, ...reduction } = isOfLlc
    ? await openLlcReduction(plan, programs, own)
    : await openBuildReduction(withLevelAsPipeline(plan), programs, own);
  return { ...reduction, evidenceOf: (result) => gatherEvidence(build, result, host.solve) };
}

/** To `opt`, `-O2` is a pipeline. */
function withLevelAsPipeline(plan: Plan): Plan {
  const level = plan.flags.find((word) => /^--?O\d$/.test(word));
  if (level === undefined || plan.pipeline !== '') return plan;
  const flags = plan.flags.filter((word) => word !== level);
  return { ...plan, flags, pipeline: `default<${level.slice(-2)}>` };
}
