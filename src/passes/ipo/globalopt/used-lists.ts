/** `@llvm.used` and `@llvm.compiler.used`, held as sets while aliases are resolved. */
import { basePointer } from '../../../core/ir/base-pointer';
import { castExpression } from '../../../core/ir/constant-expression';
import type { Constant } from '../../../core/ir/constants';
import { setGlobalProperties } from '../../../core/ir/edit';
import { USED_LISTS, type GlobalValue } from '../../../core/ir/globals';
import type { Module } from '../../../core/ir/module';
import { PTR } from '../../../core/ir/types';
import { isGlobal } from '../../../core/ir/values';
import { entriesOf, listedAsUsed, setList } from '../../../core/transform/global-lists';

const SECTION = 'llvm.metadata';

export class UsedLists {
  private readonly lists = new Map<string, Set<GlobalValue>>();

  /** What is in the first list need not be in the second. */
  constructor(private readonly module: Module) {
    for (const name of USED_LISTS.filter((list) => module.symbols.get(list))) {
      const members = [...listedAsUsed(module, [name])].filter(isGlobal);
      this.lists.set(name, new Set(members.filter((member) => !this.has(member))));
    }
  }

  has(global: GlobalValue): boolean {
    return [...this.lists.values()].some((list) => list.has(global));
  }

  /** How many of the global's uses are by these lists. */
  count(global: GlobalValue): number {
    if (!this.has(global)) return 0;
    const entries = USED_LISTS.flatMap((name) => entriesOf(this.module, name));
    return entries.filter((entry) => basePointer(entry) === global).length;
  }

  replace(old: GlobalValue, fresh: GlobalValue): void {
    for (const list of this.lists.values()) if (list.delete(old)) list.add(fresh);
  }

  /** Whether `write` would leave their contents as they are. */
  get isTidy(): boolean {
    return [...this.lists.keys()].every((name) => {
      const list = this.module.symbols.get(name);
      const [present, wanted] = [entriesOf(this.module, name), this.entries(name)];
      if (!list) return true;
      if (list.properties.section !== SECTION || wanted.length === 0) return false;
      return present.length === wanted.length && present.every((entry, at) => entry === wanted[at]);
    });
  }

  write(): void {
    for (const name of this.lists.keys()) {
      const entries = this.entries(name);
      setList(this.module, name, entries[0]?.type ?? PTR, entries);
      const list = this.module.symbols.get(name);
      if (list) setGlobalProperties(list, { section: SECTION });
    }
  }

  private entries(name: string): Constant[] {
    const type = entriesOf(this.module, name)[0]?.type ?? PTR;
    return [...(this.lists.get(name) ?? [])]
      .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
      .map((global) =>
        global.type === type ? global : castExpression('addrspacecast', global, type),
      );
  }
}
