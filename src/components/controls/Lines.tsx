import './lines.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type CSSProperties, type ReactNode } from 'react';

const ROW_HEIGHT = 20;

interface Props<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  /** Set if `rows` are only those from `start` on, of `count`. `onRange` is to fetch others. */
  readonly window?: {
    readonly start: number;
    readonly count: number;
    readonly onRange: (first: number, last: number) => void;
  };
  readonly children: (row: Row) => ReactNode;
  /** A heading for each column. */
  readonly titles?: readonly string[] | false;
  /** The highest line number, which decides the width of the margin. */
  readonly lastNumber?: number;
  /**
   * Scrolls this row into the middle whenever `when` changes, or with `isGentle` only as far as it
   * takes to show the row. A negative index is no row. The rows down to `last` come into sight too,
   * even if the first then has to go.
   */
  readonly reveal?: {
    readonly index: number;
    readonly last?: number;
    readonly when: unknown;
    readonly isGentle?: boolean;
  };
  readonly className?: string;
  readonly rowClassName?: string;
}

/** Lines of code that may be very many. Only those on screen are in the page. */
export function Lines<Row>(props: Props<Row>): ReactNode {
  const { label, rows, children, titles, lastNumber = 0, reveal, className = '' } = props;
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: props.window?.count ?? rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 20,
    scrollPaddingStart: 2 * ROW_HEIGHT,
    scrollPaddingEnd: (reveal?.isGentle ? 3 : 1) * ROW_HEIGHT,
  });
  const revealed = useRef<unknown>(undefined);
  useEffect(() => {
    if (!reveal || reveal.index < 0 || revealed.current === reveal.when) return;
    revealed.current = reveal.when;
    const { index, last = index, isGentle } = reveal;
    const rowsInSight = (scroller.current?.clientHeight ?? 0) / ROW_HEIGHT;
    // Long lines wrap, so only half as many rows are sure to fit.
    if (last - index >= rowsInSight / 2) virtualizer.scrollToIndex(last, { align: 'end' });
    else virtualizer.scrollToIndex((index + last) >> 1, { align: isGentle ? 'auto' : 'center' });
  }, [reveal, virtualizer]);

  const items = virtualizer.getVirtualItems();
  const rowAt = (index: number): Row | undefined => rows[index - (props.window?.start ?? 0)];
  useEffect(() => {
    if (items.length > 0) props.window?.onRange(items[0].index, items[items.length - 1].index);
  });

  const margin = `${String(lastNumber).length + 1}ch`;
  const style = { height: virtualizer.getTotalSize(), '--number-width': margin };
  return (
    <>
      {titles && (
        <div className={`diff-titles ${className && `${className}-titles`}`}>
          {titles.map((title, column) => (
            <span key={column}>{title}</span>
          ))}
        </div>
      )}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <section ref={scroller} className={`diff ${className}`} aria-label={label} tabIndex={0}>
        <div className="diff-rows" style={style as CSSProperties}>
          {items.map(({ key, index, start }) => {
            const row = rowAt(index);
            if (row === undefined) return null;
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                className={props.rowClassName}
                style={{ translate: `0 ${start}px` }}
              >
                {children(row)}
              </div>
            );
          })}
        </div>
      </section>
    </>
  );
}
