/** All that a side has done by some point, as terms over its inputs. */
import { mergeHistories, type History } from '../memory/history';
import type { Region } from '../memory/regions';
import { ite } from '../terms/logic';
import { choose } from '../terms/sums';
import type { Term } from '../terms/term';
import type { Join } from './paths';

export const COUNT_WIDTH = 16;

export interface Contents {
  readonly history: History;
  /** For an object that the function made. */
  readonly isAlive: Term;
  /** For the others: how many events there had been after the last that may have freed them. */
  readonly epoch: Term;
  /** Whether code outside may know of it without being handed a pointer. */
  readonly hasEscaped: boolean;
}

export class State {
  constructor(
    /** When control is here. */
    public reached: Term,
    /** How many events there have been. */
    public count: Term,
    /** A global that has not been written by name is left out, and is part of `outside`. */
    readonly memory: Map<Region, Contents>,
    readonly outside: Region,
  ) {}

  /** A copy, for the runs in which the condition holds. */
  fork(reached = this.reached): State {
    return new State(reached, this.count, new Map(this.memory), this.outside);
  }

  contentsOf(region: Region): Contents | undefined {
    return (
      this.memory.get(region) ??
      (region.kind === 'global' ? this.memory.get(this.outside) : undefined)
    );
  }

  update(region: Region, change: Partial<Contents>): void {
    const contents = this.contentsOf(region);
    if (contents) this.memory.set(region, { ...contents, ...change });
  }

  static merge(join: Join, states: readonly State[]): State {
    const memory = new Map<Region, Contents>();
    for (const state of states) {
      for (const region of state.memory.keys()) {
        if (memory.has(region)) continue;
        const contents = join.merge(
          states.map((one) => one.contentsOf(region)),
          chooseContents,
        );
        if (contents) memory.set(region, contents);
      }
    }
    const count = join.merge(
      states.map((state) => state.count),
      choose,
    );
    return new State(join.reached, count, memory, states[0].outside);
  }
}

function chooseContents(condition: Term, a?: Contents, b?: Contents): Contents | undefined {
  if (!a || !b || a === b) return a ?? b;
  return {
    history: mergeHistories(condition, a.history, b.history),
    isAlive: ite(condition, a.isAlive, b.isAlive),
    epoch: choose(condition, a.epoch, b.epoch),
    hasEscaped: a.hasEscaped || b.hasEscaped,
  };
}
