/** The parts of a module as they were at one time. Any set of them can be listed as a module. */
import type { AttributeSet } from '../core/ir/attributes';
import type { Comdat, GlobalValue } from '../core/ir/globals';
import type { Module } from '../core/ir/module';
import { nameText } from '../core/syntax/names';
import { headerSections, namedMetadataLines } from '../core/syntax/print-module';
import { groupOf, type SlotSink } from '../core/syntax/print/numbering';
import type { Writer } from '../core/syntax/print/writer';
import { countChanges, type ChangeCount, type Pair } from './align';
import { plainLines, type Line } from './listing';
import { Piece, writerById } from './piece';

export type ModuleSnapshot = GlobalSnapshot | FrameSnapshot;

/** What stays the same in all the snapshots of one global. */
export interface Identity {
  /** `@main`. It is the first name that the global had. */
  readonly name: string;
  /** Orders the globals of one kind. */
  readonly rank: number;
}

/** A function, variable or alias. */
export class GlobalSnapshot implements Identity {
  readonly name: string;
  readonly rank: number;
  readonly id: number;
  readonly kind: GlobalValue['kind'];
  /** Its name in the module at the time. */
  readonly symbol: string;
  /** Whether it is a function with a body. */
  readonly isDefinition: boolean;
  readonly group: AttributeSet;
  readonly comdat: Comdat | undefined;
  /** What had been inlined by then, in this function or any other. */
  readonly lastInlining: Module['lastInlining'];
  private content: readonly Piece[] | (() => readonly Piece[]);

  /** It reads `global` only when it is asked. `writer` is from `writerById`. */
  constructor(global: GlobalValue, { name, rank }: Identity, writer: Writer) {
    this.name = name;
    this.rank = rank;
    this.id = global.id;
    this.kind = global.kind;
    this.symbol = global.name;
    this.isDefinition = global.kind === 'function' && !global.isDeclaration;
    this.group = groupOf(global);
    this.comdat = global.properties.comdat;
    this.lastInlining = global.module.lastInlining;
    this.content = () => {
      const blocks = global.kind === 'function' ? global.blocks : [];
      return [global, ...blocks].map((subject) => new Piece(subject, writer));
    };
  }

  /**
   * Reads the global now, so that it may be edited. Blocks that read as in `earlier` are shared with
   * it, and if all do, `earlier` is the result.
   */
  detach(earlier?: GlobalSnapshot): GlobalSnapshot {
    const old = earlier?.pieces ?? [];
    const oldById = new Map(old.map((piece) => [piece.id, piece]));
    const pieces = (this.content = this.pieces.map((piece) => {
      const twin = oldById.get(piece.id);
      return twin?.equals(piece) ? twin : piece.detach();
    }));
    const isSame = pieces.length === old.length && pieces.every((piece, at) => piece === old[at]);
    return isSame && earlier ? earlier : this;
  }

  /** Its head, and then its blocks. */
  get pieces(): readonly Piece[] {
    if (typeof this.content === 'function') this.content = this.content();
    return this.content;
  }

  addSlotsTo(slots: SlotSink): void {
    slots.addGroup(this.group);
    for (const { mentions } of this.pieces) {
      for (const node of mentions.nodes) slots.addNode(node);
      for (const group of mentions.groups) slots.addGroup(group);
    }
  }

  /** Whether its text has this, such as `@f(`. */
  mentions(text: string): boolean {
    return this.pieces.some((piece) => piece.text.includes(text));
  }

  /** In instructions. */
  get size(): number {
    return this.pieces.reduce((sum, { values }) => sum + values.instructionCount, 0);
  }

  get lineCount(): number {
    return this.pieces.reduce((sum, { lineCount }) => sum + lineCount, Number(this.isDefinition));
  }

  /** With ids in place of numbers. */
  get lines(): Line[] {
    return this.linesWith((piece) => piece.lines);
  }

  linesWith(linesOf: (piece: Piece) => readonly Line[]): Line[] {
    const lines: Line[] = [];
    for (const piece of this.pieces) for (const line of linesOf(piece)) lines.push(line);
    if (this.isDefinition) lines.push({ text: '}', meaning: '}', key: '}', ownerId: this.id });
    return lines;
  }

  /** The id of each `%name`. */
  get valueIds(): Map<string, number> {
    const byName = new Map<string, number>();
    let next = 0;
    for (const { ids, names } of this.pieces.map(({ values }) => values)) {
      names.forEach((name, at) => byName.set(`%${name === '' ? next++ : nameText(name)}`, ids[at]));
    }
    return byName;
  }
}

export const FRAME = 'the module';

/** What a module has besides its globals. */
export class FrameSnapshot {
  readonly name = FRAME;
  readonly kind = 'frame';
  readonly isDefinition = false;
  readonly size = 0;
  readonly header: readonly string[][];
  readonly namedMetadata: Module['namedMetadata'];
  readonly hidesStructNames: boolean;
  /** With ids in place of numbers. */
  readonly lines: readonly Line[];

  constructor(readonly module: Module) {
    const [header, assembly] = headerSections(module);
    // The name that irlab itself gave the text is of no interest.
    this.header = [header.filter((line) => !line.includes(module.identifier)), assembly];
    this.namedMetadata = new Map(module.namedMetadata);
    this.hidesStructNames = module.hidesStructNames;
    const lists = namedMetadataLines(writerById(module), this.namedMetadata);
    this.lines = plainLines([...this.header.flat(), ...lists]);
  }

  get lineCount(): number {
    return this.lines.length;
  }

  equals({ lines, hidesStructNames }: FrameSnapshot): boolean {
    if (hidesStructNames !== this.hidesStructNames || lines.length !== this.lines.length)
      return false;
    return lines.every(({ text }, at) => text === this.lines[at].text);
  }
}

/** What the Passes tab calls each global: its name, or the number that an unnamed one has. */
function namesOf(globals: readonly GlobalValue[]): string[] {
  let unnamed = 0;
  return globals.map(({ name }) => `@${name === '' ? unnamed++ : nameText(name)}`);
}

/** For a module that is never edited again. Only the functions that are looked at are printed. */
export function snapshotsOf(module: Module): ModuleSnapshot[] {
  const { globals } = module;
  const writer = writerById(module);
  const names = namesOf(globals);
  return [
    new FrameSnapshot(module),
    ...globals.map(
      (global, rank) => new GlobalSnapshot(global, { name: names[rank], rank }, writer),
    ),
  ];
}

/** Is quick where few blocks differ: a block that both have is one line, unless it has moved. */
export function countBetween(pair: Pair<ModuleSnapshot>): ChangeCount {
  const { before, after } = pair;
  if (!(before instanceof GlobalSnapshot && after instanceof GlobalSnapshot)) {
    return countChanges(pair, 'identity');
  }
  const oldIds = new Set(before.pieces.map(({ id }) => id));
  const newIds = new Set(after.pieces.map(({ id }) => id));
  const kept = after.pieces.filter(({ id }) => oldIds.has(id));
  const same = new Set<Piece>();
  for (const [at, piece] of before.pieces.filter(({ id }) => newIds.has(id)).entries()) {
    if (piece.id !== kept[at].id) return countChanges(pair, 'identity');
    if (piece === kept[at]) same.add(piece);
  }
  const linesOf = (piece: Piece): Line[] => {
    if (!same.has(piece)) return piece.lines;
    return [{ text: '', meaning: '', key: -piece.id, ownerId: 0, isLabel: true }];
  };
  const [old, now] = [before, after].map((side) => ({ lines: side.linesWith(linesOf) }));
  return countChanges({ before: old, after: now }, 'identity');
}
