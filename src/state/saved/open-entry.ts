/** The entry that holds the work which is open in this tab. */
import type { Edit } from '../../workers/language/protocol';
import { withEdit } from '../edits';
import { isEmpty, isLong, userChanges, type WorkState } from '../work';
import {
  deleteEntry,
  entryWith,
  headOf,
  isCurrent,
  putEntry,
  writeHead,
  type Head,
  type SavedWork,
} from './entries';
import { tryLock, type Release } from './locks';
import { isFull, newId, reportStorageFailure, tabStorage, useStorage, write } from './storage';
import { makeRoom } from './tidying';

/** Where a tab remembers its entry's id. */
export const SHOWN = 'irlab-shown';

/** Past these, a head would be slow to read or to write, and the whole text is saved. */
const MAX_EDITS = 40;
const MAX_EDIT_LENGTH = 2000;

/** The edits that lead from the saved text to that of `state`, if they are known and few. */
function editsAfter(edits: Edit[], state: WorkState, previous: WorkState): Edit[] | undefined {
  const { work, keystroke } = state;
  if (keystroke === previous.keystroke) {
    return work.source === previous.work.source ? edits : undefined;
  }
  if (!isLong(work.source) || !keystroke || keystroke.length > MAX_EDITS) return undefined;
  const all = keystroke.reduce(withEdit, edits);
  const isSmall =
    all.length <= MAX_EDITS && all.every(({ text }) => text.length <= MAX_EDIT_LENGTH);
  return isSmall ? all : undefined;
}

export class OpenEntry {
  id = newId();
  /** What the entry was before this tab took it up. */
  private earlier: Head | undefined;
  /** A `borrowed` entry is open in another tab too. This one makes its own at the first change. */
  private stage: 'opening' | 'owned' | 'borrowed' = 'opening';
  private lock: Promise<Release | undefined> | undefined;
  /** What the next head can build on, without the text being written again. */
  private basis: Head | undefined;
  private isChanged = false;

  constructor(private latest: WorkState) {}

  private get origin(): WorkState['origin'] {
    const { kind, title } = this.latest.origin;
    return {
      kind: kind === 'own' ? kind : (this.earlier?.kind ?? kind),
      title: this.earlier?.title ?? title,
    };
  }

  get isOwn(): boolean {
    return this.origin.kind === 'own' && !isEmpty(this.latest.work);
  }

  /** Takes up the entry that has this work already, if there is one, so that opening is no copy. */
  async open(known?: SavedWork): Promise<void> {
    try {
      const saved = known ?? (await entryWith(this.latest.work));
      if (saved) await this.takeUp(saved.head);
      if (saved?.work.source !== this.latest.work.source) this.basis = undefined;
    } catch (error) {
      reportStorageFailure(error);
    }
    if (this.stage === 'opening' || (this.stage === 'borrowed' && this.isChanged)) this.startAnew();
    tabStorage.setItem(SHOWN, this.id);
    if (this.stage === 'owned') await this.save();
  }

  private async takeUp(head: Head): Promise<void> {
    const release = await tryLock(head.id);
    [this.id, this.earlier] = [head.id, head];
    if (!release) this.stage = 'borrowed';
    else if (await isCurrent(head)) {
      [this.stage, this.lock, this.basis] = ['owned', Promise.resolve(release), head];
    } else await release();
  }

  private startAnew(): void {
    [this.stage, this.id, this.basis] = ['owned', newId(), undefined];
    this.lock = tryLock(this.id).catch(reportStorageFailure);
    tabStorage.setItem(SHOWN, this.id);
  }

  follow(state: WorkState): void {
    const previous = this.latest;
    this.latest = state;
    if (state.edition !== previous.edition) [this.earlier, this.isChanged] = [undefined, true];
    if (this.stage !== 'owned') this.isChanged ||= userChanges(state, previous.work).length > 0;
    const edits = this.basis && editsAfter(this.basis.edits, state, previous);
    this.basis = this.basis && edits && { ...this.basis, edits };
    if (this.stage === 'borrowed' && this.isChanged) this.startAnew();
    if (this.stage === 'owned') void this.save();
  }

  async close(): Promise<void> {
    const { work } = this.latest;
    // The tab that it was borrowed from may have changed it since.
    if (this.stage === 'borrowed' && !(await entryWith(work))) {
      [this.stage, this.id] = ['owned', newId()];
      await this.save();
    }
    if (this.stage === 'owned' && isEmpty(work)) await deleteEntry(this.id);
    await (
      await this.lock
    )?.();
  }

  private async save(): Promise<void> {
    try {
      await this.write();
      useStorage.setState({ failure: undefined });
    } catch (error) {
      this.basis = undefined;
      if (isFull(error) && (await makeRoom().catch(() => false))) return this.save();
      reportStorageFailure(error);
    }
  }

  private async write(): Promise<void> {
    const { work, followsRunLine } = this.latest;
    const entry = { ...this.origin, savedAt: Date.now(), work, followsRunLine };
    if (this.basis) {
      const withOpening = { ...work, source: this.basis.work.source };
      const { length } = work.source;
      if (await writeHead({ ...this.basis, ...entry, work: withOpening, length })) return;
      this.basis = undefined;
      return this.write();
    }
    const head = (this.basis = headOf(this.id, entry));
    await write((store) => putEntry(store, head, work.source));
  }
}
