/** The Reduce tab's engine. */
import { present } from '../../core/support/invariant';
import type { Tester } from '../../reduce/protocol';
import { openReduction } from '../../tools/reduce/open';
import { ToolError } from '../../tools/tool';
import type { ReduceApi } from './protocol';
import { compareTexts } from './compared-rows';
import { openInBuild, type ServedReduction } from './in-build';
import { userPass } from '../shared/user-pass';

let opened: Tester | undefined;
let inBuild: ServedReduction | undefined;
const tester = (): Tester => present(opened, 'the reduction');

export const reducer: ReduceApi = {
  async open(plan, access, solve) {
    try {
      inBuild = access && (await openInBuild(plan, access, solve));
      const { opening, workbench } = inBuild ?? (await openReduction(plan, userPass().passes));
      opened = workbench;
      return opening;
    } catch (error) {
      if (error instanceof ToolError) return { error: error.message };
      throw error;
    }
  },
  load: (baseline) => tester().load(baseline),
  count: (delta) => tester().count(delta),
  attempt: (delta, chunks) => tester().attempt(delta, chunks),
  objectionToBaseline: () => tester().objectionToBaseline(),
  report: async (result) => inBuild?.report(result),
  compare: compareTexts,
};
