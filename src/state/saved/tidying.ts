/** The only ways in which an entry goes without the user deleting it. None loses their work. */
import { groupedBy } from '../../core/support/lists';
import { isSameWork } from '../../link/work';
import { allHeads, allNames, deleteEntry, savedWork, type Head, type SavedWork } from './entries';
import { openAnywhere } from './locks';

/** Entries can come to hold the same work, as when a RUN line fills in a sample's pipeline. */
export async function dropCopies(): Promise<void> {
  const [heads, names, isOpen] = await Promise.all([allHeads(), allNames(), openAnywhere()]);
  const worth = ({ id, kind }: Head): number =>
    4 * Number(names.has(id)) + 2 * Number(kind === 'own') + Number(isOpen(id));
  const alike = groupedBy(
    heads.sort((a, b) => worth(b) - worth(a)),
    ({ length, work }) => [length, work.pipeline, work.source].join(),
  );
  for (const group of [...alike.values()].filter(({ length }) => length > 1)) {
    const kept: SavedWork[] = [];
    for (const { id } of group) {
      const saved = await savedWork(id);
      if (!saved) continue;
      const isCopy = kept.some(({ work }) => isSameWork(work, saved.work));
      if (isCopy && !names.has(id) && !isOpen(id)) await deleteEntry(id, saved.savedAt);
      else kept.push(saved);
    }
  }
}

/** Drops the oldest sample, link or lesson that was only looked at. Tells whether there was one. */
export async function makeRoom(): Promise<boolean> {
  const [heads, names, isOpen] = await Promise.all([allHeads(), allNames(), openAnywhere()]);
  const oldest = heads.findLast(({ id, kind }) => kind !== 'own' && !names.has(id) && !isOpen(id));
  if (oldest) await deleteEntry(oldest.id, oldest.savedAt);
  return oldest !== undefined;
}
