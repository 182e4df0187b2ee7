/** Which functions are compared with which. */
import type { Module } from '../core/ir/module';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Pair } from './judge';

export interface NamedPair extends Pair {
  /** The source's name, with its `@`. */
  readonly name: string;
}

/** `@src` with `@tgt`, `@src_x` with `@tgt_x`, and so on. */
export function pairsWithin(module: Module): NamedPair[] {
  const labels = new ValueLabels(module);
  const byName = new Map(module.definitions.map((fn) => [fn.name, fn]));
  return module.definitions.flatMap((source) => {
    const target = source.name.startsWith('src') && byName.get(`tgt${source.name.slice(3)}`);
    return target ? { name: labels.of(source), source, target } : [];
  });
}

/** The functions that both modules define, and the names of those that only the first does. */
export function pairsBetween(
  before: Module,
  after: Module,
): { pairs: NamedPair[]; lost: string[] } {
  const [ours, theirs] = [before, after].map((module) => {
    const labels = new ValueLabels(module);
    return new Map(module.definitions.map((fn) => [labels.of(fn), fn]));
  });
  const pairs = [...ours].flatMap(([name, source]) => {
    const target = theirs.get(name);
    return target ? { name, source, target } : [];
  });
  return { pairs, lost: [...ours.keys()].filter((name) => !theirs.has(name)) };
}
