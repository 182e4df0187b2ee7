import type { IRFunction } from '../ir/function';

/**
 * Wraps an analysis so that its result is reused until the function changes. `version` goes up with
 * every edit; `cfgVersion` only when a block or an edge changes.
 */
export function cachedAnalysis<Result>(
  counter: 'version' | 'cfgVersion',
  compute: (fn: IRFunction) => Result,
): (fn: IRFunction) => Result {
  const results = new WeakMap<IRFunction, { count: number; result: Result }>();
  return (fn) => {
    const known = results.get(fn);
    if (known?.count === fn[counter]) return known.result;
    const result = compute(fn);
    results.set(fn, { count: fn[counter], result });
    return result;
  };
}
