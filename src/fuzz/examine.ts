/** Runs irlab's own pipeline on one module, and says what went wrong, if anything did. */
import type { Pair } from '../check/judge';
import { checkSteps } from '../check/steps';
import { QUICK, testRefinement, THOROUGH, type TestBudget } from '../check/testing';
import type { Finding, Verdict } from '../check/verdict';
import type { Module } from '../core/ir/module';
import { SourceText } from '../core/support/diagnostic';
import { gistOf } from '../core/support/words';
import { loadModule } from '../core/verify/load';
import type { Pass } from '../passes/pass';
import type { Pipeline } from '../pipeline/tree';
import type { Failure } from '../pipeline/invocation';
import type { Snapshot } from '../reduce/protocol';
import type { Examination, Scrutiny, Symptom } from './protocol';

export type Examiner = (snapshot: Snapshot, scrutiny: Scrutiny) => Promise<Examination | undefined>;

export function readModule(text: string): Module | undefined {
  return loadModule(new SourceText(text), '').module;
}

/** Many modules with a few inputs each find more in a second than a few modules with many. */
function briefBudget({ source }: Pair): TestBudget {
  // Straight code is quick to run, and what goes wrong in it often takes a rare input.
  return { ...QUICK, inputs: source.blocks.length === 1 ? 20 : 8 };
}

const INPUTS_BETWEEN_SEEDS = 23;

export function testPair(pair: Pair, { testing, seed }: Scrutiny): Verdict {
  if (testing === 'none') return { kind: 'unknown', detail: 'it was not tested' };
  if (testing === 'thorough') return testRefinement(pair, THOROUGH);
  // Each seed takes another stretch of the inputs that a thorough test goes through.
  const first = (seed * INPUTS_BETWEEN_SEEDS) % (THOROUGH.inputs - QUICK.inputs);
  return testRefinement(pair, { ...(testing === 'brief' ? briefBudget(pair) : QUICK), first });
}

/** `culprit` is whatever made the target. */
function miscompilation(culprit: string, finding: Finding): Symptom {
  return {
    kind: 'counterexample',
    cause: `${culprit} counterexample ${finding.blame?.pattern ?? ''}`,
    message: `${culprit} changed what ${finding.name} does`,
    details: [],
    finding,
  };
}

function symptomOf(pass: Pass, { kind, message, details, line }: Failure): Symptom {
  // A crash is known by its message and where it was thrown, and invalid IR by the broken rule.
  const place = kind === 'crash' ? (line ?? details.at(1) ?? '') : '';
  const cause = `${pass.name} ${kind} ${kind === 'hang' ? '' : gistOf(details[0])} ${place}`;
  return { kind, cause, message, details };
}

/** Each step is compared with the one before it, so that a later pass cannot hide a fault. */
export async function examineSteps(
  input: Module,
  pipeline: Pipeline,
  scrutiny: Scrutiny,
): Promise<Examination> {
  let isChanged = false;
  let inputs = 0;
  for await (const progress of checkSteps(input, pipeline, async (pair) =>
    testPair(pair, scrutiny),
  )) {
    if (progress.kind === 'failure') {
      return { isChanged: true, inputs, symptom: symptomOf(progress.pass, progress.failure) };
    }
    if (progress.kind !== 'finding') continue;
    const { finding } = progress;
    isChanged = true;
    if (finding.verdict.kind === 'tested') inputs += finding.verdict.inputs;
    if (finding.verdict.kind === 'counterexample') {
      return { isChanged, inputs, symptom: miscompilation(progress.pass.name, finding) };
    }
  }
  return { isChanged, inputs };
}
