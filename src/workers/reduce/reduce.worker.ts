import { expose } from 'comlink';
import { present } from '../../core/support/invariant';
import type { Tester } from '../../reduce/protocol';
import { openReduction } from '../../tools/reduce/open';
import { ToolError } from '../../tools/tool';
import type { ReduceApi } from './protocol';
import { compareTexts } from './compared-rows';
import { userPass } from '../shared/user-pass';

let opened: Tester | undefined;
const tester = (): Tester => present(opened, 'the reduction');

expose({
  async open(plan) {
    try {
      const { opening, workbench } = await openReduction({ ...plan, plugins: userPass().files });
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
  compare: compareTexts,
} satisfies ReduceApi);
