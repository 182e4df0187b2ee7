import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { ModulePrinter } from '../core/syntax/print-module';
import { STABLE_NUMBERING } from '../core/syntax/print/numbering';
import { Writer } from '../core/syntax/print/writer';
import { FunctionSnapshot, NUMBERING_BY_ID, type ModuleNumbers } from './function-snapshot';
import { lineCountOf, plainLines, type Line, type Listing, type Section } from './listing';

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
  return (sigil, id) => {
    const number =
      sigil === '!' ? numbering.node({ id }) : (sigil === '#' ? groups : globals).get(id);
    return typeof number === 'number' ? number : '?';
  };
}

type Snapshotter = (fn: IRFunction, writer: Writer) => () => FunctionSnapshot;

function always(snapshot: FunctionSnapshot): () => FunctionSnapshot {
  return () => snapshot;
}

/** Prints a function when it is first looked at. */
const onDemand: Snapshotter = (fn, writer) => {
  let snapshot: FunctionSnapshot | undefined;
  return () => (snapshot ??= new FunctionSnapshot(fn, writer));
};

/**
 * A function as it is now, with the numbers that the rest of the module had in `earlier`, which is
 * a section of it. What has been made since then has a `?`.
 */
export function listFunction(fn: IRFunction, earlier: Section): Section {
  const { types } = new ModulePrinter(fn.module).writer;
  const snapshot = new FunctionSnapshot(fn, new Writer(fn.module, types, NUMBERING_BY_ID));
  const numbers = earlier instanceof FunctionSection ? earlier.numbers : () => '?';
  return new FunctionSection(earlier.name, fn, always(snapshot), numbers);
}

interface Known {
  readonly fn: IRFunction;
  readonly stamp: string;
  readonly snapshot: () => FunctionSnapshot;
}

/** Lists a module and its clones as they are edited, printing only what may have changed. */
export class ModuleLister {
  /** By the id of the function. */
  private readonly known = new Map<number, Known>();
  private globals: Section | undefined;
  private names = '';
  /** Goes up when the module's globals, types or functions change, since functions name them. */
  private edition = 0;

  list(module: Module): Listing {
    return this.listWith(module, this.sharing);
  }

  /** For a module that is never edited again. Only the functions that are looked at are printed. */
  listLazily(module: Module): Listing {
    return this.listWith(module, onDemand);
  }

  private listWith(module: Module, snapshotter: Snapshotter): Listing {
    const printer = new ModulePrinter(module);
    const globals = this.sharedIfSame(globalsSection(module, printer));
    const names = Array.from(module.functions, ({ name }) => name).join('\0');
    if (names !== this.names) this.edition++;
    this.names = names;
    const writer = new Writer(module, printer.writer.types, NUMBERING_BY_ID);
    const numbers = moduleNumbers(module, printer);
    const functions = Array.from(module.functions, (fn) => {
      const stamp = `${this.edition} ${fn.version}`;
      let known = this.known.get(fn.id);
      if (known?.fn !== fn || known.stamp !== stamp) {
        known = { fn, stamp, snapshot: snapshotter(fn, writer) };
        this.known.set(fn.id, known);
      }
      return new FunctionSection(printer.writer.value(fn), fn, known.snapshot, numbers);
    });
    const ifAny = (section: Section): Section[] => (lineCountOf(section) > 0 ? [section] : []);
    return [...ifAny(globals), ...functions, ...ifAny(metadataSection(printer))];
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

  /** Prints a function now. If it reads as it did before, the earlier snapshot stands for it. */
  private readonly sharing: Snapshotter = (fn, writer) => {
    const earlier = this.known.get(fn.id)?.snapshot();
    const fresh = new FunctionSnapshot(fn, writer);
    return always(earlier?.equals(fresh) ? earlier : fresh);
  };
}

class FunctionSection implements Section {
  readonly functionId: number | undefined;

  constructor(
    readonly name: string,
    fn: IRFunction,
    private readonly snapshot: () => FunctionSnapshot,
    readonly numbers: ModuleNumbers,
  ) {
    this.functionId = fn.isDeclaration ? undefined : fn.id;
  }

  get stable(): FunctionSnapshot {
    return this.snapshot();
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
