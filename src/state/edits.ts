/** Lists of edits in which each counts from the text as the one before left it. */
import * as v from 'valibot';
import { afterEdit } from '../core/support/text-edit';
import type { Edit } from '../workers/language/protocol';

export const EditsSchema = v.array(
  v.object({ start: v.number(), end: v.number(), text: v.string() }),
);

/** This copies the text once for each edit. */
export function afterEdits(original: string, edits: readonly Edit[]): string {
  return edits.reduce(afterEdit, original);
}

/** Adds an edit to a list. One that touches the last joins it, so a typed line is one edit. */
export function withEdit(edits: readonly Edit[], next: Edit): Edit[] {
  const last = edits.at(-1);
  if (!last) return [next];
  const [from, to] = [next.start - last.start, next.end - last.start];
  if (from > last.text.length || to < 0) return [...edits, next];
  return edits.with(-1, {
    start: Math.min(last.start, next.start),
    end: last.end + Math.max(to - last.text.length, 0),
    text: last.text.slice(0, Math.max(from, 0)) + next.text + last.text.slice(to),
  });
}
