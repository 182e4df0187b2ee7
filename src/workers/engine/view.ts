/** Turns a scene into the rows that the page draws, for one function or for the whole module. */
import {
  alignLines,
  alignSections,
  countChanges,
  isChange,
  kindOf,
  type Pair,
} from '../../diff/align';
import { hideClutter } from '../../diff/hide';
import { isLongerThan, type Line, type Section } from '../../diff/listing';
import { sentenceOf } from '../../pipeline/remarks';
import {
  rowDefines,
  WHOLE_MODULE,
  type Cell,
  type LineRow,
  type RemarkView,
  type Row,
  type View,
  type ViewRequest,
} from './protocol';
import { foldUnchanged } from './folds';
import type { Entry, Scene } from './recording';

/** A larger module opens on its first changed function, so that its first diff arrives quickly. */
export const MAX_LINES_SHOWN_WHOLE = 3000;
const MAX_CAUSES = 4;

function nameOf({ before, after }: Pair<Section>): string {
  return (after ?? before)?.name ?? '';
}

/** All of a view. It stays in the worker, and the page is sent a part. */
export interface WholeView extends Omit<View, 'window' | 'reasons' | 'whenIdle'> {
  readonly rows: readonly Row[];
  readonly remarks: readonly RemarkView[];
}

export function wholeViewOf(scene: Scene, request: ViewRequest): WholeView {
  const pairs = alignSections(scene.before, scene.after);
  const functions = pairs
    .filter(({ before, after }) => (after ?? before)?.functionId !== undefined)
    .map((pair) => ({ name: nameOf(pair), ...countChanges(pair, scene.matching) }));
  const chosen = scene.onlyFunction ?? chooseFunction(scene, functions, request.function);
  const isShown = (name: string): boolean => chosen === WHOLE_MODULE || name === chosen;

  const entries = scene.entries.filter(({ view }) => isShown(view.function));
  const shownPairs = pairs.filter((pair) => isShown(nameOf(pair)));
  const lines = lineRows(shownPairs, scene, entries, request);
  const { spotlight } = request;
  const spotlit = spotlight ? lines.findLast((row) => rowDefines(row, spotlight)) : undefined;
  const rows = foldUnchanged(lines, request.unfolded, spotlit ? lines.indexOf(spotlit) : -1);
  const firstChange = lines.find(({ kind }) => kind !== 'same');
  const anchor = spotlit ?? firstChange;
  const lastNumber = (side: 'before' | 'after'): number =>
    lines.findLast((row) => row[side])?.[side]?.number ?? 0;
  return {
    function: chosen,
    functions,
    isFirstLook: scene.onlyFunction !== undefined,
    rows,
    rowCount: rows.length,
    lastLineNumber: Math.max(lastNumber('before'), lastNumber('after')),
    anchor: anchor ? rows.indexOf(anchor) : 0,
    isSpotlit: spotlit !== undefined,
    hasChanges: firstChange !== undefined,
    remarks: entries.map(({ view }) => view),
  };
}

function chooseFunction(
  scene: Scene,
  functions: View['functions'],
  wanted: string | undefined,
): string {
  if (wanted === WHOLE_MODULE || functions.some(({ name }) => name === wanted)) {
    return wanted ?? WHOLE_MODULE;
  }
  const first = functions.find(({ added, removed }) => added + removed > 0) ?? functions[0];
  return first && isLongerThan(scene.before, MAX_LINES_SHOWN_WHOLE) ? first.name : WHOLE_MODULE;
}

/** For each value, the rewrites that edited it. */
function causesById(scene: Scene, entries: readonly Entry[]): Map<number, Entry[]> {
  const causes = new Map<number, Entry[]>();
  for (const entry of entries) {
    for (const { valueId } of scene.editsOf(entry)) {
      const known = causes.get(valueId) ?? [];
      causes.set(valueId, known);
      if (known.at(-1) !== entry) known.push(entry);
    }
  }
  return causes;
}

const BLANK: Line = { text: '', meaning: '', key: '', ownerId: 0 };

function lineRows(
  pairs: readonly Pair<Section>[],
  scene: Scene,
  entries: readonly Entry[],
  { hidden }: ViewRequest,
): LineRow[] {
  const causes = causesById(scene, entries);
  const numbers = { before: 0, after: 0 };
  const rows: LineRow[] = [];
  for (const pair of pairs) {
    const before = pair.before && hideClutter(pair.before, hidden);
    const after =
      pair.after === pair.before ? before : pair.after && hideClutter(pair.after, hidden);
    const lines = alignLines({ before, after }, scene.matching);
    if (rows.length > 0 && lines.length > 0) {
      lines.unshift({ before: before && BLANK, after: after && BLANK });
    }
    for (const line of lines) {
      const cell = (side: 'before' | 'after'): Cell | undefined => {
        const own = line[side];
        return own && { number: ++numbers[side], text: own.text, ids: idsOf(own, pair[side]) };
      };
      const ownerId = (line.after ?? line.before)?.ownerId ?? 0;
      const ownCauses = (isChange(line) && causes.get(ownerId)) || [];
      rows.push({
        kind: kindOf(line),
        section: nameOf(pair),
        before: cell('before'),
        after: cell('after'),
        causes: ownCauses.slice(-MAX_CAUSES).map(({ view }) => sentenceOf(view.phrases)),
      });
    }
  }
  return rows;
}

/** A line defines its owner. A `define` line also defines the arguments that it names. */
function idsOf({ text, ownerId }: Line, section: Section | undefined): number[] {
  if (text === '' || text === '}' || ownerId === 0) return [];
  const names = text.startsWith('define ') ? (text.match(/%(?:"[^"]*"|[-\w$.]+)/g) ?? []) : [];
  const ids = names.length > 0 ? section?.valueIds : undefined;
  return [ownerId, ...names.flatMap((name) => ids?.get(name) ?? [])];
}
