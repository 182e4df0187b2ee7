/** Gives the turn of any one function: a kept one if that still holds, or else a new one, taken alone. */
import { edgesOf } from '../../core/analysis/call-graph/edges';
import { libraryNameOf } from '../../core/facts/library';
import { cloneModule } from '../../core/ir/clone';
import { setFunctionAttributes } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { SourcePlaces } from '../../core/ir/source-places';
import { VOID } from '../../core/ir/types';
import { present } from '../../core/support/invariant';
import type { Call } from '../../pipeline/invocation';
import type { Counters, RunSettings } from '../../pipeline/invoker';
import { PipelineRun, startOf } from '../../pipeline/run';
import type { Pipeline } from '../../pipeline/tree';
import type { Groundwork } from '../groundwork';
import { Recorder } from '../recorder';
import { globalsUsedBy, mayBeChanged } from './shared-globals';
import { addsDeclaration, sideEditsOf, TurnCounter, type Turn } from './turn';

/** A function that has to wait for more instructions than this waits for the whole run. */
const MAX_INSTRUCTIONS_AHEAD = 20_000;

export class TurnTaker {
  /** In the order of their turns. */
  private readonly ranks: ReadonlyMap<IRFunction, number>;
  /** Those that have been settled. One that cannot be taken alone has no turn. */
  private readonly turns = new Map<IRFunction, Turn | undefined>();
  /** Whether some function has come out with other attributes than its kept turn gave it. */
  private hasNewAttributes = false;

  constructor(
    private readonly groundwork: Groundwork,
    private readonly pipeline: Pipeline,
    private readonly kept: ReadonlyMap<number, Turn> = new Map(),
  ) {
    this.ranks = new Map(groundwork.module.definitions.map((fn, rank) => [fn, rank]));
  }

  /** Gives nothing unless it is sure to be what the whole run will do. */
  ahead(fn: IRFunction): Turn | undefined {
    const needed = new Set([fn]);
    for (const caller of needed) {
      if (!this.turns.has(caller))
        for (const callee of this.earlierCallees(caller)) needed.add(callee);
    }
    const unknown = [...needed].filter((other) => other !== fn && !this.kept.has(other.id));
    const size = unknown.reduce((sum, { instructionCount }) => sum + instructionCount, 0);
    if (size > MAX_INSTRUCTIONS_AHEAD) return undefined;
    if ([...needed].some((other) => this.mayMeetChangedGlobal(other))) return undefined;
    for (const other of [...needed].sort((a, b) => this.rankOf(a) - this.rankOf(b))) {
      if (!this.settle(other)) return undefined;
    }
    const turn = this.turns.get(fn);
    // The name of a new variable depends on how many others were made before it.
    return turn && (!turn.places || sideEditsOf(turn).every(addsDeclaration)) ? turn : undefined;
  }

  *all(): Generator<void, Turn[] | undefined> {
    const turns: Turn[] = [];
    for (const fn of this.ranks.keys()) {
      const turn = this.settle(fn);
      if (!turn) return undefined;
      turns.push(turn);
      yield;
    }
    return turns;
  }

  /** The turn of a function whose earlier callees are settled, on a copy of no more than it needs. */
  start(id: number, settings: RunSettings, counters?: Counters): PipelineRun {
    const { module } = this.groundwork;
    const fn = present(
      module.definitions.find((own) => own.id === id),
      'the function of a turn',
    );
    const neighbours = edgesOf(fn);
    // A pass may want to call a library function, and must then know that the module defines it.
    const isUnneeded = (other: IRFunction): boolean =>
      other !== fn && !neighbours.has(other) && !libraryNameOf(other);
    const copy = cloneModule(module, { functions: new Set(module.definitions.filter(isUnneeded)) });
    const copies = new Map(copy.definitions.map((own) => [own.id, own]));
    for (const callee of this.earlierCallees(fn)) {
      const [own, turn] = [copies.get(callee.id), this.turns.get(callee)];
      if (own && turn) setFunctionAttributes(own, turn.attributes);
    }
    const from = { ...startOf(copy), ...(counters && { counters }) };
    return new PipelineRun(copy, this.pipeline, { ...settings, only: copies.get(id) }, from);
  }

  /** The kept turns tell which globals the earlier functions change. Without them, it is any that they could. */
  private mayMeetChangedGlobal(fn: IRFunction): boolean {
    const { groundwork, pipeline, kept } = this;
    const isEarlier = (other: IRFunction): boolean => this.rankOf(other) < this.rankOf(fn);
    const open = globalsUsedBy(fn).filter((global) => mayBeChanged(global, pipeline, isEarlier));
    if (open.length === 0) return false;
    const names = new Set(open.map((global) => groundwork.snapshotOf(global).name));
    return [...this.ranks.keys()].filter(isEarlier).some((other) => {
      const turn = kept.get(other.id);
      if (turn?.input !== groundwork.snapshotOf(other)) return true;
      return sideEditsOf(turn).some(({ name }) => names.has(name));
    });
  }

  private rankOf(fn: IRFunction): number {
    return this.ranks.get(fn) ?? Infinity;
  }

  /** Those whose attributes a function pass may have changed by this one's turn. */
  private earlierCallees(fn: IRFunction): IRFunction[] {
    const mayChange = ({ functionType, args }: IRFunction): boolean =>
      functionType.result !== VOID || args.some(({ attributes }) => attributes.has('byval'));
    return [...edgesOf(fn).keys()].filter(
      (callee) => this.rankOf(callee) < this.rankOf(fn) && mayChange(callee),
    );
  }

  private settle(fn: IRFunction): Turn | undefined {
    if (this.turns.has(fn)) return this.turns.get(fn);
    const kept = this.kept.get(fn.id);
    const holds =
      kept?.input === this.groundwork.snapshotOf(fn) &&
      !(this.hasNewAttributes && this.earlierCallees(fn).some((own) => this.hasChanged(own)));
    const turn = holds ? kept : this.take(fn);
    this.turns.set(fn, turn);
    this.hasNewAttributes ||= this.hasChanged(fn);
    return turn;
  }

  private hasChanged(fn: IRFunction): boolean {
    const [now, then] = [this.turns.get(fn), this.kept.get(fn.id)];
    return !now || !then || now.attributes.key !== then.attributes.key;
  }

  private take(fn: IRFunction): Turn | undefined {
    const before = (call: Call): void => {
      counter.note(call);
      recorder.before(call);
    };
    const run = this.start(fn.id, { explain: true, verify: true, before });
    const recorder = new Recorder(run.module, this.groundwork.snapshots, this.pipeline);
    const counter = new TurnCounter(recorder.recording);
    const places = new SourcePlaces(run.module);
    for (const invocation of run) {
      if (invocation.failure) return undefined;
      recorder.after(invocation);
    }
    const copy = present(
      run.module.definitions.find(({ id }) => id === fn.id),
      'a copy',
    );
    return { ...counter.turnOf(copy, this.groundwork.snapshotOf(fn)), places };
  }
}
