import { UnfoldVertical } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { rowDefines, unfold, useView } from '../../state/view';
import type { FoldRow, View, ViewRequest } from '../../workers/protocol';
import { Lines } from '../controls/Lines';
import { useIsNarrow } from '../controls/use-media';
import { DiffRow } from './DiffRow';
import { useTitles } from './use-titles';

interface Props {
  readonly view: View;
  readonly request: ViewRequest;
}

function Fold({ row }: { readonly row: FoldRow }): ReactNode {
  return (
    <button type="button" className="diff-fold" onClick={() => unfold(row.key)}>
      <UnfoldVertical aria-hidden />
      {counted(row.lineCount, 'unchanged line')}
      {row.inside?.startsWith('@') && <code>{row.inside}</code>}
    </button>
  );
}

/** The rows of a view, side by side or inline. */
export function Diff({ view, request }: Props): ReactNode {
  const { rows, hasChanges, remarks } = view;
  const isSplit = !useIsNarrow() && hasChanges;
  const titles = useTitles(request);
  const spotlight = useView((state) => state.spotlight);
  const spotlit = spotlight ? rows.findLastIndex((row) => rowDefines(row, spotlight.id)) : -1;
  const firstChange = rows.findIndex(({ kind }) => kind !== 'same' && kind !== 'fold');
  // Typing leaves the scroll position alone. Choosing something else to look at goes to it.
  const when = [
    request.step,
    request.rewrite,
    request.compare,
    view.function,
    spotlit >= 0 && spotlight?.turn,
  ].join();
  const last = rows.findLast((row) => row.kind !== 'fold');
  return (
    <Lines
      label="Diff"
      rows={rows}
      titles={isSplit && titles}
      lastNumber={Math.max(last?.before?.number ?? 0, last?.after?.number ?? 0)}
      reveal={{ index: spotlit >= 0 ? spotlit : Math.max(firstChange, 0), when }}
    >
      {(row) =>
        row.kind === 'fold' ? (
          <Fold row={row} />
        ) : (
          <DiffRow
            row={row}
            remarks={remarks}
            isSplit={isSplit}
            isSpotlit={spotlight !== undefined && rowDefines(row, spotlight.id)}
          />
        )
      }
    </Lines>
  );
}
