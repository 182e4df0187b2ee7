/** Removes the globals that nothing uses. Those that use only each other are left to `globaldce`. */
import { hasLiveUses, isDiscardable } from '../../../core/analysis/global-uses';
import { eraseGlobal, setGlobalProperties } from '../../../core/ir/edit';
import type { Comdat, GlobalValue } from '../../../core/ir/globals';
import type { Module } from '../../../core/ir/module';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { comdatOf, mentionedBy } from '../shared/references';

export class Sweeper {
  /** The members of a comdat stay or go together. */
  private readonly neededComdats = new Set<Comdat | undefined>();

  constructor(
    module: Module,
    private readonly cx: PassContext<unknown>,
  ) {
    for (const global of module.globals) {
      if (!isDiscardable(global) || hasLiveUses(global)) this.neededComdats.add(comdatOf(global));
    }
    this.neededComdats.delete(undefined);
  }

  /** Takes each in turn, and yields it unless it can be removed. */
  *survivorsOf<G extends GlobalValue>(globals: Iterable<G>): Generator<G> {
    for (const global of [...globals]) {
      if (!global.parent || isNaked(global)) continue;
      if (global.name === '' && !global.isDeclaration && !global.hasLocalLinkage) {
        this.cx.rewrite(
          why`Made ${global} internal: without a name, no other module can use it`,
          () =>
            setGlobalProperties(global, { linkage: 'internal', visibility: '', dllStorage: '' }),
        );
      }
      if (this.isUnused(global)) this.remove(global);
      else yield global;
    }
  }

  private isUnused(global: GlobalValue): boolean {
    if (!isDiscardable(global) && !global.isDeclaration) return false;
    if (!global.hasLocalLinkage && this.neededComdats.has(comdatOf(global))) return false;
    return !hasLiveUses(global) && !isNaked(global);
  }

  /** What only it used goes at once, or a long chain would take a round for each link. */
  private remove(first: GlobalValue): void {
    const candidates = [first];
    for (const global of candidates) {
      if (!global.parent || !this.isUnused(global)) continue;
      for (const other of mentionedBy(global)) candidates.push(other);
      this.cx.rewrite(why`Removed ${global}: nothing uses it`, () => eraseGlobal(global));
    }
  }
}

function isNaked(global: GlobalValue): boolean {
  return global.kind === 'function' && global.attributes.fn.has('naked');
}
