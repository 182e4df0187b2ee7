import { cloneModule } from '../../ir/clone';
import type { IRFunction } from '../../ir/function';
import { isCallLike } from '../../ir/instruction';
import type { Module } from '../../ir/module';
import { edgesOf } from './edges';

/**
 * A copy of the module in which only these functions have bodies, and those that they may come to
 * call, up to `depth` calls away.
 */
export function copyAround(
  module: Module,
  functions: readonly IRFunction[],
  depth = Infinity,
): Module {
  const distances = new Map(functions.map((fn) => [fn, 0]));
  for (const [fn, distance] of distances) {
    if (distance === depth) continue;
    for (const target of edgesOf(fn).keys()) {
      if (!distances.has(target)) distances.set(target, distance + 1);
    }
  }
  const bodies = new Set(module.definitions.filter((fn) => !distances.has(fn)));
  return cloneModule(module, { bodies });
}

/** The same, around the functions that call these as well. */
export function copyWithCallers(module: Module, functions: readonly IRFunction[]): Module {
  const callers = functions.flatMap((fn) => fn.users.filter(isCallLike).map((call) => call.fn));
  return copyAround(module, [...functions, ...callers]);
}
