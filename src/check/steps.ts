/** Checks a pipeline step by step, and finds the rewrite that goes wrong. */
import { cloneModule } from '../core/ir/clone';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { present } from '../core/support/invariant';
import { gistOf } from '../core/support/words';
import { ValueLabels } from '../core/syntax/value-labels';
import type { LogLine, Pass } from '../passes/pass';
import type { Step } from '../pipeline/parse';
import { sentenceOf } from '../pipeline/remarks';
import { runStep, type Failure } from '../pipeline/run';
import { Judge } from './judge';
import type { Checker } from './pairs';
import { THOROUGH } from './testing';
import type { Blame, Counterexample, Finding } from './verdict';

/** What checking a pipeline has to say, as it goes. */
export type Progress =
  | { readonly kind: 'finding'; readonly finding: Finding }
  | { readonly kind: 'step done'; readonly number: number }
  | { readonly kind: 'logged'; readonly pass: Pass; readonly logs: readonly LogLine[] }
  /** A pass has failed, and nothing follows. */
  | { readonly kind: 'failure'; readonly failure: Failure; readonly hasEdited: boolean };

/** Checks each function that each step edits. `input` is left as it is. */
export async function* checkSteps(
  input: Module,
  steps: readonly Step[],
  check: Checker,
): AsyncGenerator<Progress> {
  let before = input;
  for (const [index, step] of steps.entries()) {
    const after = cloneModule(before);
    const { edited, logs, failure } = runStep(after, step, { verify: true });
    if (logs.length > 0) yield { kind: 'logged', pass: step.pass, logs };
    if (failure) return yield { kind: 'failure', failure, hasEdited: edited.length > 0 };
    const labels = new ValueLabels(before);
    const originals = new Map(before.definitions.map((fn) => [fn.id, fn]));
    for (const target of edited) {
      const source = present(originals.get(target.id), 'the function before a step');
      const verdict = await check({ source, target });
      const blame =
        verdict.kind === 'counterexample' ? blameRewrite(source, step, verdict.example) : undefined;
      const place = { number: index + 1, text: step.text };
      yield { kind: 'finding', finding: { name: labels.of(source), verdict, step: place, blame } };
    }
    yield { kind: 'step done', number: index + 1 };
    before = after;
  }
}

/**
 * Bisects for a rewrite before which the counterexample shows no difference, and after which it
 * does. There is none if the fault is in a function that this one calls.
 */
function blameRewrite(source: IRFunction, step: Step, example: Counterexample): Blame | undefined {
  const isWrongAfter = (stopAfter: number): boolean => {
    const { definitions } = cloneModule(source.module);
    const target = present(
      definitions.find(({ id }) => id === source.id),
      'the copy of a function',
    );
    const skipped = new Set(definitions.filter((fn) => fn !== target));
    // A user's pass may leave invalid IR between its rewrites, and that cannot be run.
    if (runStep(target.module, step, { stopAfter, skipped }).failure) return false;
    const judgement = new Judge({ source, target }).judge(example.target.scenario, THOROUGH.steps);
    return judgement.kind === 'different';
  };
  const { remarks } = runStep(cloneModule(source.module), step, { explain: true });
  const rewrites = remarks.filter(({ kind }) => kind === 'rewrite');
  const own = rewrites.filter(({ functionId }) => functionId === source.id);
  if (own.length === 0 || !isWrongAfter(own.length)) return undefined;
  let [right, wrong] = [0, own.length];
  while (wrong - right > 1) {
    const middle = (right + wrong) >> 1;
    if (isWrongAfter(middle)) wrong = middle;
    else right = middle;
  }
  const culprit = own[wrong - 1];
  const sentence = sentenceOf(culprit.phrases);
  const words = culprit.phrases.map(({ text, valueId }) => (valueId === undefined ? text : '*'));
  const pattern = gistOf(words.join('')).replace(/-?\*((, | and )\*)*/g, '*');
  return { number: rewrites.indexOf(culprit) + 1, total: rewrites.length, sentence, pattern };
}
