/** Checks a pipeline step by step, and finds the rewrite that goes wrong. */
import { cloneModule } from '../core/ir/clone';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { present } from '../core/support/invariant';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Step } from '../pipeline/parse';
import { sentenceOf } from '../pipeline/remarks';
import { runStep, type Failure } from '../pipeline/run';
import { Judge } from './judge';
import type { NamedPair } from './pairs';
import { THOROUGH } from './testing';
import type { Counterexample } from './verdict';

export interface StepPairs {
  /** Each function that the step edits, before and after. */
  readonly pairs: readonly NamedPair[];
  readonly after: Module;
  readonly failure?: Failure;
}

export interface Blame {
  /** Among the rewrites that the step makes in this function, from 1. */
  readonly number: number;
  readonly total: number;
  readonly sentence: string;
}

/** Runs a step on a copy. `before` is left as it is. */
export function pairsOfStep(before: Module, step: Step): StepPairs {
  const after = cloneModule(before);
  const { edited, failure } = runStep(after, step, { verify: true });
  if (failure) return { pairs: [], after, failure };
  const labels = new ValueLabels(before);
  const originals = new Map(before.definitions.map((fn) => [fn.id, fn]));
  const pairs = edited.map((target) => {
    const source = present(originals.get(target.id), 'the function before a step');
    return { name: labels.of(source), source, target };
  });
  return { pairs, after };
}

/**
 * Bisects for a rewrite before which the counterexample shows no difference, and after which it
 * does. There is none if the fault is in a function that this one calls.
 */
export function blameRewrite(
  source: IRFunction,
  step: Step,
  example: Counterexample,
): Blame | undefined {
  const replay = (stopAfter?: number): { isWrong: boolean; sentences: string[] } => {
    const { definitions } = cloneModule(source.module);
    const target = present(
      definitions.find(({ id }) => id === source.id),
      'the copy of a function',
    );
    const skipped = new Set(definitions.filter((fn) => fn !== target));
    const { remarks } = runStep(target.module, step, { explain: true, stopAfter, skipped });
    const judgement = new Judge({ source, target }).judge(example.target.scenario, THOROUGH.steps);
    const rewrites = remarks.filter(({ kind }) => kind === 'rewrite');
    const sentences = rewrites.map(({ phrases }) => sentenceOf(phrases));
    return { isWrong: judgement.kind === 'different', sentences };
  };
  const { isWrong, sentences } = replay();
  if (!isWrong || sentences.length === 0) return undefined;
  let [right, wrong] = [0, sentences.length];
  while (wrong - right > 1) {
    const middle = (right + wrong) >> 1;
    if (replay(middle).isWrong) wrong = middle;
    else right = middle;
  }
  return { number: wrong, total: sentences.length, sentence: sentences[wrong - 1] };
}
