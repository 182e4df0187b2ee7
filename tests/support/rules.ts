import { allCombines } from '../../src/passes/instcombine/table';

/** Every rule of the built-in passes that is written as a formula. */
export function allRules() {
  return [...new Set(allCombines().flatMap(({ rule }) => rule?.() ?? []))];
}
