import { Pencil, Trash2 } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useRef, useState, type ReactNode } from 'react';
import { openRecent, type Listed } from '../../state/saved/recent';
import { reportStorageFailure } from '../../state/saved/storage';
import { Button } from '../controls/Button';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const TAGS = { sample: 'sample', link: 'from a link', lesson: 'unchanged' };
const MAX_NAME_LENGTH = 80;

interface Props {
  readonly entry: Listed;
  readonly onRename: (name: string) => void;
  readonly onDelete: () => void;
}

export function RecentEntry({ entry, onRename, onDelete }: Props): ReactNode {
  const { heading, details, ownLine, savedAt, kind, isOpen } = entry;
  const [isRenaming, setRenaming] = useState(false);
  const renameButton = useRef<HTMLButtonElement>(null);
  const finish = (typed: string): void => {
    setRenaming(false);
    if (typed.trim() !== heading) onRename(typed.trim());
  };
  return (
    <li aria-current={isOpen}>
      {isRenaming ? (
        <input
          className="field spacer"
          aria-label="Name"
          data-takes-escape
          placeholder="Leave it empty for irlab to choose"
          maxLength={MAX_NAME_LENGTH}
          defaultValue={heading}
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- the user has just asked to rename
          autoFocus
          onFocus={({ target }) => target.select()}
          onBlur={({ target }) => finish(target.value)}
          onKeyDown={(event) => {
            if (event.key === 'Escape') event.currentTarget.value = heading;
            else if (event.key !== 'Enter') return;
            event.preventDefault();
            renameButton.current?.focus();
          }}
        />
      ) : (
        <Popover.Close
          className="popup-item"
          onClick={() => void openRecent(entry).catch(reportStorageFailure)}
        >
          <span className="recent-heading">
            <strong>{heading}</strong>
            {isOpen && <span className="tag">open now</span>}
            {kind !== 'own' && <span className="tag">{TAGS[kind]}</span>}
            <span className="detail">{WHEN.format(savedAt)}</span>
          </span>
          <span className="detail">{details.join(' · ')}</span>
          {ownLine && <code>{ownLine}</code>}
        </Popover.Close>
      )}
      <Button
        ref={renameButton}
        label={`Rename ${heading}`}
        title="Rename"
        icon={Pencil}
        showLabel="never"
        onClick={() => setRenaming(true)}
      />
      <Button
        label={`Delete ${heading}`}
        title="Delete"
        icon={Trash2}
        showLabel="never"
        onClick={onDelete}
      />
    </li>
  );
}
