/** Which functions are compared with which, when no pipeline says. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Pair } from './judge';
import type { Finding, Verdict } from './verdict';

export type Checker = (pair: Pair) => Promise<Verdict>;

export function definitionsByName(module: Module): Map<string, IRFunction> {
  const labels = new ValueLabels(module);
  return new Map(module.definitions.map((fn) => [labels.of(fn), fn]));
}

/** `@src` against `@tgt`, `@src_x` against `@tgt_x`, and so on. */
export async function* checkWithin(module: Module, check: Checker): AsyncGenerator<Finding> {
  const functions = definitionsByName(module);
  for (const [name, source] of functions) {
    const target = functions.get(name.replace(/^(@"?)src/, '$1tgt'));
    if (target && target !== source) yield { name, verdict: await check({ source, target }) };
  }
}

const LOST: Verdict = { kind: 'unknown', detail: 'the second module does not define it' };

/** Each function of the first module against its namesake in the second. */
export async function* checkBetween(
  before: Module,
  after: Module,
  check: Checker,
): AsyncGenerator<Finding> {
  const targets = definitionsByName(after);
  for (const [name, source] of definitionsByName(before)) {
    const target = targets.get(name);
    yield { name, verdict: target ? await check({ source, target }) : LOST };
  }
}
