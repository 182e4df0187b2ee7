/** Keeps the result of an analysis on its function, for as long as it stays true. */
import type { IRFunction } from '../ir/function';

/** A result, and what the function's counter said when it was right. */
interface Cached<Result> {
  readonly count: number;
  readonly result: Result;
}

let shelfCount = 0;

/** A place on every function for one analysis. A `WeakMap` would slow each garbage collection. */
export class Shelf<Result> {
  private readonly number = shelfCount++;

  get(fn: IRFunction, count: number): Result | undefined {
    const known = fn.analyses[this.number] as Cached<Result> | undefined;
    return known?.count === count ? known.result : undefined;
  }

  put(fn: IRFunction, count: number, result: Result): Result {
    fn.analyses[this.number] = { count, result };
    return result;
  }
}

/**
 * Wraps an analysis so that its result is reused until the function changes. `version` goes up with
 * every edit; `cfgVersion` only when a block or an edge changes.
 */
export function cachedAnalysis<Result extends object>(
  counter: 'version' | 'cfgVersion',
  compute: (fn: IRFunction) => Result,
): (fn: IRFunction) => Result {
  const shelf = new Shelf<Result>();
  return (fn) => {
    const count = counter === 'version' ? fn.version : fn.cfgVersion;
    return shelf.get(fn, count) ?? shelf.put(fn, count, compute(fn));
  };
}
