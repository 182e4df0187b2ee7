/** The list of steps, for one function or for the whole module. */
import { groupedBy } from '../../core/support/lists';
import type { ChangeCount } from '../../diff/align';
import { sentenceOf } from '../../pipeline/remarks';
import { MAX_STEPS_IN_STRIP, WHOLE_MODULE, type Outline, type OutlineRow } from '../protocol';
import type { Edit, Run } from '../recording';
import type { Trace } from '../trace';
import { candidatesOf, editsOf, entriesIn, passTitle } from './place';

export function outlineOf(trace: Trace, subject: string): Outline {
  const { steps, recording } = trace;
  const isList =
    steps.length > MAX_STEPS_IN_STRIP || steps.some(({ hasModuleAfter }) => !hasModuleAfter);
  let name = isList ? subject : WHOLE_MODULE;
  const functions = name === WHOLE_MODULE && isList ? recording.functionNames : [];
  // Changes in the order of time say more than totals, if they are all of one function.
  if (functions.length === 1 && !trace.isLog) [name] = functions;
  const [input, output] = [0, Infinity].map((time) => sizesAt(trace, isList ? name : '', time));
  const rows = new RowMaker(trace, name, input).rows();
  return { function: subject, isList, inputSize: total(input), outputSize: total(output), rows };
}

type Sizes = ReadonlyMap<string, number>;

function sizesAt({ recording }: Trace, subject: string, time: number): Sizes {
  const names = subject === WHOLE_MODULE ? recording.functionNames : [subject];
  return new Map(names.map((name) => [name, recording.snapshotAt(name, time)?.size ?? 0]));
}

function total(sizes: Sizes): number {
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

export function sumOf(edits: readonly ChangeCount[]): ChangeCount {
  const sum = (side: keyof ChangeCount): number => edits.reduce((all, own) => all + own[side], 0);
  return { added: sum('added'), removed: sum('removed') };
}

/** Why a step has not changed the subject in these runs of it. */
export function idlenessOf(
  trace: Trace,
  step: number,
  all: readonly Run[],
  subject: string,
): Pick<OutlineRow, 'status' | 'why'> {
  const { name, whenIdle, isLoopPass } = trace.steps[step - 1];
  const runs = all.filter(({ pass }) => pass === name);
  const made = runs.filter(({ skipped }) => !skipped);
  const unseen = made.at(0)?.unseen;
  if (unseen) return { status: 'not shown', why: unseen };
  if (made.length > 0) {
    const entries = entriesIn(made, subject);
    if (entries.some(({ view }) => view.kind === 'rewrite')) {
      return { status: 'idle', why: 'what it did was changed back' };
    }
    const missed = entries.find(({ view }) => view.kind === 'missed');
    const why = missed ? sentenceOf(missed.view.phrases) : whenIdle;
    return { status: 'idle', why };
  }
  if (runs.length > 0) return { status: 'not run', why: runs[0].skipped };
  if (trace.summaries[step - 1]?.isPartial ?? true) return { status: 'waiting' };
  if (
    subject !== WHOLE_MODULE &&
    !trace.recording.latest(subject)?.isDefinition &&
    all.length === 0
  ) {
    return { status: 'not run', why: 'the function has been deleted' };
  }
  return { status: 'not run', why: isLoopPass ? 'there is no loop' : undefined };
}

type Timed = readonly [time: number, row: OutlineRow];

class RowMaker {
  private readonly isWhole: boolean;
  /** As far as the rows have come. */
  private readonly sizes: Map<string, number>;
  private size: number;

  constructor(
    private readonly trace: Trace,
    private readonly subject: string,
    input: Sizes,
  ) {
    this.sizes = new Map(input);
    this.size = total(input);
    this.isWhole = subject === WHOLE_MODULE;
  }

  rows(): OutlineRow[] {
    const { trace, subject, isWhole } = this;
    const { steps, summaries, recording } = trace;
    const runs = isWhole ? recording.runs : recording.runsOn(subject);
    if (trace.isLog) return this.rowsOfLog(runs);
    const byStep = groupedBy(runs, ({ step }) => step);
    const timed: Timed[] = [];
    let time = 0;
    for (const [index, { name: pass, hasModuleAfter }] of steps.entries()) {
      const step = index + 1;
      const own = byStep.get(step) ?? [];
      const changes = own.filter((run) => editsOf(run, subject).length > 0);
      const hasFailed = summaries[index]?.failure !== undefined;
      const isByChange = !isWhole && !hasModuleAfter;
      // A step that never ran on the function stands after the one before it.
      time = isWhole ? step : (own.at(0)?.invocation ?? time);
      if (isByChange) for (const run of changes) timed.push([run.invocation, this.rowOfRun(run)]);
      if (hasFailed) {
        const row = { step, pass, status: 'failed', added: 0, removed: 0 } as const;
        timed.push([isByChange ? Infinity : time, row]);
      } else if (!isByChange && changes.length > 0) {
        timed.push([time, this.rowOfStep(step, changes)]);
      } else if (!changes.some((run) => run.pass === pass)) {
        const first = isByChange ? own.find((run) => run.pass === pass)?.invocation : undefined;
        const row = { step, invocation: first, pass, added: 0, removed: 0 };
        timed.push([first ?? time, { ...row, ...idlenessOf(trace, step, own, subject) }]);
      }
    }
    return timed.sort(([a], [b]) => a - b).map(([, row]) => row);
  }

  /** A log has no steps as written, so each run is a row. For the whole module, that is too many. */
  private rowsOfLog(runs: readonly Run[]): OutlineRow[] {
    const { trace, subject, isWhole } = this;
    const listed = new Set(
      isWhole ? runs.flatMap((run) => (run.edits.length > 0 ? run.step : [])) : [],
    );
    return runs.flatMap((run) => {
      if (editsOf(run, subject).length > 0) return this.rowOfRun(run);
      const { step, invocation, isAside } = run;
      if (isAside) return [];
      if (isWhole ? listed.has(step) : !trace.recording.snapshotAt(subject, invocation)) return [];
      listed.add(step);
      const row = { ...this.headOf(run), added: 0, removed: 0 };
      return { ...row, ...idlenessOf(trace, step, [run], subject) };
    });
  }

  private headOf(run: Run): Pick<OutlineRow, 'step' | 'invocation' | 'pass' | 'alias' | 'unit'> {
    const { step, invocation, pass, names } = run;
    const units = [run.loop, this.isWhole && run.edits.length > 0 && names?.join(', ')];
    const unit = units.filter(Boolean).join(' in ') || undefined;
    return { step, invocation, pass, alias: this.trace.steps[step - 1].alias, unit };
  }

  private rowOfRun(run: Run): OutlineRow {
    const edits = editsOf(run, this.subject);
    const row = { ...this.headOf(run), ...sumOf(edits), size: this.sizeAfter(edits) };
    const candidates = candidatesOf(run, this.subject);
    if (!candidates) return { ...row, status: 'changed' };
    return {
      ...row,
      status: candidates.length > 1 || candidates[0] === run.pass ? 'uncertain' : 'changed',
      pass: passTitle(run, this.subject),
      alias: candidates.join(', '),
    };
  }

  private rowOfStep(step: number, changes: readonly Run[]): OutlineRow {
    const { trace, subject, isWhole } = this;
    const { name: pass, hasModuleAfter } = trace.steps[step - 1];
    const edits = changes.flatMap((run) => editsOf(run, subject));
    const net = { before: edits[0].before, after: edits[edits.length - 1].after };
    const count = isWhole || edits.length === 1 ? sumOf(edits) : trace.count(net);
    const size = this.sizeAfter(edits);
    const row = { step, pass, ...count, size: hasModuleAfter ? size : undefined };
    if (changes.some((run) => run.pass === pass)) return { ...row, status: 'changed' };
    // Only the passes that prepare loops for it have changed anything.
    const authors = [...new Set(changes.map((run) => run.pass))].join(', ');
    return { ...row, status: 'changed', pass: authors, unit: `ahead of ${pass}` };
  }

  /** For the whole module, it is to be asked of all edits in turn. */
  private sizeAfter(all: readonly Edit[]): number | undefined {
    const edits = all.filter(({ isExcerpt }) => !isExcerpt);
    if (edits.length === 0) return undefined;
    if (!this.isWhole) return edits[edits.length - 1].after?.size ?? 0;
    for (const { name, after } of edits) {
      this.size += (after?.size ?? 0) - (this.sizes.get(name) ?? 0);
      this.sizes.set(name, after?.size ?? 0);
    }
    return this.size;
  }
}
