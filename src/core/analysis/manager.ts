/**
 * The analysis manager keeps the result of each analysis for as long as it stays true. Passes never
 * say what they preserve: every edit raises counters, and a result is computed again once a counter
 * that it depends on has moved. So a run with nothing cached gives the same answers as any other.
 *
 *   export const loadsOf = cachedAnalysis('function', (fn) => fn.instructions.filter(isLoad));
 */
import type { IRFunction } from '../ir/function';

/** All that an analysis reads. */
export type Dependency =
  /** The function's blocks and edges. */
  | 'cfg'
  /** All of the function, and of other globals all but their bodies: a callee's attributes, say. */
  | 'function'
  /** Anything in the module, other functions' bodies included. */
  | 'module'
  /** The result is made once, and keeps itself up to date by listening to edits. */
  | 'listens';

/** Counters only rise, so a sum of them moves whenever one does. */
const COUNTERS: Record<Dependency, (fn: IRFunction) => number> = {
  cfg: (fn) => fn.cfgVersion,
  function: (fn) => fn.version + (fn.parent?.declarationsVersion ?? 0),
  module: (fn) => fn.version + (fn.parent?.version ?? 0),
  listens: () => 0,
};

interface CacheEntry<Result> {
  readonly count: number;
  readonly result: Result;
}

let analysisCount = 0;

/** A place on every function for one analysis. A `WeakMap` would slow each garbage collection. */
export class AnalysisCache<Result> {
  private readonly place = analysisCount++;
  private readonly counter: (fn: IRFunction) => number;

  constructor(dependency: Dependency) {
    this.counter = COUNTERS[dependency];
  }

  /** Nothing, if what it depends on has changed since `put`. */
  get(fn: IRFunction): Result | undefined {
    const known = fn.analyses[this.place] as CacheEntry<Result> | undefined;
    return known?.count === this.counter(fn) ? known.result : undefined;
  }

  /** `result` must be right for the function as it is now. */
  put(fn: IRFunction, result: Result): Result {
    fn.analyses[this.place] = { count: this.counter(fn), result };
    return result;
  }
}

/** Wraps an analysis so that its result is reused until what it depends on changes. */
export function cachedAnalysis<Result extends object>(
  dependency: Dependency,
  compute: (fn: IRFunction) => Result,
): (fn: IRFunction) => Result {
  const cache = new AnalysisCache<Result>(dependency);
  return (fn) => cache.get(fn) ?? cache.put(fn, compute(fn));
}
