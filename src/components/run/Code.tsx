import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';
import { displayTokens } from '../../editor/tokens';
import { toggleBreakpoint, useRun } from '../../state/run';
import type { CodeLine, OutcomeView } from '../../workers/debugger/protocol';
import { Outcome } from './RunResults';

const ROW_HEIGHT = 20;
const COUNT = new Intl.NumberFormat('en-US', { notation: 'compact' });

function Line({ line }: { readonly line: CodeLine }): ReactNode {
  const { text, place, value, poison, count } = line;
  const isBreakpoint = useRun(({ breakpoints, side }) => breakpoints[side].includes(place ?? ''));
  return (
    <>
      {place !== undefined && (
        <button
          type="button"
          className="breakpoint"
          aria-label={`Breakpoint at ${text.trim()}`}
          aria-pressed={isBreakpoint}
          onClick={() => toggleBreakpoint(place)}
        />
      )}
      <span className="count" title="How often it has run">
        {count !== undefined && COUNT.format(count)}
      </span>
      <span className="text">
        {displayTokens(text).map((token) => (
          <span key={token.start} className={`syntax-${token.kind}`}>
            {token.text}
          </span>
        ))}
        {value && (
          <span className={`value ${poison ? 'poison' : ''}`} title={poison}>
            {value}
          </span>
        )}
      </span>
    </>
  );
}

interface Props {
  readonly lines: readonly CodeLine[];
  /** Set once the run has ended, on the current line. */
  readonly outcome: OutcomeView | undefined;
}

/** The running function, with each value beside its definition. */
export function Code({ lines, outcome }: Props): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 20,
    scrollPaddingStart: 2 * ROW_HEIGHT,
    scrollPaddingEnd: 3 * ROW_HEIGHT,
  });
  useEffect(() => {
    virtualizer.scrollToIndex(
      Math.max(
        0,
        lines.findIndex(({ isCurrent }) => isCurrent),
      ),
    );
  }, [lines, virtualizer]);

  return (
    <section ref={scroller} className="run-code" aria-label="Code">
      <ol style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => {
          const line = lines[index];
          const fault = line.isCurrent && outcome?.kind === 'undefined' ? outcome : undefined;
          return (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              className={fault && 'faulty'}
              aria-current={line.isCurrent}
              style={{ translate: `0 ${start}px` }}
            >
              <Line line={line} />
              {fault && <Outcome outcome={fault} />}
            </li>
          );
        })}
      </ol>
    </section>
  );
}
