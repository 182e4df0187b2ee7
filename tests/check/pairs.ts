import { testRefinement } from '../../src/check/testing';
import { present } from '../../src/core/support/invariant';
import { linesOf } from '../../src/tools/finding-lines';
import { moduleOf } from '../support/modules';

/** Enough inputs for a fault that is not rare, and quick. */
export const BUDGET = { inputs: 300, steps: 400_000 };

const lines = (text: string) => text.replaceAll('; ', '\n');

/**
 * `text` has `; ` between its lines, and `«a|b»` where the source has `a` and the target `b`. The
 * function to compare is `@f`.
 */
export function pairOf(text: string) {
  const [source, target] = [1, 2].map((side) => {
    const module = moduleOf(lines(text).replace(/«(.*?)\|(.*?)»/gs, `$${side}`));
    return present(
      module.definitions.find(({ name }) => name === 'f'),
      '@f',
    );
  });
  return { source, target };
}

/** The verdict of testing as the command line prints it, without the function's name. */
export function tested(text: string, ignoresCallers = false) {
  const verdict = testRefinement({ ...pairOf(text), ignoresCallers }, BUDGET);
  return linesOf({ name: '', verdict }).join('\n').slice(2);
}
