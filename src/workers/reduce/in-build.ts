/** A reduction in the user's own LLVM, which the server runs. */
import { join } from 'shlex';
import { looksLikeMir } from '../../core/support/looks-like-mir';
import type { Plan, Snapshot } from '../../reduce/protocol';
import { reportOf } from '../../tools/llvm/report';
import type { Reduction } from '../../tools/reduce/open';
import { openOutsideReduction } from '../../tools/reduce/open-outside';
import type { Access } from '../build/protocol';
import type { Solver } from '../check/protocol';
import { buildFlags, buildPipeline, servedHost } from '../shared/served';

export interface ServedReduction extends Reduction {
  report(result: Snapshot): Promise<string | undefined>;
}

export async function openInBuild(
  plan: Plan,
  access: Access,
  solve: Solver | undefined,
): Promise<ServedReduction> {
  const { source, conditions } = plan;
  const own = {
    ...plan,
    pipeline: buildPipeline(plan.pipeline),
    flags: buildFlags(join(plan.flags), source),
  };
  // In the tab, IR goes through `llc` only in a RUN line.
  const needsLlc = looksLikeMir(source) || conditions.some(({ kind }) => kind === 'run-line-fails');
  const programs = needsLlc ? access.programs : { ...access.programs, llc: undefined };
  const reduction = await openOutsideReduction(own, programs, { ...servedHost(access), solve });
  return {
    ...reduction,
    async report(result) {
      const evidence = await reduction.evidenceOf(result);
      const added = evidence?.tool === 'opt' ? access.optArguments : [];
      return (
        evidence && reportOf({ ...evidence, words: [...added, ...evidence.words] }, access.site)
      );
    },
  };
}
