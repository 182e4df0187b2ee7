/** Why is this still here? What every pass said of a value when it left it alone. */
import { sentenceOf } from '../../pipeline/remarks';
import type { RemarkView } from '../protocol';
import type { Recording } from '../recording';

const MAX_LISTED = 50;

/** The latest first. A pass that runs many times says the same many times, and is listed once. */
export function nearMissesOf(recording: Recording, id: number): RemarkView[] {
  const distinct = new Map<string, RemarkView>();
  for (const { view } of recording.runs.flatMap(({ entries }) => entries).reverse()) {
    if (view.kind !== 'missed' || !view.phrases.some(({ valueId }) => valueId === id)) continue;
    const key = sentenceOf(view.phrases);
    if (!distinct.has(key) && distinct.size < MAX_LISTED) distinct.set(key, view);
  }
  return [...distinct.values()];
}
