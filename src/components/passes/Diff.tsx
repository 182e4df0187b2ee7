import { useVirtualizer } from '@tanstack/react-virtual';
import { UnfoldVertical } from 'lucide-react';
import { useEffect, useRef, type CSSProperties, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { useResults } from '../../state/results';
import { rowDefines, unfold, useView } from '../../state/view';
import { useWork } from '../../state/work';
import type { FoldRow, View, ViewRequest } from '../../workers/protocol';
import { useIsNarrow } from '../controls/use-media';
import { DiffRow } from './DiffRow';

interface Props {
  readonly view: View;
  readonly request: ViewRequest;
}

const ROW_HEIGHT = 20;

function useTitles({ step, rewrite, compare }: ViewRequest): string[] {
  const steps = useResults((results) => results.steps);
  const first = useWork(({ work }) => work.pipeline);
  const second = useWork(({ work }) => work.compare);
  if (compare) return [first, second].map((pipeline) => (pipeline ? `After ${pipeline}` : 'Input'));
  if (!step) return ['Input', 'Output'];
  const name = steps[step - 1]?.name ?? '';
  const subject = rewrite ? `this rewrite of ${name}` : name;
  return [`Before ${subject}`, `After ${subject}`];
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

/** The rows of a view, side by side or inline. Only those on screen are in the page. */
export function Diff({ view, request }: Props): ReactNode {
  const { rows, hasChanges, remarks } = view;
  const isSplit = !useIsNarrow() && hasChanges;
  const titles = useTitles(request);
  const spotlight = useView((state) => state.spotlight);
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 20,
  });

  // Typing leaves the scroll position alone. Choosing something else to look at goes to it.
  const subject = [request.step, request.rewrite, request.compare, view.function].join();
  const shownSubject = useRef('');
  useEffect(() => {
    if (shownSubject.current === subject) return;
    shownSubject.current = subject;
    const firstChange = rows.findIndex(({ kind }) => kind !== 'same' && kind !== 'fold');
    virtualizer.scrollToIndex(Math.max(firstChange, 0), { align: 'center' });
  }, [subject, rows, virtualizer]);

  useEffect(() => {
    const index = spotlight ? rows.findLastIndex((row) => rowDefines(row, spotlight.id)) : -1;
    if (index >= 0) virtualizer.scrollToIndex(index, { align: 'center' });
  }, [spotlight, rows, virtualizer]);

  const last = rows.findLast((row) => row.kind !== 'fold');
  const digits = String(Math.max(last?.before?.number ?? 0, last?.after?.number ?? 0)).length;
  const style = { height: virtualizer.getTotalSize(), '--number-width': `${digits + 1}ch` };
  return (
    <>
      {isSplit && (
        <div className="diff-titles">
          <span>{titles[0]}</span>
          <span>{titles[1]}</span>
        </div>
      )}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <section ref={scroller} className="diff" aria-label="Diff" tabIndex={0}>
        <div className="diff-rows" style={style as CSSProperties}>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const row = rows[index];
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                style={{ translate: `0 ${start}px` }}
              >
                {row.kind === 'fold' ? (
                  <Fold row={row} />
                ) : (
                  <DiffRow
                    row={row}
                    remarks={remarks}
                    isSplit={isSplit}
                    isSpotlit={spotlight !== undefined && rowDefines(row, spotlight.id)}
                  />
                )}
              </div>
            );
          })}
        </div>
      </section>
    </>
  );
}
