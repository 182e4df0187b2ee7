/** All saved work and lesson progress as one file, to keep or to take to another browser. */
import * as v from 'valibot';
import { counted } from '../../core/support/words';
import { notify } from '../notices';
import { isEmpty } from '../work';
import {
  allHeads,
  allNames,
  EntrySchema,
  entryWith,
  headOf,
  putEntry,
  savedWork,
  writeName,
} from './entries';
import {
  changeProgress,
  loadProgress,
  ProgressSchema,
  useProgress,
  type Progress,
} from './lesson-progress';
import { openEntryId } from './saving';
import { isFull, newId, write } from './storage';

const FORMAT = 'irlab saved work';
const VERSION = 1;

const LabelSchema = v.object({ format: v.literal(FORMAT), version: v.number() });
const ArchiveSchema = v.object({
  entries: v.array(v.object({ ...EntrySchema.entries, name: v.optional(v.string()) })),
  lessons: v.array(ProgressSchema),
});
type Archive = v.InferOutput<typeof ArchiveSchema>;

export async function archiveOfAll(): Promise<Blob> {
  await Promise.all([openEntryId(), loadProgress()]);
  const names = await allNames();
  const entries: Blob[] = [];
  for (const { id } of await allHeads()) {
    const saved = await savedWork(id);
    if (!saved || isEmpty(saved.work)) continue;
    const json = JSON.stringify({ name: names.get(id), ...saved, head: undefined });
    entries.push(new Blob([entries.length > 0 ? ',\n' : '', json]));
  }
  const lessons = JSON.stringify([...useProgress.getState().lessons.values()]);
  const opening = `{"format":"${FORMAT}","version":${VERSION},"lessons":${lessons},"entries":[\n`;
  return new Blob([opening, ...entries, '\n]}\n']);
}

/** Gives why it cannot be imported, if so. */
async function readArchive(file: Blob): Promise<Archive | string> {
  let json: unknown;
  try {
    json = JSON.parse(await file.text());
  } catch {
    return 'it is cut off, or is not JSON';
  }
  if (!v.is(LabelSchema, json)) return 'it is not a file that Recent exported';
  if (json.version > VERSION) return 'a newer irlab wrote it';
  const { success, output, issues } = v.safeParse(ArchiveSchema, json);
  return success ? output : `it is damaged at ${v.getDotPath(issues[0])}`;
}

/** The newer wins where both have something. */
function merged(imported: Progress, own: Progress = imported): Progress {
  const [older, newer] = imported.savedAt > own.savedAt ? [own, imported] : [imported, own];
  const isBlank = ([, { changes, marked }]: Progress['attempts'][number]): boolean =>
    !marked && Object.keys(changes).length === 0;
  const attempts = new Map([...older.attempts, ...newer.attempts.filter((one) => !isBlank(one))]);
  return { ...newer, attempts: [...attempts], isDone: older.isDone || newer.isDone };
}

/** Tells how many entries were new. */
async function add({ entries, lessons }: Archive): Promise<number> {
  const [heads, names] = await Promise.all([allHeads(), allNames()]);
  let count = 0;
  for (const { name, ...entry } of entries) {
    const known = await entryWith(entry.work, heads);
    const head = known?.head ?? headOf(newId(), entry);
    if (!known) {
      await write((store) => putEntry(store, head, entry.work.source));
      count++;
    }
    if (name && !names.has(head.id)) await writeName(head.id, name);
  }
  for (const lesson of lessons) await changeProgress(lesson.key, (own) => merged(lesson, own));
  return count;
}

/** Adds to what is there, and overwrites nothing. Consent to run a pass is in no archive. */
export async function importArchive(file: File): Promise<void> {
  const refuse = (cause: string): void =>
    notify({ tone: 'error', message: `${file.name} could not be imported: ${cause}.` });
  const archive = await readArchive(file);
  if (typeof archive === 'string') return refuse(archive);
  try {
    const count = await add(archive);
    const known = archive.entries.length - count;
    const lessons = counted(archive.lessons.length, 'lesson');
    const news = `Imported ${counted(count, 'entry', 'entries')} and the progress of ${lessons}.`;
    notify({ tone: 'info', message: known > 0 ? `${news} Recent had the other ${known}.` : news });
  } catch (error) {
    refuse(isFull(error) ? 'storage filled up part of the way' : 'this browser blocks storage');
  }
}
