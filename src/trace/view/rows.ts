/** Turns a scene into the rows that the page draws. Only those that are sent get their text. */
import { addTo } from '../../core/support/lists';
import { alignLines, kindOf, type Pair } from '../../diff/align';
import { hideClutter } from '../../diff/hide';
import type { Line, Lines, Section } from '../../diff/listing';
import { sentenceOf } from '../../pipeline/remarks';
import type { Cell, LineRow, Row, RowWindow, TitleRow, ViewRequest } from '../protocol';
import type { Entry } from '../recording';
import { foldUnchanged } from './folds';
import type { Scene } from './scene';

const MAX_CAUSES = 4;
/** Rows sent on each side of the one asked for. The tallest screens show about a hundred in all. */
const REACH = 200;
/** Unchanged lines kept on each side of a change: usually, and where the screen has few lines. */
const CONTEXT = { usual: 6, tight: 1 };

const SIDES = ['before', 'after'] as const;
type SideName = (typeof SIDES)[number];

/** One section of one side, as it is compared. */
interface Source {
  readonly section: Section;
  readonly lines: Lines;
  readonly textOf: (line: Line) => string;
}

/** A row whose lines may still have ids in place of numbers. */
interface Draft extends Pair<Line> {
  readonly kind: LineRow['kind'];
  readonly section: string;
  readonly part: number;
  readonly sources: Pair<Source>;
  readonly numbers: Readonly<Record<SideName, number>>;
}

const BLANK: Line = { text: '', meaning: '', key: '', ownerId: 0 };

export class Rows {
  readonly lastLineNumber: number;
  /** The row to scroll to, and the last that should be in sight with it. */
  readonly anchor: number;
  readonly anchorEnd: number;
  readonly isSpotlit: boolean;
  readonly hasChanges: boolean;
  private readonly all: readonly (Draft | Exclude<Row, LineRow>)[];
  private knownCauses: Map<number, Entry[]> | undefined;

  constructor(
    private readonly scene: Scene,
    { hidden, unfolded, spotlight, rewrite, isTight }: ViewRequest,
    private readonly sourceLineOf: (id: number) => number | undefined,
  ) {
    const drafts = draftsOf(scene, hidden);
    const lines = drafts.filter((row) => row.kind !== 'title');
    const defines = (row: Draft): boolean =>
      SIDES.some((side) => spotlight && this.idsOf(row, side).includes(spotlight));
    const spotlit = spotlight ? lines.findLast(defines) : undefined;
    const context = isTight && rewrite ? CONTEXT.tight : CONTEXT.usual;
    this.all = foldUnchanged(drafts, unfolded, spotlit ? drafts.indexOf(spotlit) : -1, context);

    const first = lines.find(({ kind }) => kind !== 'same');
    const isNew = ({ kind, after }: Draft): boolean => kind !== 'same' && Boolean(after?.text);
    const last = rewrite && !spotlit ? lines.findLast(isNew) : undefined;
    const indexOf = (row: Draft | undefined): number => (row ? this.all.indexOf(row) : 0);
    this.anchor = indexOf(spotlit ?? first);
    this.anchorEnd = last ? indexOf(last) : this.anchor;
    this.isSpotlit = spotlit !== undefined;
    this.hasChanges = first !== undefined;
    this.lastLineNumber = lines.reduce(
      (most, { numbers: n }) => Math.max(most, n.before, n.after),
      0,
    );
  }

  get count(): number {
    return this.all.length;
  }

  around(row: number): RowWindow {
    const start = Math.max(0, Math.min(row + REACH, this.count) - 2 * REACH);
    const rows = this.all.slice(start, start + 2 * REACH);
    return { start, rows: rows.map((own) => ('sources' in own ? this.finish(own) : own)) };
  }

  private finish(row: Draft): LineRow {
    const { kind, section, part } = row;
    const [before, after] = SIDES.map((side): Cell | undefined => {
      const [line, source] = [row[side], row.sources[side]];
      if (!line || !source) return undefined;
      const ids = this.idsOf(row, side);
      return {
        number: row.numbers[side],
        text: source.textOf(line),
        ids,
        sourceLine: this.sourceLineOf(ids[0]),
      };
    });
    const owner = this.recorded((row.after ?? row.before)?.ownerId ?? 0);
    const entries = (kind !== 'same' && this.causes.get(owner)) || [];
    const { place } = this.scene.parts[part].title ?? {};
    const own = entries.filter(({ run }) => !place || run.invocation === place.invocation);
    const causes = own.slice(-MAX_CAUSES).map(({ view }) => sentenceOf(view.phrases));
    return { kind, section, part, before, after, causes };
  }

  /** For each value, the rewrites that edited it. */
  private get causes(): Map<number, Entry[]> {
    if (this.knownCauses) return this.knownCauses;
    const causes = (this.knownCauses = new Map<number, Entry[]>());
    for (const entry of this.scene.entries) {
      for (const { valueId } of this.scene.editsOf(entry)) {
        if (causes.get(valueId)?.at(-1) !== entry) addTo(causes, valueId, entry);
      }
    }
    return causes;
  }

  private recorded(id: number): number {
    return this.scene.recordedId?.(id) ?? id;
  }

  /** A line defines its owner. A `define` line also defines the arguments that it names. */
  private idsOf(row: Draft, side: SideName): number[] {
    const [line, source] = [row[side], row.sources[side]];
    if (!line || !source || line.text === '' || line.text === '}' || line.ownerId === 0) return [];
    const header = line.text.startsWith('define ') ? source.textOf(line) : '';
    const names = header.match(/%(?:"[^"]*"|[-\w$.]+)/g) ?? [];
    const ids = names.length > 0 ? source.section.valueIds : undefined;
    const all = [line.ownerId, ...names.flatMap((name) => ids?.get(name) ?? [])];
    return all.map((id) => this.recorded(id));
  }
}

function draftsOf({ parts, matching }: Scene, hidden: ViewRequest['hidden']): (Draft | TitleRow)[] {
  const sourceOf = (section: Section | undefined): Source | undefined => {
    if (!section) return undefined;
    const unnumbered = matching === 'identity' ? section.unnumbered : undefined;
    const lines = hideClutter(unnumbered ?? section, hidden);
    return { section, lines, textOf: (line) => unnumbered?.numberedText(line) ?? line.text };
  };
  const drafts: (Draft | TitleRow)[] = [];
  for (const [part, { title, sections }] of parts.entries()) {
    if (title) drafts.push({ kind: 'title', ...title });
    let numbers = { before: 0, after: 0 };
    for (const pair of sections) {
      const before = sourceOf(pair.before);
      const after = pair.after === pair.before ? before : sourceOf(pair.after);
      const lines = alignLines({ before: before?.lines, after: after?.lines }, matching);
      if (numbers.before + numbers.after > 0 && lines.length > 0) {
        lines.unshift({ before: before && BLANK, after: after && BLANK });
      }
      const section = (pair.after ?? pair.before)?.name ?? '';
      const sources = { before, after };
      for (const line of lines) {
        numbers = {
          before: numbers.before + Number(line.before !== undefined),
          after: numbers.after + Number(line.after !== undefined),
        };
        const kind = kindOf(line);
        drafts.push({
          kind,
          section,
          part,
          before: line.before,
          after: line.after,
          sources,
          numbers,
        });
      }
    }
  }
  return drafts;
}
