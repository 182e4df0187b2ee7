/** Lists a set of snapshots as `opt` would print the module that they make up. */
import type { Module } from '../core/ir/module';
import type { StructType } from '../core/ir/types';
import { present } from '../core/support/invariant';
import {
  comdatLine,
  groupBody,
  groupLines,
  headerSections,
  namedMetadataLines,
  structLine,
} from '../core/syntax/print-module';
import { labelWithComment } from '../core/syntax/print/function';
import { Slots, STABLE_NUMBERING } from '../core/syntax/print/numbering';
import { TypePrinter } from '../core/syntax/print/types';
import { StructFinder } from '../core/syntax/print/used-structs';
import { Writer } from '../core/syntax/print/writer';
import { plainLines, type Line, type Lister, type Listing, type Section } from './listing';
import { LABEL_AND_COMMENT, replaceIds, type IdKind } from './piece';
import { GlobalSnapshot, snapshotsOf, type FrameSnapshot, type ModuleSnapshot } from './snapshot';
import { nameText } from '../core/syntax/names';
import { lazy } from '../core/support/lazy';

const KINDS = ['variable', 'alias', 'ifunc', 'function'] as const;
const NUMBERS = /([!#])\d+/g;

/** Nothing is numbered until the text of a line needs it. */
export class ModuleLister implements Lister<ModuleSnapshot> {
  /** `numbering` gives other numbers to nodes and attribute groups than `opt` would. */
  constructor(
    private readonly snapshots: () => Iterable<ModuleSnapshot>,
    private readonly numbering?: () => Slots,
  ) {}

  private readonly parts = lazy(() => {
    const all = [...this.snapshots()];
    const frame = present(
      all.find((part) => part.kind === 'frame'),
      'the frame of a module',
    );
    const globals = all
      .filter((part) => part instanceof GlobalSnapshot)
      .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.rank - b.rank);
    const functions = globals.filter(({ kind }) => kind === 'function');
    return {
      frame,
      globals,
      functions,
      others: globals.slice(0, globals.length - functions.length),
    };
  });

  readonly slots: () => Slots = lazy(() => this.numbering?.() ?? this.slotsInOrder());

  private slotsInOrder(): Slots {
    const { frame, globals, functions, others } = this.parts();
    const slots = new Slots();
    const add = (snapshot: GlobalSnapshot): void => snapshot.addSlotsTo(slots);
    for (const { group } of globals) slots.addGroup(group);
    others.forEach(add);
    for (const nodes of frame.namedMetadata.values()) for (const node of nodes) slots.addNode(node);
    functions.forEach(add);
    return slots;
  }

  private readonly types = lazy(() => {
    const { frame, globals } = this.parts();
    const finder = new StructFinder();
    for (const { mentions } of globals.flatMap(({ pieces }) => pieces)) {
      for (const root of mentions.typeRoots) {
        if (root.kind === 'root') finder.metadata(root.of);
        else finder.type(root);
      }
    }
    for (const nodes of frame.namedMetadata.values())
      for (const node of nodes) finder.metadata(node);
    return finder.finish(frame.hidesStructNames);
  });

  private readonly numbers = {
    '@': lazy(() =>
      numbersBy(
        this.parts().globals.filter(({ symbol }) => symbol === ''),
        idOf,
      ),
    ),
    '#': lazy(() =>
      numbersBy(this.slots().allGroups, (set) => Number(STABLE_NUMBERING.group(set))),
    ),
    type: lazy(() => numbersBy<StructType>(this.types().numbered, idOf)),
  };

  private readonly writer = lazy(() => {
    const slots = this.slots();
    return new Writer(this.parts().frame.module, new TypePrinter(this.types().numbered), {
      value: ({ id }) => this.numberOf('@', id),
      node: (node) => slots.node(node),
      group: (set) => slots.group(set),
    });
  });

  private numberOf(kind: Exclude<IdKind, 'local'>, id: number): number | string {
    return kind === '!' ? this.slots().node({ id }) : (this.numbers[kind]().get(id) ?? '<badref>');
  }

  /** What `!7` or `#0` stands for. */
  readonly definitionOf = (reference: string): string | undefined => {
    const number = Number(reference.slice(1));
    const group = reference[0] === '#' ? this.slots().allGroups.at(number) : undefined;
    const node = reference[0] === '!' ? this.slots().nodeAt(number) : undefined;
    return group ? groupBody(this.writer(), group) : node && this.writer().nodeBody(node);
  };

  /** `@main`, or the number that an unnamed global has in this module. */
  labelOf({ symbol, id }: GlobalSnapshot): string {
    return `@${symbol === '' ? this.numberOf('@', id) : nameText(symbol)}`;
  }

  /** The ids of all that the module is made of, in an order that reading its text back keeps. */
  ids(): number[] {
    const ids = new Set<number>();
    for (const { pieces } of this.parts().globals) {
      for (const { id, values, ownerIds } of pieces) {
        for (const own of [id, ...values.ids, ...ownerIds]) ids.add(own);
      }
    }
    return [...ids, ...this.slots().nodes.map(idOf)];
  }

  /** What `printModule` would give. */
  text(): string {
    const { frame, functions } = this.parts();
    const sections = [
      this.sectionAbove(headerSections(frame.module)),
      ...functions.map((snapshot) => this.sectionOf(snapshot)),
      this.sectionBelow(frame),
    ];
    return `${sections.map(textOfSection).filter(Boolean).join('\n\n')}\n`;
  }

  sectionOf(snapshot: ModuleSnapshot): Section {
    const locals = lazy(() => (snapshot.kind === 'frame' ? undefined : localNumbers(snapshot)));
    const numberedText = ({ text, isLabel }: Line): string => {
      const numbered = replaceIds(text, (kind, id) =>
        kind === 'local' ? (locals()?.get(id) ?? this.foreignLocal(id)) : this.numberOf(kind, id),
      );
      const parts = isLabel && LABEL_AND_COMMENT.exec(numbered);
      return parts ? labelWithComment(parts[1], parts[2]) : numbered;
    };
    return {
      name: snapshot.name,
      definitionOf: this.definitionOf,
      get unnumbered() {
        return { lines: snapshot.lines, numberedText };
      },
      get lines() {
        return snapshot.lines.map((line) => ({ ...line, text: numberedText(line) }));
      },
      get valueIds() {
        return snapshot.kind === 'frame' ? undefined : snapshot.valueIds;
      },
    };
  }

  /** A `blockaddress` may name a block of another function. */
  private foreignLocal(id: number): number | string {
    const owner = this.parts().functions.find(({ pieces }) => pieces.some((p) => p.id === id));
    return (owner && localNumbers(owner).get(id)) ?? '<badref>';
  }

  listing(): Listing {
    const { frame, functions } = this.parts();
    const sections = functions.map((snapshot) => this.sectionOf(snapshot));
    const [above, below] = [this.sectionAbove(frame.header), this.sectionBelow(frame)];
    const ifAny = (section: Section): Section[] => (section.lines.length > 0 ? [section] : []);
    return [...ifAny(above), ...sections, ...ifAny(below)];
  }

  private sectionAbove(header: FrameSnapshot['header']): Section {
    const { functions, others } = this.parts();
    const variables = others.filter(({ kind }) => kind === 'variable');
    const comdats = new Set([...functions, ...variables].flatMap(({ comdat }) => comdat ?? []));
    const lines = paragraphs([
      ...header.map((texts) => plainLines(texts)),
      plainLines(this.types().structs.map((type) => structLine(this.writer(), type))),
      ...[...comdats].map((comdat) => plainLines([comdatLine(comdat)])),
      ...KINDS.map((kind) =>
        others.flatMap((other) => (other.kind === kind ? this.sectionOf(other).lines : [])),
      ),
    ]);
    return { name: 'globals', lines, definitionOf: this.definitionOf };
  }

  /** Nodes never change, so they are known by their ids. */
  private sectionBelow({ namedMetadata }: FrameSnapshot): Section {
    const [w, { nodes, groups }] = [this.writer(), this.slots()];
    const lists = [groupLines(w, groups), namedMetadataLines(w, namedMetadata)];
    const lines = paragraphs([
      ...lists.map((texts) => plainLines(texts, (text) => text.replace(NUMBERS, '$1'))),
      nodes.map((node, number) => {
        return { text: `!${number} = ${w.nodeBody(node)}`, meaning: '!', key: node.id, ownerId: 0 };
      }),
    ]);
    return { name: 'attributes and metadata', lines };
  }
}

export function textOfSection({ lines }: Section): string {
  return lines.map(({ text }) => text).join('\n');
}

function idOf({ id }: { readonly id: number }): number {
  return id;
}

function numbersBy<T>(items: readonly T[], keyOf: (item: T) => number): Map<number, number> {
  return new Map(items.map((item, number) => [keyOf(item), number]));
}

function localNumbers({ pieces }: GlobalSnapshot): Map<number, number> {
  const unnamed = pieces.flatMap(({ values }) => values.ids.filter((_, at) => !values.names[at]));
  return numbersBy(unnamed, (id) => id);
}

/** The groups, with a blank line between them. */
function paragraphs(groups: readonly (readonly Line[])[]): Line[] {
  const filled = groups.filter((lines) => lines.length > 0);
  const blanks = plainLines(filled.map(() => ''));
  return filled.flatMap((lines, at) => [blanks[at], ...lines]).slice(1);
}

/** By their ids, for a module that is never edited again. Each is printed when it is looked at. */
export function sectionsOfGlobals(module: Module): Map<number, Section> {
  const snapshots = snapshotsOf(module);
  const lister = new ModuleLister(() => snapshots);
  const globals = snapshots.filter((snapshot) => snapshot instanceof GlobalSnapshot);
  return new Map(globals.map((snapshot) => [snapshot.id, lister.sectionOf(snapshot)]));
}
