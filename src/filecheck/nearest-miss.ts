/** Guesses which line a failed check was meant to match. */
import { distance } from 'fastest-levenshtein';
import type { Span } from './find';

const MAX_LINES = 2000;
const MAX_COMPARED_LENGTH = 300;

/** How much of the pattern's own text a line must hold to be worth pointing at. */
const MIN_SHARE = 0.6;

/** A wildcard may stand for what a line has in excess, so that counts for little. */
const EXCESS_FORGIVEN = 0.95;

/** `wanted` is the text that any match would hold, without the pattern's wildcards. */
export function nearestMiss(wanted: string, input: string, searched: Span): Span | undefined {
  const goal = wanted.slice(0, MAX_COMPARED_LENGTH);
  let best: Span | undefined;
  let fewestEdits = goal.length * (1 - MIN_SHARE);
  let start = searched.start;
  for (const line of input.slice(start, searched.end).split('\n', MAX_LINES)) {
    const indent = line.search(/[^ \t]|$/);
    const compared = line.slice(indent, indent + MAX_COMPARED_LENGTH);
    const excess = Math.max(0, compared.length - goal.length);
    const edits = distance(goal, compared) - EXCESS_FORGIVEN * excess;
    if (edits < fewestEdits) {
      fewestEdits = edits;
      best = { start: start + indent, end: start + line.length };
    }
    start += line.length + 1;
  }
  return best;
}
