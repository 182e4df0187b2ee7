/** `@llvm.global_ctors` lists the functions that run before `main`, each with a priority. */
import { constantAggregate, integerValue, isNullValue, memberOf } from '../../../core/ir/constants';
import { setInitializer } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { is } from '../../../core/ir/instruction';
import type { Module } from '../../../core/ir/module';
import { arrayType } from '../../../core/ir/types';
import { entriesOf } from '../../../core/transform/global-lists';

const LIST = 'llvm.global_ctors';

export interface Constructor {
  readonly fn: IRFunction;
  readonly priority: bigint;
  /** Its place in the list. */
  readonly index: number;
}

/** In the order in which they run. There are none if the list has anything but plain functions. */
export function constructorsOf(module: Module): Constructor[] {
  const constructors: Constructor[] = [];
  for (const [index, entry] of entriesOf(module, LIST).entries()) {
    const [priority, fn] = [memberOf(entry, 0), memberOf(entry, 1)];
    if (!priority || !fn || isNullValue(fn)) continue;
    if (fn.kind !== 'function' || fn.args.length > 0) return [];
    constructors.push({ fn, priority: integerValue(priority) ?? 0n, index });
  }
  return constructors.sort((a, b) => Number(a.priority - b.priority));
}

/** The places of those that stay change, so ask `constructorsOf` again. */
export function removeConstructors(module: Module, gone: readonly Constructor[]): void {
  const list = module.symbols.get(LIST);
  if (list?.kind !== 'variable') return;
  const places = new Set(gone.map(({ index }) => index));
  const entries = entriesOf(module, LIST);
  const kept = entries.filter((_, index) => !places.has(index));
  setInitializer(list, constantAggregate(arrayType(entries[0].type, BigInt(kept.length)), kept));
}

export function returnsAtOnce(fn: IRFunction): boolean {
  return !fn.isInterposable && is(fn.firstBlock?.first, 'ret');
}
