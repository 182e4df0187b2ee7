/** Which functions are compared with which, when no pipeline says. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { nearestNames } from '../core/support/nearest-names';
import { definitionsByName } from '../core/syntax/value-labels';
import type { Pair } from './judge';
import { isDiscardable, testThroughCallers, THOROUGH } from './testing';
import type { TestResult } from './trials';
import type { Finding, Verdict } from './verdict';

export type Checker = (pair: Pair) => Promise<Verdict>;

/** One function to check, or the verdict that it has without being checked. */
export interface Task {
  readonly name: string;
  verdict(check: Checker): Promise<Verdict> | Verdict;
}

export async function* findingsOf(tasks: readonly Task[], check: Checker): AsyncGenerator<Finding> {
  for (const task of tasks) yield { name: task.name, verdict: await task.verdict(check) };
}

const SOURCE = /^(@"?)src/;
const TARGET = /^(@"?)tgt/;

/** `@src` against `@tgt`, `@src_x` against `@tgt_x`, and so on. One that lacks its other half says so. */
export function tasksWithin(module: Module): Task[] {
  const functions = definitionsByName(module);
  const otherHalf = (name: string): string =>
    SOURCE.test(name) ? name.replace(SOURCE, '$1tgt') : name.replace(TARGET, '$1src');
  const halves = [...functions.keys()].filter((name) => SOURCE.test(name) || TARGET.test(name));
  const lone = halves.filter((name) => !functions.has(otherHalf(name)));
  return halves.flatMap((name): Task[] => {
    const [source, target] = [functions.get(name), functions.get(otherHalf(name))];
    if (source && target) {
      return SOURCE.test(name) ? [{ name, verdict: (check) => check({ source, target }) }] : [];
    }
    // A function that another calls is a helper, whatever its name.
    if (source?.users.length) return [];
    const wanted = otherHalf(name);
    const unpaired = [...functions.keys()].filter((other) => {
      return other !== name && (lone.includes(other) || !halves.includes(other));
    });
    const [nearest] = nearestNames(wanted, unpaired);
    const hint = nearest ? `; is ${nearest} meant to be it?` : '';
    const detail = `there is no ${wanted} to compare it with${hint}`;
    return [{ name, verdict: () => ({ kind: 'unknown', detail }) }];
  });
}

/** Each function of two modules against its namesake. An internal one may have none. */
export function tasksBetween(before: Module, after: Module, budget = THOROUGH): Task[] {
  const [sources, targets] = [definitionsByName(before), definitionsByName(after)];
  const tested = new Map<IRFunction, TestResult>();
  const alone = (fn: IRFunction, which: string): Verdict => {
    const lacking = `the ${which} module does not define it`;
    if (!isDiscardable(fn)) return { kind: 'unknown', detail: lacking };
    const verdict = testThroughCallers(fn, { before, after, tested }, budget);
    return { ...verdict, detail: `${lacking}; ${verdict.detail}` };
  };
  return [...new Map([...sources, ...targets])].map(([name, fn]) => {
    const [source, target] = [sources.get(name), targets.get(name)];
    if (source && target) return { name, verdict: (check) => check({ source, target, tested }) };
    return { name, verdict: () => alone(fn, source ? 'second' : 'first') };
  });
}
