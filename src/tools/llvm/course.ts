/**
 * What a real `opt` did to a module, as changes that can be checked, and who is to blame for a wrong
 * one. The checker sees a promise that is not kept, so the blame falls on the pass that makes the
 * promise, and not on a later one that trusts it.
 */
import { Judge } from '../../check/judge';
import { type Checker } from '../../check/pairs';
import { checkChanges, type ModuleChange } from '../../check/steps';
import { QUICK, testRefinement, THOROUGH } from '../../check/testing';
import { exampleIn, type Finding } from '../../check/verdict';
import type { Module } from '../../core/ir/module';
import { firstErrorIn, SourceText } from '../../core/support/diagnostic';
import { printModule } from '../../core/syntax/print-module';
import { definitionsByName } from '../../core/syntax/value-labels';
import { loadModule } from '../../core/verify/load';
import { hasSameContents } from '../../diff/renumbering';
import { logIn, type Banner } from '../../paste/dumps';
import { partsOf, withoutModuleNumbers, type TextSnapshot } from '../../trace/log/dump-text';
import { LogStages, type ChangeFilter } from '../../trace/log/log-stages';
import { LogTrace } from '../../trace/log/log-trace';
import { JUST_BEFORE } from '../../trace/log/reader';
import { recordAll } from '../../trace/trace';
import type { Invocation, OutsideRun } from './pipeline-run';
import type { Fault } from './protocol';

/** A fault, with the module on which its invocation started. */
export interface Located {
  readonly fault: Fault;
  readonly before?: string;
}

export interface Course {
  /** Whether each invocation is a change of its own. If not, there are only the two ends. */
  readonly isStepwise: boolean;
  /** The functions that it starts with, as far as they are known. */
  readonly names: readonly string[];
  changes(isWanted?: ChangeFilter): Iterable<ModuleChange>;
  /** `finding` is a counterexample to one of the changes. */
  blame(finding: Finding, check: Checker): Promise<Located>;
}

export const testQuickly: Checker = async (pair) => testRefinement(pair, QUICK);

/** Step by step where the dumps for that can be had. Of a run that failed, it may be nothing. */
export async function courseOf(run: OutsideRun): Promise<Course | undefined> {
  const { fault, isOneStep, canDumpModules } = run;
  if (isOneStep || !canDumpModules) return fault ? undefined : courseOfEnds(run);
  if (fault?.kind === 'hang') return undefined;
  const banners = logIn((await run.dumps()).log);
  // A log with one dump is that of a pipeline that changed nothing.
  if (!banners) return fault ? undefined : courseOfEnds(run);
  return courseOfLog(banners, run.invocations);
}

export async function* findingsIn(
  changes: Iterable<ModuleChange>,
  check: Checker,
): AsyncGenerator<Finding> {
  for await (const progress of checkChanges(changes, check)) {
    if (progress.kind === 'finding') yield progress.finding;
  }
}

export async function firstWrong(
  changes: Iterable<ModuleChange>,
  check: Checker,
): Promise<Finding | undefined> {
  for await (const finding of findingsIn(changes, check)) {
    if (finding.verdict.kind === 'counterexample') return finding;
  }
  return undefined;
}

export function miscompilation(finding: Finding, pass: string, number?: number): Fault {
  const { name, verdict } = finding;
  const cause = `${pass} counterexample`;
  return {
    kind: 'counterexample',
    pass,
    name,
    number,
    cause,
    details: [],
    finding: { name, verdict },
  };
}

export function courseOfLog(
  banners: readonly Banner[],
  invocations: readonly Invocation[] = [],
): Course {
  const trace = recordAll(new LogTrace(banners));
  const stages = new LogStages(trace);
  const parts = [...trace.recording.stateAt(0).values()];
  const ends = banners.filter(({ when }) => when === 'after');
  return {
    isStepwise: true,
    names: parts.filter(({ isDefinition }) => isDefinition).map(({ name }) => name),
    changes: (isWanted) => stages.changes(isWanted),
    async blame(finding) {
      const { text: pass = '', invocation: time = 0 } = finding.step ?? {};
      const listed = invocations.at(ends.findIndex(({ number }) => number === time));
      const number = listed?.pass === pass ? listed.number : undefined;
      const before = trace.textAt(time - JUST_BEFORE);
      return { fault: miscompilation(finding, pass, number), before };
    },
  };
}

/** A module of a real LLVM, or why irlab cannot read it. */
function load(text: string): Module | string {
  const { module, diagnostics } = loadModule(new SourceText(text), 'input');
  return module ?? `irlab cannot read this IR: ${firstErrorIn(diagnostics)?.message}`;
}

function definitionsIn(text: string): Map<string, TextSnapshot> {
  const definitions = partsOf(text).parts.filter(({ isDefinition }) => isDefinition);
  return new Map(definitions.map((part) => [part.name, part]));
}

/** The functions that differ between two modules, paired by name. */
function changedFunctions(before: string, after: string): ModuleChange['functions'] {
  const [old, young] = [load(before), load(after)];
  if (typeof old === 'string' || typeof young === 'string') {
    const problem = typeof old === 'string' ? old : (young as string);
    return Array.from(definitionsIn(after).keys(), (name) => ({ name, problem }));
  }
  const [oldTexts, newTexts] = [old, young].map((module) => definitionsIn(printModule(module)));
  const targets = definitionsByName(young);
  return [...definitionsByName(old)].flatMap(([name, source]) => {
    const [target, was, is] = [targets.get(name), oldTexts.get(name), newTexts.get(name)];
    if (!target || !was || !is) return [];
    const isAlike = withoutModuleNumbers(was.text) === withoutModuleNumbers(is.text);
    return isAlike && hasSameContents(was, is) ? [] : { name, source, target };
  });
}

export function courseOfEnds(run: OutsideRun): Course {
  const { input, output, invocations, isOneStep } = run;
  const text = isOneStep ? (invocations.at(0)?.pass ?? '') : 'the pipeline';
  const functions = changedFunctions(input, output);
  const step = { number: 1, text, invocation: 1 };
  return {
    isStepwise: isOneStep || functions.length === 0,
    names: [...definitionsIn(output).keys()],
    changes: (isWanted = () => true) => [
      { step, share: 1, functions: functions.filter(({ name }) => isWanted(name, step)) },
    ],
    async blame(finding, check) {
      if (!isOneStep) return bisect(run, finding, check);
      const own = invocations.find(({ name }) => name === finding.name) ?? invocations.at(0);
      return { fault: miscompilation(finding, text, own?.number), before: input };
    },
  };
}

/**
 * Finds an invocation before which the function still refines the input, and after which it does
 * not. Refinement is transitive, so that invocation is wrong by itself.
 */
async function bisect(run: OutsideRun, finding: Finding, check: Checker): Promise<Located> {
  const definitionIn = (text: string): ReturnType<typeof definitionsByName> | undefined => {
    const module = load(text);
    return typeof module === 'string' ? undefined : definitionsByName(module);
  };
  const source = definitionIn(run.input)?.get(finding.name);
  const scenario = exampleIn(finding.verdict)?.target.scenario;
  const isWrongIn = (text: string): boolean => {
    const target = definitionIn(text)?.get(finding.name);
    if (!source || !target || !scenario) return false;
    const isDirect = !source.hasLocalLinkage && !finding.verdict.detail.startsWith('called from');
    if (
      isDirect &&
      new Judge({ source, target }).judge(scenario, THOROUGH.steps).kind === 'different'
    )
      return true;
    return (
      testRefinement({ source, target }, isDirect ? QUICK : THOROUGH).kind === 'counterexample'
    );
  };
  let right = { number: 1, text: run.input };
  let wrong = { number: run.invocations.length + 1, text: run.output };
  while (wrong.number - right.number > 1) {
    const number = (right.number + wrong.number) >> 1;
    const text = (await run.moduleBefore(number)) ?? right.text;
    if (isWrongIn(text)) wrong = { number, text };
    else right = { number, text };
  }
  // The function that this invocation changed may be one that the wrong one calls.
  const step = { number: 1, text: '', invocation: right.number };
  const functions = changedFunctions(right.text, wrong.text);
  const own = (await firstWrong([{ step, share: 1, functions }], check)) ?? finding;
  const { pass } = run.invocations[right.number - 1];
  return { fault: miscompilation(own, pass, right.number), before: right.text };
}
