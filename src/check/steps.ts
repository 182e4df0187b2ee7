/** Checks a pipeline change by change, and finds the rewrite that goes wrong. */
import { copyAround, copyWithCallers } from '../core/analysis/call-graph/reach';
import { cloneModule } from '../core/ir/clone';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { gistOf } from '../core/support/words';
import { definitionsByName, ValueLabels } from '../core/syntax/value-labels';
import type { LogLine, Pass } from '../passes/pass';
import type { Change, Failure, Unit } from '../pipeline/invocation';
import { sentenceOf } from '../pipeline/remarks';
import { Replayer } from '../pipeline/replay';
import type { Pipeline } from '../pipeline/tree';
import { Judge, type Pair } from './judge';
import { type Checker } from './pairs';
import { THOROUGH } from './testing';
import type { Blame, Counterexample, Finding, Verdict } from './verdict';

/** What checking a pipeline has to say, as it goes. */
export type Progress =
  | { readonly kind: 'finding'; readonly finding: Finding; readonly pass: Pass }
  /** How much of the pipeline has been checked, from 0 to 1. */
  | { readonly kind: 'progress'; readonly share: number }
  | { readonly kind: 'logged'; readonly pass: Pass; readonly logs: readonly LogLine[] }
  /** A pass has failed, and nothing follows. */
  | { readonly kind: 'failure'; readonly failure: Failure; readonly pass: Pass };

/** Checks each function that each pass edits. `input` is left as it is. */
export async function* checkSteps(
  input: Module,
  pipeline: Pipeline,
  check: Checker,
): AsyncGenerator<Progress> {
  const replayer = new Replayer(input, pipeline);
  let before = input;
  const run = replayer.run({
    verify: true,
    beforeChange: ({ unit }) => void (before = copyFor(unit, run.module)),
  });
  for (const { pass, logs, change, failure } of run) {
    if (logs.length > 0) yield { kind: 'logged', pass, logs };
    if (failure) return yield { kind: 'failure', failure, pass };
    if (!change) continue;
    const labels = new ValueLabels(before);
    const originals = new Map(before.definitions.map((fn) => [fn.id, fn]));
    const { number, text, pass: own } = change.first.step;
    const step = {
      number,
      text: change.pass === own ? text : change.pass.name,
      invocation: change.first.number,
    };
    for (const target of change.edited) {
      if (target.kind !== 'function' || target.isDeclaration) continue;
      // A new function is checked through its callers. One made anew has taken the old name.
      const source = originals.get(target.id) ?? definitionNamed(before, target.name);
      if (!source) continue;
      const verdict = await check({ source, target });
      const isWrong = verdict.kind === 'counterexample';
      const blame = isWrong
        ? blameRewrite(replayer, { ...change, step: number }, source, verdict.example)
        : undefined;
      const finding = { name: labels.of(source), verdict, step, blame };
      yield { kind: 'finding', finding, pass: change.pass };
    }
    yield { kind: 'progress', share: run.progress };
  }
}

/** With the bodies that a pass on the unit may edit: an SCC pass may change its callers too. */
function copyFor(unit: Unit, module: Module): Module {
  if (unit.kind === 'module') return cloneModule(module);
  if (unit.kind !== 'scc') return copyAround(module, [unit.fn]);
  return copyWithCallers(module, unit.functions);
}

/** A change from a source that has only the IR before and after it, such as a log of dumps. */
export interface ModuleChange {
  readonly step: NonNullable<Finding['step']>;
  /** How much of the source has been gone through with it, from 0 to 1. */
  readonly share: number;
  /** `gap` says what the IR lacks of the real one, and `problem` why there is no IR. */
  readonly functions: readonly (
    | (Pair & { readonly name: string; readonly gap?: string })
    | { readonly name: string; readonly problem: string }
  )[];
}

export async function* checkChanges(
  changes: Iterable<ModuleChange>,
  check: Checker,
): AsyncGenerator<{ kind: 'finding'; finding: Finding } | { kind: 'progress'; share: number }> {
  for (const { step, share, functions } of changes) {
    for (const own of functions) {
      const verdict: Verdict =
        'problem' in own
          ? { kind: 'unknown', detail: own.problem.replace(/\.$/, '') }
          : withGap(await check({ source: own.source, target: own.target }), own.gap);
      yield { kind: 'finding', finding: { name: own.name, verdict, step } };
    }
    yield { kind: 'progress', share };
  }
}

/** What is missing may be just what made the change right, or wrong. */
function withGap(verdict: Verdict, gap: string | undefined): Verdict {
  if (gap === undefined) return verdict;
  if (verdict.kind !== 'counterexample')
    return { ...verdict, detail: `${verdict.detail}; but ${gap}` };
  return {
    kind: 'unknown',
    detail: `the two differ (${verdict.detail}), but ${gap}`,
    example: verdict.example,
  };
}

function definitionNamed(module: Module, name: string): IRFunction | undefined {
  const found = module.symbols.get(name);
  return found?.kind === 'function' && !found.isDeclaration ? found : undefined;
}

/**
 * Bisects for a rewrite before which the counterexample shows no difference, and after which it
 * does. There is none if the fault is in a function that this one calls.
 */
export function blameRewrite(
  replayer: Replayer,
  {
    step,
    rewritesBefore,
    rewriteCount,
  }: Pick<Change, 'rewritesBefore' | 'rewriteCount'> & { readonly step: number },
  source: IRFunction,
  example: Counterexample,
): Blame | undefined {
  const name = new ValueLabels(source.module).of(source);
  const replay = (count: number): ReturnType<typeof replayer.aroundRewrite<Module>> => {
    const stopAfter = { step, rewrite: rewritesBefore + count };
    return replayer.aroundRewrite(stopAfter, (module) => module, {
      explain: (pass) => pass === replayer.pipeline.steps[step - 1].pass,
    });
  };
  const isWrongAfter = (count: number): boolean => {
    const replayed = replay(count);
    // A user's pass may leave invalid IR between its rewrites, and that cannot be run.
    const module = replayed?.last.failure ? undefined : replayed?.after;
    const target =
      module &&
      (module.definitions.find(({ id }) => id === source.id) ??
        definitionsByName(module).get(name));
    if (!target) return false;
    const judgement = new Judge({ source, target }).judge(example.target.scenario, THOROUGH.steps);
    return judgement.kind === 'different';
  };
  if (!isWrongAfter(rewriteCount)) return undefined;
  let [right, wrong] = [0, rewriteCount];
  while (wrong - right > 1) {
    const middle = (right + wrong) >> 1;
    if (isWrongAfter(middle)) wrong = middle;
    else right = middle;
  }
  const { phrases = [] } =
    replay(wrong)?.last.remarks.findLast(({ kind }) => kind === 'rewrite') ?? {};
  const words = phrases.map(({ text, valueId }) => (valueId === undefined ? text : '*'));
  const pattern = gistOf(words.join('')).replace(/-?\*((, | and )\*)*/g, '*');
  const total = rewritesOfStep(replayer, step);
  return { number: rewritesBefore + wrong, total, sentence: sentenceOf(phrases), pattern };
}

function rewritesOfStep(replayer: Replayer, number: number): number {
  let total = 0;
  for (const { step, change } of replayer.run({})) {
    if (step.number === number) total += change?.rewriteCount ?? 0;
  }
  return total;
}
