/**
 * Chunked delta debugging. A delta numbers the things it could change, its targets. The search
 * first tries changing all of them, then each half, each quarter and so on, and keeps every chunk
 * whose change leaves the text interesting. When that gains no more, it tries targets in pairs. It
 * knows nothing of what the text means.
 */
import {
  keyOf,
  PAIRS_DELTA,
  PIPELINE_DELTA,
  TIDY_DELTA,
  type Chunk,
  type Outcome,
  type Progress,
  type Snapshot,
  type Tester,
} from './protocol';

export interface SearchSettings {
  /** In the order to run them. */
  readonly deltas: readonly string[];
  readonly tidiesNames?: boolean;
  readonly maxRounds?: number;
  /** How many times to halve the chunks before the first attempt. */
  readonly startingGranularity?: number;
  /** Whether the test could give two answers for one text, as an outside program can. */
  readonly mayBeFlaky?: boolean;
}

/** Some deltas undo others. This many rounds without a shorter text mean they are only circling. */
const PATIENCE = 3;

/** How many of the latest gains are kept, to go back to if the test proves flaky. */
const MAX_KEPT_GAINS = 16;
/** How often the input may fail the test that it once passed, before the search gives up. */
const MAX_TRIES_OF_INPUT = 3;

/** The deltas whose targets are also tried in pairs: those that remove things. */
// prettier-ignore
const PAIRED = [
  PIPELINE_DELTA, 'functions', 'global-variables', 'basic-blocks', 'arguments', 'instructions',
  'operands-zero', 'twin-instructions', 'twin-operands',
];
/** How many pairs of one delta's targets are tried. That is all pairs of twenty. */
const MAX_PAIRS = 190;

type Steps<Result = void> = AsyncGenerator<Progress, Result>;

/** What is known while one delta's targets are being halved. */
interface Bisection {
  readonly taken: Chunk[];
  /** A chunk that failed is worth another try only after some other chunk has been taken. */
  readonly failedAt: Map<Chunk, number>;
  /** Two halves failed as a whole, so once one is taken the other is halved again without a try. */
  readonly otherHalves: Map<Chunk, Chunk>;
}

/**
 * Tells of each step. The last `improved` holds the result; leaving the loop stops the search. The
 * testers must have `start` as their baseline.
 */
export function search(
  start: Snapshot,
  testers: readonly Tester[],
  settings: SearchSettings,
): Steps {
  return new Search(start, testers, settings).run();
}

class Search {
  /** The snapshot on which each delta last found nothing, and so need not look at again. */
  private readonly exhausted = new Map<string, Snapshot>();

  private best: Snapshot;
  /** Oldest first. Only for a test that may be flaky. */
  private gains: Snapshot[] = [];
  /** The next pair must do better, or it and a delta that undoes it would take turns for ever. */
  private lastByPair: Snapshot | undefined;
  private hasGivenUp = false;

  constructor(
    private readonly start: Snapshot,
    private readonly testers: readonly Tester[],
    private readonly settings: SearchSettings,
  ) {
    this.best = start;
  }

  async *run(): Steps {
    const { deltas, maxRounds = Infinity, tidiesNames } = this.settings;
    const seen = new Set([keyOf(this.best)]);
    let shortest: Snapshot | undefined;
    let round = 0;
    let idleRounds = 0;
    while (round < maxRounds) {
      round++;
      const before = this.best;
      for (const delta of deltas) yield* this.runDelta(delta, round);
      if (this.hasGivenUp) break;

      const key = keyOf(this.best);
      let isStuck = this.best === before;
      if (!shortest || isShorter(this.best, shortest)) {
        shortest = this.best;
        idleRounds = 0;
      } else if (!isStuck && (seen.has(key) || ++idleRounds === PATIENCE)) {
        const last = deltas[deltas.length - 1];
        const longer = this.best;
        yield* this.improve(shortest, last);
        yield* this.adopt(last, longer);
        isStuck = true;
      }
      seen.add(key);
      if (!isStuck) continue;
      if (!deltas.includes(PAIRS_DELTA) || !(yield* this.gainByPair(round))) break;
      [shortest, idleRounds] = [this.best, 0];
    }
    if (tidiesNames) yield* this.runDelta(TIDY_DELTA, round);
    if (this.settings.mayBeFlaky && !this.hasGivenUp) yield* this.retest(deltas[0]);
  }

  private *improve(snapshot: Snapshot, delta: string): Generator<Progress> {
    if (keyOf(snapshot) === keyOf(this.best)) return;
    this.best = snapshot;
    if (this.settings.mayBeFlaky) this.gains = [...this.gains, snapshot].slice(-MAX_KEPT_GAINS);
    yield { kind: 'improved', delta, snapshot };
  }

  private async *runDelta(delta: string, round: number): Steps {
    const baseline = this.best;
    if (this.exhausted.get(delta) === baseline || this.hasGivenUp) return;
    const count = await this.testers[0].count(delta);
    if (typeof count !== 'number') yield { kind: 'fault', delta, fault: count };
    else if (count > 0) {
      yield { kind: 'started', delta, round };
      yield* this.bisect(delta, count);
    }
    if (this.best !== baseline) yield* this.adopt(delta, baseline);
    if (this.best === baseline) this.exhausted.set(delta, baseline);
  }

  /** Takes the first pair that gives a shorter text, after which single targets may do again. */
  private async *gainByPair(round: number): Steps<boolean> {
    const { best: baseline, lastByPair = baseline } = this;
    const toBeat = isShorter(lastByPair, baseline) ? lastByPair : baseline;
    yield { kind: 'started', delta: PAIRS_DELTA, round };
    for (const delta of PAIRED.filter((name) => this.settings.deltas.includes(name))) {
      const count = await this.testers[0].count(delta);
      const waiting = typeof count === 'number' ? nearestPairs(count) : [];
      while (waiting.length > 0) {
        const batch = waiting.splice(0, this.testers.length);
        for (const [index, outcome] of (await this.attemptAll(delta, batch)).entries()) {
          if (!outcome || !(yield* this.isGain(delta, batch[index], outcome))) continue;
          if (outcome.kind !== 'interesting' || !isShorter(outcome.snapshot, toBeat)) continue;
          this.lastByPair = outcome.snapshot;
          yield* this.improve(outcome.snapshot, PAIRS_DELTA);
          yield* this.adopt(delta, baseline);
          return isShorter(this.best, baseline);
        }
      }
    }
    return false;
  }

  /** One attempt for each tester, all at once. */
  private attemptAll(
    delta: string,
    batch: readonly (readonly Chunk[] | undefined)[],
  ): Promise<(Outcome | undefined)[]> {
    return Promise.all(
      batch.map(async (chunks, index) => chunks && this.testers[index].attempt(delta, chunks)),
    );
  }

  /** Tells of an attempt. A gain is saved at once, so it must pass a flaky test twice. */
  private async *isGain(delta: string, chunks: readonly Chunk[], outcome: Outcome): Steps<boolean> {
    yield { kind: 'attempted' };
    if (outcome.kind === 'uninteresting') return false;
    if (outcome.kind !== 'interesting') {
      yield { kind: 'fault', delta, fault: outcome };
      return false;
    }
    if (!this.settings.mayBeFlaky) return true;
    if ((await this.testers[0].attempt(delta, chunks)).kind === 'interesting') return true;
    yield { kind: 'flaky' };
    return false;
  }

  /** Makes the best snapshot the testers' baseline, or goes back to `previous` if it cannot be. */
  private async *adopt(delta: string, previous: Snapshot): Steps {
    const [problem] = await Promise.all(this.testers.map((tester) => tester.load(this.best)));
    if (problem !== undefined) {
      yield* this.improve(previous, delta);
      yield { kind: 'fault', delta, fault: { kind: 'invalid', detail: problem } };
    } else if (this.settings.mayBeFlaky) yield* this.retest(delta);
  }

  /** If the best snapshot now fails the test, goes back to the last one that passes it again. */
  private async *retest(delta: string): Steps {
    if (!(await this.testers[0].objectionToBaseline())) return;
    yield { kind: 'flaky' };
    const earlier = this.gains.filter((gain) => gain !== this.best).toReversed();
    for (const snapshot of [...earlier, ...Array<Snapshot>(MAX_TRIES_OF_INPUT).fill(this.start)]) {
      const [problem] = await Promise.all(this.testers.map((tester) => tester.load(snapshot)));
      if (problem !== undefined || (await this.testers[0].objectionToBaseline())) continue;
      this.gains = this.gains.slice(0, Math.max(this.gains.indexOf(snapshot), 0));
      return yield* this.improve(snapshot, delta);
    }
    this.hasGivenUp = true;
    yield { kind: 'gave up' };
  }

  private async *bisect(delta: string, count: number): Steps {
    let chunks: Chunk[] = [{ start: 0, end: count }];
    const levels = Math.min(this.settings.startingGranularity ?? 0, Math.ceil(Math.log2(count)));
    for (let level = 0; level < levels; level++) chunks = chunks.flatMap(halves);

    const bisection: Bisection = { taken: [], failedAt: new Map(), otherHalves: new Map() };
    const { taken, otherHalves } = bisection;
    while (chunks.length > 0) {
      const before = taken.length;
      yield* this.sweep(delta, chunks, bisection);
      const fresh = new Set(taken.slice(before));
      chunks = chunks.filter((chunk) => !fresh.has(chunk));
      const split = chunks.map(halves);
      for (const [first, second] of split) {
        if (first.end - first.start > 1) otherHalves.set(first, second);
      }
      const finer = split.flat();
      if (fresh.size === 0 && finer.length === chunks.length) break;
      chunks = finer;
    }
  }

  /**
   * Tries the chunks from last to first, since uses tend to follow what they use. The testers each
   * try one at once. The first success in order wins and what came after it is tried again, so the
   * result is the same for any number of testers.
   */
  private async *sweep(
    delta: string,
    chunks: readonly Chunk[],
    { taken, failedAt, otherHalves }: Bisection,
  ): Steps {
    const waiting = [...chunks];
    const isSettled = (chunk: Chunk): boolean =>
      failedAt.get(chunk) === taken.length ||
      (otherHalves.has(chunk) && otherHalves.get(chunk) === taken.at(-1));
    while (waiting.length > 0) {
      const batch = waiting.splice(-this.testers.length).toReversed();
      const tried = batch.map((chunk) => (isSettled(chunk) ? undefined : [...taken, chunk]));
      for (const [index, outcome] of (await this.attemptAll(delta, tried)).entries()) {
        const chunks = tried[index];
        if (!outcome || !chunks) continue;
        if ((yield* this.isGain(delta, chunks, outcome)) && outcome.kind === 'interesting') {
          taken.push(batch[index]);
          waiting.push(...batch.slice(index + 1).toReversed());
          yield* this.improve(outcome.snapshot, delta);
          break;
        }
        failedAt.set(batch[index], taken.length);
      }
    }
  }
}

function isShorter(a: Snapshot, b: Snapshot): boolean {
  return keyOf(a).length < keyOf(b).length;
}

/** Neighbours come first, then targets that are two apart, and so on. */
function nearestPairs(count: number): Chunk[][] {
  const pairs: Chunk[][] = [];
  for (let gap = 1; gap < count; gap++) {
    for (let last = count - 1; last >= gap; last--) {
      pairs.push([last - gap, last].map((start) => ({ start, end: start + 1 })));
      if (pairs.length === MAX_PAIRS) return pairs;
    }
  }
  return pairs;
}

function halves(chunk: Chunk): Chunk[] {
  const { start, end } = chunk;
  if (end - start === 1) return [chunk];
  const middle = Math.ceil((start + end) / 2);
  return [
    { start, end: middle },
    { start: middle, end },
  ];
}
