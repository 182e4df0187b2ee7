import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { showPlace, showRows, unfold, useView } from '../../state/view';
import { rowDefines, type View, type ViewRequest } from '../../workers/engine/protocol';
import { Demangled } from '../controls/Demangled';
import { Fold } from '../controls/Fold';
import { Lines } from '../controls/Lines';
import { useIsNarrow } from '../controls/use-media';
import { DiffRow } from './DiffRow';
import { useTitles } from './use-titles';

interface Props {
  readonly view: View;
  readonly request: ViewRequest;
  /** Set if it has too little room for two columns. */
  readonly isCramped: boolean;
}

/** The rows of a view, side by side or inline. */
export function Diff({ view, request, isCramped }: Props): ReactNode {
  const { window, hasChanges } = view;
  const isSplit = !useIsNarrow() && !isCramped && hasChanges;
  const titles = useTitles({
    title: view.title,
    rewrite: view.place.rewrite,
    compare: request.compare,
  });
  const spotlight = useView((state) => state.spotlight);
  const subject = useView((state) => state.subject);
  // Typing leaves the scroll position alone. Choosing something else to look at goes to it.
  const when = [
    subject,
    request.step,
    request.invocation,
    request.rewrite,
    request.isTight,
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
      reveal={{ index: view.anchor, last: view.anchorEnd, when }}
    >
      {(row) =>
        row.kind === 'title' ? (
          <button
            type="button"
            className="diff-fold diff-heading"
            title="Show only this change"
            onClick={() => showPlace(row.place)}
          >
            <Demangled>{row.text}</Demangled>
          </button>
        ) : row.kind === 'fold' ? (
          <Fold onOpen={() => unfold(row.key)}>
            {counted(row.lineCount, 'unchanged line')}
            {row.inside?.startsWith('@') && (
              <code>
                <Demangled>{row.inside}</Demangled>
              </code>
            )}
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
