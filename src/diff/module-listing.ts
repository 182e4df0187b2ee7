import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { ModulePrinter } from '../core/syntax/print-module';
import { STABLE_NUMBERING } from '../core/syntax/print/numbering';
import { Writer } from '../core/syntax/print/writer';
import { FunctionSnapshot, NUMBERING_BY_ID, type ModuleNumbers } from './function-snapshot';
import { plainLines, type Line, type Listing, type Section } from './listing';

const NUMBERS = /([!#])\d+/g;

/** The groups, with a blank line between them. */
function moduleLines(groups: readonly string[][]): Line[] {
  const texts = groups.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
  return plainLines(texts, (text) => text.replace(NUMBERS, '$1'));
}

function globalsSection(module: Module, printer: ModulePrinter): Section {
  const [header, ...globals] = printer.leadingSections();
  // The name that irlab itself gave the text is of no interest.
  const facts = header.filter((line) => !line.includes(module.identifier));
  return { name: 'globals', lines: moduleLines([facts, ...globals]) };
}

/** Nodes never change, so they are known by their ids, and printed only if they are looked at. */
function metadataSection(printer: ModulePrinter): Section {
  const { nodes } = printer.numbering;
  const above = moduleLines([...printer.groupsAndLists(), nodes.length > 0 ? [''] : []]);
  if (nodes.length > 0) above.pop();
  const linesWith = (textOf: (number: number) => string): Line[] =>
    above.concat(
      nodes.map(({ id }, number) => ({ text: textOf(number), meaning: '!', key: id, ownerId: 0 })),
    );
  return {
    name: 'attributes and metadata',
    lineCount: above.length + nodes.length,
    get lines() {
      return linesWith((number) => printer.nodeLine(number));
    },
    stable: {
      get lines() {
        return linesWith(() => '!');
      },
    },
  };
}

function moduleNumbers(module: Module, { numbering }: ModulePrinter): ModuleNumbers {
  const unnamed = module.globals.filter(({ name }) => name === '');
  const globals = new Map(unnamed.map(({ id }, number) => [id, number]));
  const groups = new Map(numbering.groups.map((set, at) => [STABLE_NUMBERING.group(set), at]));
  return (sigil, id) =>
    sigil === '!' ? numbering.node({ id }) : ((sigil === '#' ? groups : globals).get(id) ?? '?');
}

/** One function, with the numbers that it has in its module. */
export function listFunction(fn: IRFunction): Section {
  const printer = new ModulePrinter(fn.module);
  const writer = new Writer(fn.module, printer.writer.types, NUMBERING_BY_ID);
  const [snapshot, numbers] = [new FunctionSnapshot(fn, writer), moduleNumbers(fn.module, printer)];
  return new FunctionSection(printer.writer.value(fn), fn, snapshot, numbers);
}

/** Lists one module again and again as it is edited, printing only what may have changed. */
export class ModuleLister {
  private readonly known = new WeakMap<IRFunction, { stamp: string; snapshot: FunctionSnapshot }>();
  private globals: Section | undefined;
  private names = '';
  /** Goes up when the module's globals, types or functions change, since functions name them. */
  private edition = 0;

  list(module: Module): Listing {
    const printer = new ModulePrinter(module);
    const globals = this.sharedIfSame(globalsSection(module, printer));
    const names = Array.from(module.functions, ({ name }) => name).join('\0');
    if (names !== this.names) this.edition++;
    this.names = names;
    const writer = new Writer(module, printer.writer.types, NUMBERING_BY_ID);
    const numbers = moduleNumbers(module, printer);
    const functions = [...module.functions].map((fn): Section => {
      const snapshot = this.snapshotOf(fn, writer);
      return new FunctionSection(printer.writer.value(fn), fn, snapshot, numbers);
    });
    const sections = [globals, ...functions, metadataSection(printer)];
    return sections.filter((section) => (section.lineCount ?? section.lines.length) > 0);
  }

  private sharedIfSame(globals: Section): Section {
    const old = this.globals;
    const isSame =
      old?.lines.length === globals.lines.length &&
      old.lines.every(({ text }, at) => text === globals.lines[at].text);
    if (isSame) return old;
    this.edition++;
    return (this.globals = globals);
  }

  private snapshotOf(fn: IRFunction, writer: Writer): FunctionSnapshot {
    const known = this.known.get(fn);
    const stamp = `${this.edition} ${fn.version}`;
    if (known?.stamp === stamp) return known.snapshot;
    const fresh = new FunctionSnapshot(fn, writer);
    const snapshot = known?.snapshot.equals(fresh) ? known.snapshot : fresh;
    this.known.set(fn, { stamp, snapshot });
    return snapshot;
  }
}

class FunctionSection implements Section {
  readonly functionId: number | undefined;

  constructor(
    readonly name: string,
    fn: IRFunction,
    readonly stable: FunctionSnapshot,
    private readonly numbers: ModuleNumbers,
  ) {
    this.functionId = fn.isDeclaration ? undefined : fn.id;
  }

  get lines(): Line[] {
    return this.stable.numberedLines(this.numbers);
  }

  get lineCount(): number {
    return this.stable.lineCount;
  }

  get valueIds(): ReadonlyMap<string, number> {
    return this.stable.valueIds;
  }
}
