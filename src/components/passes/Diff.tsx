import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { showRows, unfold, useView } from '../../state/view';
import { rowDefines, type View, type ViewRequest } from '../../workers/engine/protocol';
import { Fold } from '../controls/Fold';
import { Lines } from '../controls/Lines';
import { useIsNarrow } from '../controls/use-media';
import { DiffRow } from './DiffRow';
import { useTitles } from './use-titles';

interface Props {
  readonly view: View;
  readonly request: ViewRequest;
}

/** The rows of a view, side by side or inline. */
export function Diff({ view, request }: Props): ReactNode {
  const { window, hasChanges } = view;
  const isSplit = !useIsNarrow() && hasChanges;
  const titles = useTitles(request);
  const spotlight = useView((state) => state.spotlight);
  const subject = useView((state) => state.subject);
  // Typing leaves the scroll position alone. Choosing something else to look at goes to it.
  const when = [
    subject,
    request.step,
    request.rewrite,
    request.compare,
    view.function,
    hasChanges,
    view.isSpotlit && request.spotlight === spotlight?.id && spotlight?.turn,
  ].join();
  const onRange = (first: number, last: number): void => void showRows(first, last);
  return (
    <Lines
      label="Diff"
      rows={window.rows}
      window={{ start: window.start, count: view.rowCount, onRange }}
      titles={isSplit && titles}
      lastNumber={view.lastLineNumber}
      reveal={{ index: view.anchor, when }}
    >
      {(row) =>
        row.kind === 'fold' ? (
          <Fold onOpen={() => unfold(row.key)}>
            {counted(row.lineCount, 'unchanged line')}
            {row.inside?.startsWith('@') && <code>{row.inside}</code>}
          </Fold>
        ) : (
          <DiffRow
            row={row}
            isSplit={isSplit}
            isSpotlit={spotlight !== undefined && rowDefines(row, spotlight.id)}
          />
        )
      }
    </Lines>
  );
}
