/** Shows single rewrites, by making a change again and taking snapshots between its rewrites. */
import type { Module } from '../core/ir/module';
import { writerById } from '../diff/piece';
import { FrameSnapshot, GlobalSnapshot, type ModuleSnapshot } from '../diff/snapshot';
import type { Remark } from '../pipeline/remarks';
import type { Replayer } from '../pipeline/replay';
import type { Entry, Recording, Run } from './recording';
import type { Replay } from './trace';

/** One replay serves the rewrites around the one that was asked for: at most so many each way. */
const MAX_NEIGHBOURS = 20;
/** And only as many as can be had by printing this many instructions. */
const MAX_INSTRUCTIONS_PRINTED = 20_000;

type Moment = ReadonlyMap<string, ModuleSnapshot>;

interface Stretch {
  readonly run: Run;
  /** The number of its first rewrite. */
  readonly from: number;
  /** Before each rewrite, and after the last. */
  readonly moments: readonly Moment[];
  /** All the rewrites of the run up to the last, as they were made this time. */
  readonly rewrites: readonly Remark[];
  readonly recordedIds: ReadonlyMap<number, number>;
}

const isRewrite = ({ kind }: Remark): boolean => kind === 'rewrite';

export class Stepper {
  private stretch: Stretch | undefined;

  constructor(
    private readonly replayer: Pick<Replayer, 'pipeline' | 'runTowards'>,
    private readonly recording: Recording<ModuleSnapshot>,
  ) {}

  has({ run, view: { rewrite = 0 } }: Entry): boolean {
    const { stretch } = this;
    if (stretch?.run !== run) return false;
    return rewrite >= stretch.from && rewrite < stretch.from + stretch.moments.length - 1;
  }

  replay(entry: Entry): Replay<ModuleSnapshot> | undefined {
    const run = this.recording.runAt(entry.run.invocation);
    if (!run) return undefined;
    const rewrites = run.entries.filter(({ remark }) => isRewrite(remark));
    // A change of one rewrite is that rewrite.
    if (rewrites.length === 1)
      return { parts: new Map(run.edits.map((edit) => [edit.name, edit])) };
    if (!this.has(entry)) this.stretch = this.stretchAround(run, rewrites, rewrites.indexOf(entry));
    // A user's pass may do something else the second time.
    if (!this.stretch || !this.has(entry)) return undefined;

    const { from, moments, recordedIds } = this.stretch;
    const [before, after] = moments.slice((entry.view.rewrite ?? 0) - from);
    const names = this.partsOf(run).map(({ name }) => name);
    const recordedId = (id: number): number => recordedIds.get(id) ?? id;
    const phrases = this.stretch.rewrites.at(rewrites.indexOf(entry))?.phrases;
    return {
      parts: new Map(
        names.map((name) => [name, { before: before.get(name), after: after.get(name) }]),
      ),
      phrases: phrases?.map(({ text, valueId }) => ({
        text,
        valueId: valueId && recordedId(valueId),
      })),
      recordedId,
    };
  }

  /** What the run touched, as it was before the run, or else after. */
  private partsOf({ edits, entries, invocation }: Run<ModuleSnapshot>): ModuleSnapshot[] {
    const names = new Set([...edits.map(({ name }) => name), ...entries.flatMap((e) => e.names)]);
    const at = (name: string, time: number): ModuleSnapshot | undefined =>
      this.recording.snapshotAt(name, time);
    return [...names].flatMap((name) => at(name, invocation - 1) ?? at(name, invocation) ?? []);
  }

  private stretchAround(
    run: Run<ModuleSnapshot>,
    recorded: readonly Entry[],
    index: number,
  ): Stretch {
    const parts = this.partsOf(run);
    const size = parts.reduce((sum, part) => sum + part.size, 1);
    const reach = Math.min(MAX_NEIGHBOURS, Math.floor(MAX_INSTRUCTIONS_PRINTED / size / 2));
    const numbers = recorded
      .slice(Math.max(0, index - reach), index + reach + 1)
      .map(({ view }) => view.rewrite ?? 0);

    let start: Moment = new Map();
    const moments: Moment[] = [];
    const look = (): void =>
      void moments.push(momentOf(replay.module, parts, moments.at(-1) ?? start));
    const { pass } = this.replayer.pipeline.steps[run.step - 1];
    const replay = this.replayer.runTowards(run.invocation, {
      explain: (other) => other === pass,
      stopAfter: { step: run.step, rewrite: numbers[numbers.length - 1] },
      beforeChange: ({ number }) => {
        if (number === run.invocation) start = momentOf(replay.module, parts, start);
      },
      watch: { from: numbers[0], look },
    });
    const rewrites: Remark[] = [];
    for (const { number, remarks } of replay) {
      if (number >= run.invocation) for (const r of remarks) if (isRewrite(r)) rewrites.push(r);
    }
    look();

    // The two runs have the same values in the same places at the start, and make the same edits.
    const recordedIds = new Map<number, number>();
    const pair = (now: readonly number[], then: readonly number[]): void =>
      now.forEach((id, at) => recordedIds.set(id, then[at] ?? id));
    const editedIds = ({ edits }: Remark): number[] => edits.map(({ valueId }) => valueId);
    for (const part of parts) pair(idsIn(start.get(part.name)), idsIn(part));
    rewrites.forEach((own, at) =>
      pair(editedIds(own), editedIds((recorded[at] ?? { remark: own }).remark)),
    );
    return { run, from: numbers[0], moments, rewrites, recordedIds };
  }
}

function idsIn(snapshot: ModuleSnapshot | undefined): number[] {
  if (snapshot?.kind !== 'function') return [];
  return [
    ...snapshot.pieces[0].values.ids,
    ...snapshot.pieces.map(({ id }) => id),
    ...snapshot.lines.map(({ ownerId }) => ownerId),
  ];
}

/** A global that the pipeline has made has another id in a replay, but the same name. */
function momentOf(module: Module, parts: readonly ModuleSnapshot[], earlier: Moment): Moment {
  const byId = new Map(module.globals.map((global) => [global.id, global]));
  const writer = writerById(module);
  const moment = new Map<string, ModuleSnapshot>();
  for (const part of parts) {
    if (part.kind === 'frame') {
      moment.set(part.name, new FrameSnapshot(module));
      continue;
    }
    const global = byId.get(part.id) ?? module.symbols.get(part.symbol);
    const last = earlier.get(part.name);
    if (!global) continue;
    const snapshot = new GlobalSnapshot(global, part, writer);
    moment.set(part.name, snapshot.detach(last?.kind === 'frame' ? undefined : last));
  }
  return moment;
}
