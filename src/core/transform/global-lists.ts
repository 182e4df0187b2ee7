/** Edits the arrays that LLVM itself reads, such as `@llvm.used` and `@llvm.global_ctors`. */
import { constantAggregate, membersOf, type Constant } from '../ir/constants';
import {
  addGlobal,
  eraseGlobal,
  setGlobalOperand,
  setGlobalProperties,
  setInitializer,
} from '../ir/edit';
import { GlobalOperand, GlobalVariable, USED_LISTS } from '../ir/globals';
import type { Module } from '../ir/module';
import { arrayType, type Type } from '../ir/types';
import type { Value } from '../ir/values';
import { basePointer } from '../ir/base-pointer';

export function dropFromUsedLists(module: Module, gone: ReadonlySet<Constant>): void {
  const named = (entry: Constant): Constant =>
    entry.kind === 'expression' ? named(entry.operands[0]) : entry;
  for (const name of USED_LISTS) {
    const entries = entriesOf(module, name);
    const kept = entries.filter((entry) => !gone.has(named(entry)));
    const list = module.symbols.get(name);
    if (kept.length === entries.length || list?.kind !== 'variable') continue;
    const type = arrayType(entries[0].type, BigInt(kept.length));
    if (kept.length === 0) eraseGlobal(list);
    else setInitializer(list, constantAggregate(type, kept));
  }
}

/** The globals that something outside the IR refers to, such as inline assembly. */
export function listedAsUsed(module: Module, lists = USED_LISTS): Set<Value> {
  const entries = lists.flatMap((name) => entriesOf(module, name));
  return new Set(entries.map((entry) => basePointer(entry)));
}

export function entriesOf(module: Module, name: string): Constant[] {
  const list = module.symbols.get(name);
  if (list?.kind !== 'variable' || !list.initializer) return [];
  return membersOf(list.initializer) ?? [];
}

/** A list's length is part of its type, so another length needs a new variable. */
export function setList(module: Module, name: string, entryType: Type, entries: Constant[]): void {
  const old = module.symbols.get(name);
  if (old) eraseGlobal(old);
  if (entries.length === 0) return;
  const type = arrayType(entryType, BigInt(entries.length));
  const list = addGlobal(module, new GlobalVariable(name, type, module.layout.globalSpace));
  setGlobalProperties(list, { ...old?.properties, linkage: 'appending' });
  setGlobalOperand(list, GlobalOperand.initializer, constantAggregate(type, entries));
}
