import { History } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import type { Work } from '../../link/format';
import { reportStorageFailure } from '../../state/saved-work';
import { replaceWork, useWork } from '../../state/work';
import { allSavedWork, type SavedWork } from '../../state/work-database';
import { Button } from '../controls/Button';
import { Menu, MenuItem } from '../controls/Menu';

const MAX_TITLE_LENGTH = 60;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** The title of somebody's own lesson, the first function's name, or the first line. */
function titleOf({ source, lessonText }: Work): string {
  if (lessonText)
    return `Lesson: ${/^#+ (.*)/m.exec(lessonText)?.[1] ?? ''}`.slice(0, MAX_TITLE_LENGTH);
  const name = /^define [^@\n]*(@[^(\n]+)/m.exec(source)?.[1];
  return (name ?? source.trimStart().split('\n', 1)[0]).slice(0, MAX_TITLE_LENGTH);
}

function detailOf({ savedAt, work }: SavedWork): string {
  const lines = counted(work.source.trimEnd().split('\n').length, 'line');
  return [WHEN.format(savedAt), lines, work.pipeline, work.pass && 'with a pass']
    .filter(Boolean)
    .join(' · ');
}

const textsOf = ({ source, lessonText = '', pass = '' }: Work): string =>
  (source + lessonText + pass).trim();

/** Each text once, without the one that is open. */
function others(all: readonly SavedWork[]): SavedWork[] {
  const seen = new Set([textsOf(useWork.getState().work)]);
  return all.filter(({ work }) => textsOf(work) !== '' && seen.size < seen.add(textsOf(work)).size);
}

function RecentItems(): ReactNode {
  const [entries, setEntries] = useState<readonly SavedWork[]>();
  useEffect(() => {
    allSavedWork().then((all) => setEntries(others(all)), reportStorageFailure);
  }, []);
  if (entries?.length === 0) return <MenuItem label="Texts that you replace will be kept here." />;
  return entries?.map((saved) => {
    const title = titleOf(saved.work);
    const open = (): void => replaceWork(saved.work, `Opened ${title}.`, saved.followsRunLine);
    return (
      <MenuItem
        key={saved.id}
        label={<code>{title}</code>}
        detail={detailOf(saved)}
        onSelect={open}
      />
    );
  });
}

export function RecentMenu(): ReactNode {
  return (
    <Menu trigger={<Button label="Recent" icon={History} showLabel="wide" />}>
      <RecentItems />
    </Menu>
  );
}
