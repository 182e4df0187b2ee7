/** Checks the rules of the language at this point of a pipeline. */
import { invariant } from '../../core/support/invariant';
import { verifyFunction } from '../../core/verify';
import { definePass } from '../pass';

export const verify = definePass({
  name: 'verify',
  summary: 'Check that the IR is valid',
  whenIdle: 'it only checks, and the IR is valid',
  isRequired: true,
  run(fn) {
    const [problem] = verifyFunction(fn);
    invariant(!problem, `the passes before left valid IR: ${problem?.message}`);
  },
});
