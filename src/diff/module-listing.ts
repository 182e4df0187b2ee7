import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { VOID } from '../core/ir/types';
import { ModulePrinter } from '../core/syntax/print-module';
import { writeFunction } from '../core/syntax/print/function';
import type { Writer } from '../core/syntax/print/writer';
import { plainLines, type Line, type Listing, type Section } from './listing';

const NUMBERS = /([!#])\d+/g;

function moduleSection(name: string, groups: readonly string[][]): Section {
  const texts = groups.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
  return { name, lines: plainLines(texts, (text) => text.replace(NUMBERS, '$1')) };
}

function sameText(a: Section | undefined, b: Section): boolean {
  return (
    a?.lines.length === b.lines.length && a.lines.every((l, at) => l.text === b.lines[at].text)
  );
}

function functionSection(fn: IRFunction, writer: Writer, stableWriter: Writer): Section {
  const meanings: string[] = [];
  writeFunction(stableWriter, fn, (text, _, role) => {
    // The `; preds =` comment changes whenever a neighbour does, which is shown there.
    meanings.push(role === 'label' ? text.replace(/: +; .*$/, ':') : text);
  });

  const lines: Line[] = [];
  let piece = 0;
  let comments = 0;
  writeFunction(writer, fn, (text, ownerId, role) => {
    const pieceMeanings = meanings[piece++].split('\n');
    const place = role === 'comment' ? `comment${comments++}` : role;
    text.split('\n').forEach((line, at) => {
      const meaning = pieceMeanings[at];
      // The cases of a switch are known by what they say, so that removing one shifts no other.
      const key = `${ownerId} ${at === 0 ? place : meaning}`;
      lines.push({ text: line, meaning, ownerId, key, isLabel: role === 'label' });
    });
  });

  const values = [...fn.args, ...fn.blocks, ...fn.instructions].filter(({ type }) => type !== VOID);
  return {
    name: writer.value(fn),
    functionId: fn.isDeclaration ? undefined : fn.id,
    lines,
    valueIds: new Map(values.map((value) => [writer.value(value), value.id])),
  };
}

/** Lists one module again and again as it is edited, printing only what may have changed. */
export class ModuleLister {
  private known = new WeakMap<IRFunction, { version: number; section: Section }>();
  /** The lines around the functions. While they stand still, so do the numbers of `!7` and `#0`. */
  private frame: readonly Section[] = [];

  list(module: Module): Listing {
    const printer = new ModulePrinter(module);
    const { writer, stableWriter } = printer;
    // The name that irlab itself gave the text is of no interest.
    const [header, ...globals] = printer.leadingSections();
    const facts = header.filter((line) => !line.includes(module.identifier));
    const frame = [
      moduleSection('globals', [facts, ...globals]),
      moduleSection('attributes and metadata', printer.trailingSections()),
    ];
    if (!frame.every((section, at) => sameText(this.frame[at], section))) {
      this.frame = frame;
      this.known = new WeakMap();
    }

    const functions = [...module.functions].map((fn) => {
      const known = this.known.get(fn);
      if (known?.version === fn.version) return known.section;
      const section = functionSection(fn, writer, stableWriter);
      this.known.set(fn, { version: fn.version, section });
      return section;
    });
    return [this.frame[0], ...functions, this.frame[1]].filter(({ lines }) => lines.length > 0);
  }
}
