import type { Listing, Section } from '../../diff/listing';
import type { Phrase, Remark } from '../../pipeline/remarks';
import type { Replay } from './trace';

/**
 * A replay makes the same edits in the same order as the first run, but the values that it creates
 * get new ids. Pairing the two runs' edits gives them back the ids that the page knows.
 */
export function withOriginalIds(
  replay: Replay,
  originals: readonly Remark[],
): { before: Listing; after: Listing; phrases: readonly Phrase[] } {
  const [replayed, first] = [replay.remarks, originals].map((all) =>
    all.flatMap(({ edits }) => edits),
  );
  const ids = new Map(replayed.map(({ valueId }, at) => [valueId, first[at].valueId]));
  const original = (id: number): number => ids.get(id) ?? id;

  const translate = (section: Section): Section => ({
    name: section.name,
    functionId: section.functionId,
    lineCount: section.lineCount,
    stable: section.stable,
    get lines() {
      return section.lines.map((line) => ({ ...line, ownerId: original(line.ownerId) }));
    },
    get valueIds() {
      return new Map([...(section.valueIds ?? [])].map(([name, id]) => [name, original(id)]));
    },
  });
  const rewrite = replay.remarks.findLast(({ kind }) => kind === 'rewrite');
  return {
    before: replay.before.map(translate),
    after: replay.after.map(translate),
    phrases: (rewrite?.phrases ?? []).map(({ text, valueId }) => {
      return { text, valueId: valueId && original(valueId) };
    }),
  };
}
