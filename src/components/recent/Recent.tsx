import './recent.css';
import { Download, Upload } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useDropzone } from 'react-dropzone';
import { download } from '../../state/files';
import { archiveOfAll, importArchive } from '../../state/saved/archive';
import { writeName } from '../../state/saved/entries';
import { deleteRecent, listRecent, searchRecent, type Listed } from '../../state/saved/recent';
import { reportStorageFailure, STORAGE_FAILURES, useStorage } from '../../state/saved/storage';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { RecentEntry } from './RecentEntry';

const ENTRIES_PER_PAGE = 100;

function useMatches(entries: readonly Listed[] | undefined, search: string): Listed[] | undefined {
  const [matches, setMatches] = useState<Listed[]>();
  useEffect(() => {
    const searching = new AbortController();
    const show = (found: Listed[]): void => {
      if (!searching.signal.aborted) setMatches(found);
    };
    if (entries) searchRecent(entries, search, searching.signal).then(show, reportStorageFailure);
    return () => searching.abort();
  }, [entries, search]);
  return matches;
}

function Durability(): ReactNode {
  const [isKept, setKept] = useState(false);
  useEffect(() => {
    if (isSecureContext) navigator.storage.persisted().then(setKept, () => {});
  }, []);
  return (
    <p className="muted spacer">
      {isKept
        ? 'Kept in this browser until you delete it.'
        : 'Kept in this browser, which may clear it to make room.'}
    </p>
  );
}

async function exportAll(): Promise<void> {
  const day = new Date().toISOString().slice(0, 10);
  download(`irlab-${day}.json`, await archiveOfAll(), 'application/json');
}

/** The arrow keys go from the search field down the entries, and Enter there opens the first. */
function onKeyDown({ key, target, currentTarget, nativeEvent }: KeyboardEvent<HTMLElement>): void {
  const stops = [...currentTarget.querySelectorAll<HTMLElement>('[type=search], .popup-item')];
  const at = stops.findIndex((stop) => stop === target);
  if (at < 0) return;
  if (key === 'ArrowDown' || key === 'ArrowUp') stops[at + (key === 'ArrowUp' ? -1 : 1)]?.focus();
  else if (key === 'Enter' && at === 0) stops.at(1)?.click();
  else return;
  nativeEvent.preventDefault();
}

/** All saved work, to search, open, rename, delete, export and import. */
export default function Recent(): ReactNode {
  const [entries, setEntries] = useState<readonly Listed[]>();
  const [search, setSearch] = useState('');
  const [pages, setPages] = useState(1);
  const [deleted, setDeleted] = useState<{ heading: string; undo: () => Promise<void> }>();
  const failure = useStorage((state) => state.failure);
  const matches = useMatches(entries, search);
  const field = useRef<HTMLInputElement>(null);

  const listAfter = (change?: Promise<unknown>): void => {
    Promise.resolve(change).then(listRecent).then(setEntries).catch(reportStorageFailure);
  };
  useEffect(() => void listRecent().then(setEntries, reportStorageFailure), []);
  const picker = useDropzone({ onDrop: ([file]) => file && listAfter(importArchive(file)) });
  const remove = async (entry: Listed): Promise<void> => {
    field.current?.focus();
    setDeleted({ heading: entry.heading, undo: await deleteRecent(entry) });
  };
  const undo = (): void => {
    field.current?.focus();
    listAfter(deleted?.undo());
    setDeleted(undefined);
  };

  if (failure === 'blocked' && !entries) {
    return <Banner tone="warning">{STORAGE_FAILURES.blocked}</Banner>;
  }
  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- for its controls
    <div className="recent-panel" onKeyDown={onKeyDown}>
      <input
        ref={field}
        className="field"
        type="search"
        aria-label="Search recent work"
        placeholder="Search names, texts and pipelines"
        // oxlint-disable-next-line jsx-a11y/no-autofocus -- the user has just asked for the list
        autoFocus
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <div className="recent-list">
        <ul aria-label="Recent work" aria-busy={!matches}>
          {matches?.slice(0, pages * ENTRIES_PER_PAGE).map((entry) => (
            <RecentEntry
              key={entry.id}
              entry={entry}
              onRename={(name) => listAfter(writeName(entry.id, name))}
              onDelete={() => listAfter(remove(entry))}
            />
          ))}
        </ul>
        {matches && matches.length > pages * ENTRIES_PER_PAGE && (
          <Button label="Show older work" onClick={() => setPages(pages + 1)} />
        )}
        {matches?.length === 0 && (
          <p className="muted">
            {search ? 'No saved work has these words.' : 'All that you write or open is kept here.'}
          </p>
        )}
      </div>
      {deleted && (
        <Banner actions={<Button label="Bring it back" variant="outlined" onClick={undo} />}>
          <output>Deleted “{deleted.heading}”.</output>
        </Banner>
      )}
      <div className="bar">
        <Durability />
        <input {...picker.getInputProps({ 'aria-label': 'File to import' })} />
        <Button label="Import" icon={Upload} onClick={picker.open} />
        <Button
          label="Export all"
          icon={Download}
          onClick={() => void exportAll().catch(reportStorageFailure)}
        />
      </div>
    </div>
  );
}
