import type { Module } from '../core/ir/module';
import type { Value } from '../core/ir/values';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Line } from '../diff/listing';
import { ModuleLister } from '../diff/module-listing';

/** One version of a module with its text, from which graphs take their words. */
export class Printed {
  readonly labels: ValueLabels;
  private readonly sections: ReadonlyMap<string, readonly Line[]>;
  private readonly owned = new Map<number, Line[]>();

  /** The module must not be edited afterwards. */
  constructor(readonly module: Module) {
    this.labels = new ValueLabels(module);
    // A section makes its lines anew each time it is asked, and graphs tell them by identity.
    const functions = new ModuleLister().list(module).filter(({ name }) => name.startsWith('@'));
    this.sections = new Map(functions.map(({ name, lines }) => [name, lines]));
    for (const line of [...this.sections.values()].flat()) {
      if (line.text === '') continue;
      const known = this.owned.get(line.ownerId);
      if (known) known.push(line);
      else this.owned.set(line.ownerId, [line]);
    }
  }

  /** The text of a function, without debug records. */
  listingOf(name: string): Line[] {
    return (this.sections.get(name) ?? []).filter(({ text }) => !/^\s*#dbg_/.test(text));
  }

  /** The lines of an instruction, the label of a block, or the lines around a function's body. */
  linesOf(value: Value): readonly Line[] {
    return this.owned.get(value.id) ?? [];
  }
}
