/**
 * Checks refinement by testing. A pass that sees all the callers of an internal function may rely on
 * what they pass and on what they ignore, so such a function is judged by what its callers do.
 */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import type { Value } from '../core/ir/values';
import { counted, enumerated } from '../core/support/words';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Pair } from './judge';
import { runTrials, type TestBudget, type TestResult } from './trials';
import type { Verdict } from './verdict';

export type { TestBudget };

export const THOROUGH: TestBudget = { inputs: 1000, steps: 4_000_000 };
/** For the background, and for a reducer's many candidates. */
export const QUICK: TestBudget = { inputs: 100, steps: 200_000 };

const MAX_CALLERS = 4;

/** Whether the function may have been changed in the light of its callers. */
export function dependsOnCallers({ source, target, ignoresCallers }: Pair): boolean {
  if (source.module === target.module || ignoresCallers) return false;
  // The inliner empties a function that it has no more use for, a while before deleting it.
  const isEmptied = target.users.length === 0 && target.entry.first?.opcode === 'unreachable';
  return source.hasLocalLinkage || (isDiscardable(source) && isEmptied);
}

/** Whether a module may drop the function once nothing in it uses that. */
export function isDiscardable({ hasLocalLinkage, properties }: IRFunction): boolean {
  return hasLocalLinkage || /^(linkonce|available_externally)/.test(properties.linkage);
}

/** Deterministic: the same functions and budget always give the same verdict. */
export function testRefinement(pair: Pair, budget = THOROUGH): Verdict {
  const { verdict } = resultOf(pair, budget);
  if (verdict.kind === 'tested' || !dependsOnCallers(pair)) return verdict;
  const modules = { before: pair.source.module, after: pair.target.module, tested: pair.tested };
  const throughCallers = testThroughCallers(pair.source, modules, budget);
  if (throughCallers.kind !== 'unknown' || throughCallers.example) return throughCallers;
  if (verdict.kind !== 'counterexample') return verdict;
  const detail = `only its callers can depend on it, and ${throughCallers.detail}. Called directly, ${verdict.detail}`;
  return { kind: 'unknown', detail, example: verdict.example };
}

function resultOf(pair: Pair, budget: TestBudget): TestResult {
  const known = pair.tested?.get(pair.source);
  if (known && known.budget.steps >= budget.steps) return known;
  const result = runTrials(pair, budget);
  pair.tested?.set(pair.source, result);
  return result;
}

/** The definitions that the outside can call, and that lead to the function. Nearest first. */
function entriesTo(fn: IRFunction): IRFunction[] {
  const found = new Set<Value>([fn]);
  // The set grows while it is walked.
  for (const value of found) {
    if (value.kind === 'function' && !isDiscardable(value)) continue;
    for (const user of 'users' in value ? value.users : []) {
      found.add(user.kind === 'instruction' ? user.fn : user);
    }
  }
  return [...found]
    .filter((value) => value.kind === 'function')
    .filter((one) => one !== fn && !one.hasLocalLinkage);
}

interface Modules extends Pick<Pair, 'tested'> {
  readonly before: Module;
  readonly after: Module;
}

/** For an internal function of either module. It counts only the inputs on which the function runs. */
export function testThroughCallers(fn: IRFunction, modules: Modules, budget: TestBudget): Verdict {
  const { before, after, tested } = modules;
  const labels = new ValueLabels(before);
  const definition = (module: Module, { name }: IRFunction): IRFunction | undefined => {
    const found = module.symbols.get(name);
    return found?.kind === 'function' && !found.isDeclaration ? found : undefined;
  };
  const callers: string[] = [];
  let inputs = 0;
  let doubtful: Verdict | undefined;
  const pairs = entriesTo(fn).flatMap((entry): Pair[] => {
    const [source, target] = [definition(before, entry), definition(after, entry)];
    return source && target && !dependsOnCallers({ source, target })
      ? [{ source, target, tested }]
      : [];
  });
  for (const pair of pairs.slice(0, MAX_CALLERS)) {
    const { source } = pair;
    const { verdict, agreed, involved } = resultOf(pair, budget);
    if (involved.has(fn)) {
      const shown = { ...verdict, detail: `called from ${labels.of(source)}, ${verdict.detail}` };
      if (verdict.kind === 'counterexample') return shown;
      doubtful ??= shown;
    }
    if (agreed.has(fn)) callers.push(labels.of(source));
    inputs += agreed.get(fn) ?? 0;
  }
  if (doubtful) return doubtful;
  if (inputs === 0)
    return { kind: 'unknown', detail: 'no run of a caller has been seen to reach it' };
  const detail = `no difference on ${counted(inputs, 'input')} of ${enumerated(callers, MAX_CALLERS)}`;
  const calls = callers.length === 1 ? 'calls' : 'call';
  return { kind: 'tested', detail: `${detail}, which ${calls} it`, inputs };
}
