import type { BasicBlock } from '../core/ir/block';
import type { IRFunction } from '../core/ir/function';
import type { Instruction } from '../core/ir/instruction';
import type { Module } from '../core/ir/module';
import { addTo } from '../core/support/lists';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Line, Section } from '../diff/listing';
import { sectionsOfGlobals } from '../diff/module-listing';

interface FunctionText {
  readonly lines: readonly Line[];
  readonly byOwner: ReadonlyMap<number, readonly Line[]>;
}

/** One version of a module with its text, from which graphs take their words. */
export class Printed {
  readonly labels: ValueLabels;
  private readonly sections: ReadonlyMap<number, Section>;
  /** A section makes its lines anew each time it is asked, and graphs tell them by identity. */
  private readonly texts = new Map<IRFunction, FunctionText>();

  /** The module must not be edited afterwards. A function is printed when it is asked about. */
  constructor(readonly module: Module) {
    this.labels = new ValueLabels(module);
    this.sections = sectionsOfGlobals(module);
  }

  /** The text of a function, without debug records. */
  listingOf(fn: IRFunction): Line[] {
    return this.textOf(fn).lines.filter(({ text }) => !/^\s*#dbg_/.test(text));
  }

  /** The lines of an instruction, the label of a block, or the lines around a function's body. */
  linesOf(value: Instruction | BasicBlock | IRFunction): readonly Line[] {
    const fn = value.kind === 'function' ? value : value.fn;
    return this.textOf(fn).byOwner.get(value.id) ?? [];
  }

  private textOf(fn: IRFunction): FunctionText {
    const known = this.texts.get(fn);
    if (known) return known;
    const lines = this.sections.get(fn.id)?.lines ?? [];
    const byOwner = new Map<number, Line[]>();
    for (const line of lines.filter(({ text }) => text !== '')) {
      addTo(byOwner, line.ownerId, line);
    }
    this.texts.set(fn, { lines, byOwner });
    return { lines, byOwner };
  }
}
