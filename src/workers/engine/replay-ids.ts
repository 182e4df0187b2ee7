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

  // A section that both listings share must stay shared, which is how it is known to be unchanged.
  const sections = new Map<Section, Section>();
  const translate = (section: Section): Section => {
    const translated = sections.get(section) ?? {
      ...section,
      lines: section.lines.map((line) => ({ ...line, ownerId: original(line.ownerId) })),
      valueIds: new Map([...(section.valueIds ?? [])].map(([name, id]) => [name, original(id)])),
    };
    sections.set(section, translated);
    return translated;
  };
  const rewrite = replay.remarks.findLast(({ kind }) => kind === 'rewrite');
  return {
    before: replay.before.map(translate),
    after: replay.after.map(translate),
    phrases: (rewrite?.phrases ?? []).map(({ text, valueId }) => {
      return { text, valueId: valueId && original(valueId) };
    }),
  };
}
