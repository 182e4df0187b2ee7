/** Checks the rules of the language at this point of a pipeline. */
import type { IRFunction } from '../../core/ir/function';
import { invariant } from '../../core/support/invariant';
import { verifyFunction } from '../../core/verify';
import { defineModulePass, definePass } from '../pass';

const ABOUT = {
  name: 'verify',
  className: 'VerifierPass',
  summary: 'Check that the IR is valid',
  whenIdle: 'it only checks, and the IR is valid',
  isRequired: true,
};

function requireValid(fn: IRFunction): void {
  const [problem] = verifyFunction(fn);
  invariant(!problem, `the passes before left valid IR: ${problem?.message}`);
}

export const verify = definePass({ ...ABOUT, run: requireValid });

/** What `verify` means among module passes. */
export const verifyWholeModule = defineModulePass({
  ...ABOUT,
  run: (module) => module.definitions.forEach(requireValid),
});
