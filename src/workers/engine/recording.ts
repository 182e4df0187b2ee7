import { alignSections, countChanges, type Matching } from '../../diff/align';
import type { Listing, Section } from '../../diff/listing';
import type { RecordedEdit, Remark } from '../../pipeline/remarks';
import {
  WHOLE_MODULE,
  type Failure,
  type RemarkView,
  type StepSummary,
  type ViewRequest,
} from './protocol';
import { withOriginalIds } from './replay-ids';
import type { StepOutcome, Trace } from './trace';

/** A remark, with what only the engine needs to know of it. */
export interface Entry {
  readonly view: RemarkView;
  readonly remark: Remark;
}

/** The two listings that a view compares, and what was said between them. */
export interface Scene {
  readonly before: Listing;
  readonly after: Listing;
  readonly matching: Matching;
  readonly entries: readonly Entry[];
  /** The edits that explain the differences, for each of `entries`. */
  readonly editsOf: (entry: Entry) => readonly RecordedEdit[];
  /** Set for a first look, in which the passes have run on this function alone. */
  readonly onlyFunction?: string;
}

function entriesOf(
  remarks: readonly Remark[],
  step: number,
  names: ReadonlyMap<number | undefined, string>,
): Entry[] {
  let rewrites = 0;
  return remarks.map((remark) => {
    const { kind, phrases, functionId } = remark;
    const rewrite = kind === 'rewrite' ? ++rewrites : undefined;
    return {
      remark,
      view: { kind, phrases, step, rewrite, function: names.get(functionId) ?? '' },
    };
  });
}

/** What a trace has produced so far: a listing after each step, and the remarks of each. */
export class Recording {
  /** The input, and then the result of each step. */
  readonly listings: Listing[];
  readonly entries: Entry[] = [];
  private rival: StepOutcome | undefined;
  private lastReplay: { key: string; scene: Scene } | undefined;
  private lastLook: { key: string; scene: Scene | undefined } | undefined;
  private failed = false;

  constructor(readonly trace: Trace) {
    this.listings = [trace.input];
  }

  /** How many steps have given a result. */
  get goodSteps(): number {
    return this.listings.length - (this.failed ? 2 : 1);
  }

  get isFinished(): boolean {
    return this.failed || this.listings.length > this.trace.steps.length;
  }

  /** Runs the next step. With `failure`, records that in place of running it. */
  advance(failure?: Failure): StepSummary {
    const before = this.listings[this.listings.length - 1];
    const outcome: StepOutcome = failure
      ? { listing: before, remarks: [], failure }
      : this.trace.advance();
    const step = this.listings.push(outcome.listing) - 1;
    this.failed = outcome.failure !== undefined;

    const names = new Map([...before, ...outcome.listing].map((s) => [s.functionId, s.name]));
    for (const entry of entriesOf(outcome.remarks, step, names)) this.entries.push(entry);

    const summary = { added: 0, removed: 0, failure: outcome.failure, logs: outcome.logs };
    for (const pair of alignSections(before, outcome.listing)) {
      const { added, removed } = countChanges(pair, this.trace.matching);
      summary.added += added;
      summary.removed += removed;
    }
    return summary;
  }

  sceneOf(request: ViewRequest): Scene {
    const { step, rewrite, compare } = request;
    const { listings, trace } = this;
    const latest = listings[listings.length - 1];
    const whole: Scene = {
      before: listings[0],
      after: latest,
      matching: trace.matching,
      entries: this.entries,
      editsOf: ({ remark }) => remark.edits,
    };
    if (compare && trace.rival) {
      this.rival ??= trace.rival();
      if (this.rival.failure) throw new Error(this.rival.failure.message);
      return { ...whole, before: latest, after: this.rival.listing, matching: 'text', entries: [] };
    }
    const isAwaited = !this.isFinished && (step ?? Infinity) >= listings.length;
    const look = isAwaited && request.function !== WHOLE_MODULE && this.firstLook(request, whole);
    if (look) return look;
    if (step === undefined) return whole;
    const entries = this.entries.filter(({ view }) => view.step === step);
    const [before = latest, after = latest] = listings.slice(step - 1);
    const scene = { ...whole, before, after, entries };
    const chosen = rewrite && entries.find(({ view }) => view.rewrite === rewrite);
    return chosen ? this.replayed(scene, chosen) : scene;
  }

  private firstLook({ function: wanted, step }: ViewRequest, whole: Scene): Scene | undefined {
    const key = `${step} ${wanted}`;
    if (this.lastLook?.key === key) return this.lastLook.scene;
    const look = this.trace.firstLook?.(wanted, step);
    const { input } = this.trace;
    const inputWith = (own: Section): Listing =>
      input.map((section) => (section.functionId === own.functionId ? own : section));
    const names = new Map(input.map(({ functionId, name }) => [functionId, name]));
    const scene = look && {
      ...whole,
      before: inputWith(look.before),
      after: inputWith(look.after),
      entries: look.remarks.flatMap((remarks, index) => entriesOf(remarks, index + 1, names)),
      onlyFunction: look.after.name,
    };
    this.lastLook = { key, scene };
    return scene;
  }

  /** Narrows a step's scene to one rewrite, whose reason then uses the numbers of that moment. */
  private replayed(scene: Scene, chosen: Entry): Scene {
    const { step, rewrite = 0 } = chosen.view;
    const key = `${step} ${rewrite}`;
    if (this.lastReplay?.key === key) return this.lastReplay.scene;
    const replay = this.trace.replay?.(step, rewrite);
    if (!replay) return scene;
    const originals = this.entries.map(({ remark }) => remark);
    const { before, after, phrases } = withOriginalIds(replay, originals);
    const current = { ...chosen, view: { ...chosen.view, phrases } };
    const narrowed: Scene = {
      ...scene,
      before,
      after,
      entries: scene.entries.map((entry) => (entry === chosen ? current : entry)),
      editsOf: (entry) => (entry === current ? entry.remark.edits : []),
    };
    this.lastReplay = { key, scene: narrowed };
    return narrowed;
  }
}
