/** How large each node is. Its text is monospaced, so counting characters is enough. */
import type { Flow, GraphLine, GraphNode, Size } from '../../graph/protocol';

/** In pixels, for the type of `drawing.css`. */
export const BOX = { type: 13, character: 7.8, row: 18, title: 26, padding: 9, gap: 3 } as const;

const MAX_COLUMNS = 56;
const MAX_ROWS_PER_LINE = 3;
const MAX_LINES = 40;
const MAX_SET_COLUMNS = 46;
const MAX_SET_ROWS = 4;
/** For `OUT ` in front of a set. */
export const SET_INDENT = 4;

export interface Box extends Size {
  readonly title: string;
  readonly remark: string;
  readonly lines: readonly GraphLine[];
  readonly columns: number;
  /** The rows that are kept for the two sets: enough for every step, so that nothing moves. */
  readonly setRows: readonly [top: number, bottom: number];
}

function cut(text: string, columns: number): string {
  return text.length > columns ? `${text.slice(0, columns - 1)}…` : text;
}

/** Fills rows with as many pieces as fit, and ends with `…` if there are too few rows. */
function wrap(pieces: readonly string[], gap: string, columns: number, mostRows: number): string[] {
  const rows: string[] = [];
  for (const piece of pieces) {
    const last = rows.at(-1);
    if (last !== undefined && last.length + gap.length + piece.length <= columns) {
      rows[rows.length - 1] = last + gap + piece;
    } else if (rows.length < mostRows) {
      rows.push(cut(piece, columns));
    } else {
      return rows.with(-1, `${last?.slice(0, columns - 2)} …`);
    }
  }
  return rows;
}

export function wrapSet(members: readonly string[], boxColumns: number): string[] {
  if (members.length === 0) return ['∅'];
  return wrap(members, '  ', boxColumns - SET_INDENT, MAX_SET_ROWS);
}

function wrapLine(line: GraphLine): GraphLine[] {
  const { text, tag } = line;
  // It breaks after a comma or an equals sign, but not inside a phi's `[ value, block ]`.
  const pieces = text.split(/(?<=[,=]) (?![^[]* \])/);
  const rows = wrap(tag ? [...pieces, ` ; ${tag}`] : pieces, ' ', MAX_COLUMNS, MAX_ROWS_PER_LINE);
  return rows.map((row, at) => ({ ...line, text: at === 0 ? row : `    ${row}` }));
}

function shownLines(lines: readonly GraphLine[]): GraphLine[] {
  const rest = { text: `… ${lines.length - MAX_LINES} more lines` };
  const kept =
    lines.length > MAX_LINES + 1
      ? [...lines.slice(0, MAX_LINES - 1), rest, ...lines.slice(-1)]
      : lines;
  return kept.flatMap(wrapLine);
}

function longest(lengths: readonly number[]): number {
  return lengths.reduce((a, b) => Math.max(a, b), 0);
}

/** The height of a part of a box that has this many rows. */
export function heightOfRows(count: number): number {
  return count === 0 ? 0 : count * BOX.row + 2 * BOX.gap;
}

export function boxesOf(nodes: readonly GraphNode[], showsLines: boolean, flow?: Flow): Box[] {
  const histories = flow?.start.map((facts) => [facts]) ?? [];
  for (const { node, facts } of flow?.steps.flatMap(({ updates }) => updates) ?? []) {
    histories[node].push(facts);
  }
  return nodes.map((node, at) => {
    const history = node.isFaint ? [] : (histories[at] ?? []);
    const title = cut(node.title, MAX_COLUMNS);
    const remark = [node.remark, node.change].filter(Boolean).join(', ');
    const lines = showsLines ? shownLines(node.lines) : [];
    const setLengths = history.flat().map((set) => SET_INDENT + Math.max(set.join('  ').length, 1));
    const columns = longest([
      title.length + (remark ? remark.length + 1 : 0),
      // One column is for the sign of a changed line.
      ...lines.map(({ text }) => text.length + 1),
      Math.min(longest(setLengths), MAX_SET_COLUMNS),
    ]);
    const rowsAt = (end: number): number =>
      longest(history.map((facts) => wrapSet(facts[end], columns).length));
    const setRows = [rowsAt(0), rowsAt(1)] as const;
    const parts = [setRows[0], lines.length, setRows[1]].map(heightOfRows);
    const width = Math.ceil(columns * BOX.character) + 2 * BOX.padding;
    const height = parts.reduce((a, b) => a + b, BOX.title);
    return { title, remark, lines, columns, setRows, width, height };
  });
}
