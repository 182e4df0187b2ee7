/** Where functions take turns, a whole run can be avoided: by a look ahead, or with the turns kept from before an edit. */
import type { IRFunction } from '../../core/ir/function';
import type { SourcePlaces } from '../../core/ir/source-places';
import { present } from '../../core/support/invariant';
import type { RunSettings } from '../../pipeline/invoker';
import type { PipelineRun } from '../../pipeline/run';
import type { Pipeline } from '../../pipeline/tree';
import type { Groundwork } from '../groundwork';
import { Stepper } from '../stepper';
import { JoinedTurns } from './join';
import { TurnTaker } from './taker';
import type { Results, Turn, TurnCounter } from './turn';

/** With no function chosen, how many to try in search of one that changes. */
const MAX_TRIED = 20;

/** A recording that was put together from turns, with no run of its own. */
export interface Assembly {
  readonly joined: JoinedTurns;
  readonly places: SourcePlaces | undefined;
  readonly stepper?: Stepper;
}

export class Shortcuts {
  private readonly input: Groundwork['snapshots'];
  private readonly kept: Results | undefined;
  private readonly taker: TurnTaker;

  /** With `command`, which stands for the pipeline, it uses and leaves results in the groundwork. */
  constructor(
    private readonly groundwork: Groundwork,
    private readonly pipeline: Pipeline,
    private readonly command: string | undefined,
  ) {
    this.input = groundwork.snapshots;
    if (groundwork.kept?.command === command) this.kept = groundwork.kept;
    this.taker = new TurnTaker(groundwork, pipeline, this.kept?.turns);
  }

  /** The diff of one function need not wait for thousands of others. */
  lookAhead(name: string | undefined): (Assembly & { readonly name: string }) | undefined {
    const { groundwork } = this;
    const { definitions } = groundwork.module;
    const chosen = definitions.find((fn) => groundwork.snapshotOf(fn).name === name);
    for (const fn of chosen ? [chosen] : definitions.slice(0, MAX_TRIED)) {
      const turn = this.taker.ahead(fn);
      if (!turn) return undefined;
      if (!chosen && turn.runs.every(({ edits }) => edits.length === 0)) continue;
      const joined = new JoinedTurns(this.input);
      joined.add(turn);
      return { name: turn.input.name, joined, places: turn.places ?? this.kept?.places };
    }
    return undefined;
  }

  /** After an edit to one function, only its turn is taken again, and those that it has a say in. */
  *reuseKept(): Generator<void, Assembly | undefined> {
    const { kept, taker, pipeline } = this;
    const turns = kept && (yield* taker.all());
    if (!kept || !turns) return undefined;
    const joined = new JoinedTurns(this.input);
    for (const turn of turns) {
      const old = present(kept.turns.get(turn.input.id), 'a kept turn');
      if (turn === old) joined.add(turn);
      else if (!joined.addInstead(turn, old)) return undefined;
      if (turn.places) kept.places.takeIn(turn.places);
      yield;
    }
    this.keep(joined.turns, kept.places);
    const runTowards = (invocation: number, settings: RunSettings): PipelineRun => {
      const { id, counters } = joined.around(invocation);
      return taker.start(id, settings, counters);
    };
    const stepper = new Stepper({ pipeline, runTowards }, joined.recording);
    return { joined, places: kept.places, stepper };
  }

  /** Keeps the turns of a whole run, for the next edit. */
  keepRun({ module }: PipelineRun, counter: TurnCounter, places: SourcePlaces): void {
    const turnOf = (fn: IRFunction): Turn => counter.turnOf(fn, this.groundwork.snapshotOf(fn));
    this.keep(module.definitions.map(turnOf), places);
  }

  private keep(turns: readonly Turn[], places: SourcePlaces): void {
    const { groundwork, command } = this;
    if (command === undefined) return;
    groundwork.kept = { command, turns: new Map(turns.map((own) => [own.input.id, own])), places };
  }
}
