import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { compareTexts } from '../../workers/client/reducer-pool';
import { ignoreEnded } from '../../workers/client/worker-handle';
import type { FoldRow, LineRow } from '../../workers/engine/protocol';
import { Fold } from '../controls/Fold';
import { Lines } from '../controls/Lines';
import { useIsNarrow } from '../controls/use-media';
import { DiffRow } from '../passes/DiffRow';

const SMALLEST_FOLD = 4;

type Row = LineRow | FoldRow;

/** Results come faster than diffs, so of those that arrive during one only the last counts. */
function useRows(before: string, after: string): readonly LineRow[] {
  const [rows, setRows] = useState<readonly LineRow[]>([]);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (isWanted) await compareTexts(before, after).then(setRows, ignoreEnded);
    });
    return () => {
      isWanted = false;
    };
  }, [before, after]);
  return rows;
}

/** Here it is what stays that matters, so it is the removed lines that are folded. */
function foldRemoved(rows: readonly LineRow[], unfolded: readonly string[]): Row[] {
  const runs: LineRow[][] = [];
  rows.forEach((row, index) => {
    if (row.after || rows[index - 1]?.after || index === 0) runs.push([]);
    runs[runs.length - 1].push(row);
  });
  return runs.flatMap((run): Row[] => {
    const key = String(run[0].before?.number);
    const isOpen = run.length < SMALLEST_FOLD || unfolded.includes(key);
    return isOpen ? run : [{ kind: 'fold', key, lineCount: run.length }];
  });
}

interface Props {
  readonly before: string;
  readonly after: string;
  readonly showsOriginal: boolean;
}

export function Comparison({ before, after, showsOriginal }: Props): ReactNode {
  const lines = useRows(showsOriginal ? before : after, after);
  const [unfolded, setUnfolded] = useState<readonly string[]>([]);
  const rows = useMemo(() => {
    if (showsOriginal) return foldRemoved(lines, unfolded);
    return lines.flatMap((row): Row[] => (row.after ? [{ ...row, kind: 'same' }] : []));
  }, [lines, unfolded, showsOriginal]);
  const isSplit = !useIsNarrow() && showsOriginal;
  return (
    <Lines
      label="Reduced module"
      className="reduce-diff"
      rows={rows}
      titles={isSplit && ['Original', 'Reduced']}
      lastNumber={lines.length}
    >
      {(row) =>
        row.kind === 'fold' ? (
          <Fold onOpen={() => setUnfolded([...unfolded, row.key])}>
            {counted(row.lineCount, 'removed line')}
          </Fold>
        ) : (
          <DiffRow row={row} isSplit={isSplit} isSpotlit={false} />
        )
      }
    </Lines>
  );
}
