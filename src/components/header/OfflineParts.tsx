import { useEffect, useState, type ReactNode } from 'react';
import { largeParts } from '../../state/offline';
import type { StoredPart } from '../../workers/offline/protocol';
import { Button } from '../controls/Button';

/** The parts that are kept only once they have been used, and a way to fetch them before a lecture. */
export function OfflineParts(): ReactNode {
  const [parts, setParts] = useState<readonly StoredPart[]>([]);
  const [isFetching, setFetching] = useState(false);
  useEffect(() => void largeParts('list').then(setParts), []);
  const fetchAll = async (): Promise<void> => {
    setFetching(true);
    setParts(await largeParts('fetch'));
    setFetching(false);
  };
  if (parts.length === 0) return null;
  return (
    <section aria-label="Stored for offline use">
      <ul className="muted">
        {parts.map(({ name, purpose, isStored }) => (
          <li key={name}>
            {name}, for {purpose}: {isStored ? 'stored' : 'not stored yet'}
          </li>
        ))}
      </ul>
      {parts.some(({ isStored }) => !isStored) && (
        <Button
          label={isFetching ? 'Fetching…' : 'Store everything'}
          variant="outlined"
          disabled={isFetching}
          onClick={() => void fetchAll()}
        />
      )}
    </section>
  );
}
