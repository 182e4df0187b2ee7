/** irlab's answers to the questions that `opt -passes=aa-eval` asks, in the order it prints them. */
import { AliasAnalysis, locationOf, type MemoryLocation } from '../../src/core/analysis/alias';
import type { IRFunction } from '../../src/core/ir/function';
import { isCallLike, type Load, type Store } from '../../src/core/ir/instruction';
import { accessedType } from '../../src/core/ir/memory-operations';

export const AA_EVAL = [
  '-passes=aa-eval',
  '-print-all-alias-modref-info',
  '-evaluate-aa-metadata',
  '-disable-output',
];

const OVERLAPS = { no: 'NoAlias', may: 'MayAlias', partial: 'PartialAlias', must: 'MustAlias' };
const ACCESSES = ['NoModRef', 'Just Ref', 'Just Mod', 'Both ModRef'];

/** The lines of `opt`'s output that hold an answer. */
export function answerLines(output: string) {
  return output.split('\n').filter((line) => /^ {2}(No|May|Partial|Must|Just |Both )/.test(line));
}

/** A line with irlab's answer in place of `opt`'s. `opt` orders some pairs by name, so offsets lose their sign. */
export function withAnswer(line: string, answer?: string) {
  const colon = line.indexOf(':');
  return `${answer ?? line.slice(2, colon).replace('off -', 'off ')}${line.slice(colon)}`;
}

export function* evaluate(fn: IRFunction) {
  const aliases = new AliasAnalysis(fn);
  const overlap = (a: MemoryLocation, b: MemoryLocation) => {
    const { kind, offset } = aliases.alias(a, b);
    return (
      OVERLAPS[kind] + (offset === undefined ? '' : ` (off ${offset < 0n ? -offset : offset})`)
    );
  };
  const { instructions } = fn;
  const accesses = instructions.filter(
    (inst): inst is Load | Store => inst.opcode === 'load' || inst.opcode === 'store',
  );
  const isAlike = (a: Load | Store, b: Load | Store) =>
    a.pointer === b.pointer && accessedType(a) === accessedType(b);
  const places = accesses
    .filter((access) => accesses.find((other) => isAlike(other, access)) === access)
    .map((access) => ({ ...locationOf(access), tagged: undefined }));
  const [loads, stores] = ['load', 'store'].map((kind) =>
    accesses.filter(({ opcode }) => opcode === kind).map(locationOf),
  );
  const calls = instructions.filter(isCallLike);
  for (const [at, a] of places.entries()) for (const b of places.slice(0, at)) yield overlap(a, b);
  for (const load of loads) for (const store of stores) yield overlap(load, store);
  for (const [at, a] of stores.entries()) for (const b of stores.slice(0, at)) yield overlap(a, b);
  for (const call of calls) for (const place of places) yield ACCESSES[aliases.access(call, place)];
  for (const a of calls) {
    for (const b of calls) if (a !== b) yield ACCESSES[aliases.accessAgainstCall(a, b)];
  }
}
