/** Puts turns that were taken at different times together, into the recording of one run. */
import { countLeading } from '../../core/support/bisect';
import type { ModuleSnapshot } from '../../diff/snapshot';
import type { Counters } from '../../pipeline/invoker';
import { Backdater } from '../backdater';
import { Recording, type Edit, type Entry, type Run } from '../recording';
import { addsDeclaration, sideEditsOf, type Turn } from './turn';

export class JoinedTurns {
  readonly recording: Recording<ModuleSnapshot>;
  /** With the numbers that they have in the recording. */
  readonly turns: Turn[] = [];
  /** At the start of each of those. */
  private readonly starts: Counters[] = [];
  private readonly backdater: Backdater;
  private readonly rewrites: number[] = [];
  private invocations = 0;
  /** The globals that a turn so far has changed, other than its own function. */
  private readonly touched = new Set<string>();

  constructor(input: readonly ModuleSnapshot[]) {
    this.recording = new Recording(input);
    this.backdater = new Backdater(this.recording);
  }

  get runCount(): number {
    return this.turns.reduce((sum, { runCount }) => sum + runCount, 0);
  }

  /** The turn that an invocation belongs to. */
  around(invocation: number): { readonly id: number; readonly counters: Counters } {
    const at = countLeading(this.turns, ({ start }) => start < invocation) - 1;
    return { id: this.turns[at].input.id, counters: this.starts[at] };
  }

  add(turn: Turn, editsOf = (run: Run<ModuleSnapshot>) => run.edits): void {
    const { invocations, rewrites } = this;
    this.starts.push({ invocations, bisected: 0, rewrites: [...rewrites] });
    const runs = turn.runs.map((run) =>
      this.renumbered(run, invocations - turn.start, editsOf(run)),
    );
    for (const run of runs) {
      this.recording.apply(run);
      this.backdater.note(run);
    }
    for (const edit of sideEditsOf(turn)) if (edit.before) this.touched.add(edit.name);
    this.turns.push({ ...turn, start: invocations, runs, places: undefined });
    this.invocations += turn.invocationCount;
  }

  /**
   * Adds a turn in the place of an old one, if the later turns cannot tell them apart: both added the
   * same declarations, and did nothing else outside their function.
   */
  addInstead(turn: Turn, old: Turn): boolean {
    const [ours, theirs] = [turn, old].map(sideEditsOf);
    if (![...ours, ...theirs].every(addsDeclaration) || this.meetsTouched(turn)) return false;
    // Taken alone, it has also declared what an earlier turn did.
    const added = ours.filter(({ name }) => !this.recording.latest(name));
    if (added.length !== theirs.length || added.some(({ name }, at) => name !== theirs[at].name)) {
      return false;
    }
    const inPlace = (edit: Edit<ModuleSnapshot>): Edit<ModuleSnapshot>[] =>
      edit.name === turn.input.name ? [edit] : theirs.filter(({ name }) => name === edit.name);
    this.add(turn, ({ edits }) => edits.flatMap(inPlace));
    return true;
  }

  private meetsTouched({ input, runs }: Turn): boolean {
    const versions = [input, ...runs.flatMap(({ edits }) => edits.map(({ after }) => after))];
    return [...this.touched].some((name) =>
      versions.some((version) => version?.kind === 'function' && version.mentions(name)),
    );
  }

  private renumbered(
    old: Run<ModuleSnapshot>,
    shift: number,
    edits: readonly Edit<ModuleSnapshot>[],
  ): Run<ModuleSnapshot> {
    const { rewrites } = this;
    const entries: Entry[] = [];
    const run = { ...old, invocation: old.invocation + shift, edits, entries };
    for (const { view, remark, names } of old.entries) {
      const rewrite = view.rewrite && (rewrites[run.step] = (rewrites[run.step] ?? 0) + 1);
      const invocation = view.invocation && run.invocation;
      entries.push({ view: { ...view, invocation, rewrite }, remark, names, run });
    }
    return run;
  }
}
