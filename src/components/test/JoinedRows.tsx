/** Each check beside the line of output that it matched. Only the rows on screen are in the page. */
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';
import { tokenize } from '../../editor/tokens';
import { goToSource } from '../../state/cursor';
import type { CheckResult, JoinedRow, OutputLine } from '../../workers/test-protocol';
import { VerdictIcon } from './VerdictIcon';

const ROW_HEIGHT = 20;
const LONGEST_LINE = 2000;

const ROLE_LABELS = { searched: '', 'nearest-miss': 'nearest miss', 'wrong-match': 'matched here' };

function CheckCell({ check }: { readonly check: CheckResult }): ReactNode {
  const { name, pattern, position, verdict } = check;
  return (
    <button
      type="button"
      className={`joined-cell check ${verdict}`}
      title={position && 'Go to this line'}
      disabled={!position}
      onClick={() => position && goToSource({ line: position.line, column: 1 })}
    >
      <span className="number">{position?.line}</span>
      <VerdictIcon verdict={verdict} />
      <span className="text">
        <span className="muted">{name}:</span> {pattern.slice(0, LONGEST_LINE)}
      </span>
    </button>
  );
}

function OutputCell({ line: { number, text, role } }: { readonly line: OutputLine }): ReactNode {
  const label = role && ROLE_LABELS[role];
  // The printer pads a label out to column 50, which would wrap in half a pane.
  const shown = text.slice(0, LONGEST_LINE).replace(/^(\S+:) +(?=; )/, '$1  ');
  return (
    <div className={`joined-cell output ${role ?? ''}`}>
      <span className="number">{number}</span>
      <span />
      <span className="text">
        {tokenize(shown).map((token) => (
          <span key={token.start} className={`syntax-${token.kind}`}>
            {token.text}
          </span>
        ))}
        {label && <mark>{label}</mark>}
      </span>
    </div>
  );
}

function linesOf({ line, endLine }: NonNullable<CheckResult['searched']>): string {
  return line === endLine ? `line ${line}` : `lines ${line} to ${endLine}`;
}

/** Stands in for a line of output beside a check that has none to itself. */
function Aside({ check }: { readonly check?: CheckResult }): ReactNode {
  let text = '';
  if (check?.verdict === 'skipped') text = 'not tried';
  else if (check?.matched) text = `also line ${check.matched.line}`;
  else if (check?.verdict === 'passed' && check.searched)
    text = `not in ${linesOf(check.searched)}`;
  return <div className="joined-aside">{text}</div>;
}

function Failure({ check }: { readonly check: CheckResult }): ReactNode {
  const { name, message, searched, values = [] } = check;
  return (
    <p className="joined-failure">
      <strong>{`${name}: ${message}.`}</strong>
      {searched && ` Searched ${linesOf(searched)} of the output.`}
      {values.map(([variable, value]) => (
        <span key={variable}>
          {' '}
          <code>{variable}</code> is <code>{value.slice(0, LONGEST_LINE)}</code>.
        </span>
      ))}
    </p>
  );
}

export function JoinedRows({ rows }: { readonly rows: readonly JoinedRow[] }): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 20,
  });
  const firstFailure = rows.findIndex(({ check }) => check?.verdict === 'failed');
  useEffect(() => {
    if (firstFailure >= 0) virtualizer.scrollToIndex(firstFailure, { align: 'center' });
  }, [firstFailure, virtualizer]);

  return (
    <>
      <div className="diff-titles joined-titles">
        <span>Checks</span>
        <span>Output</span>
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <section ref={scroller} className="diff" aria-label="Checks and output" tabIndex={0}>
        <div className="diff-rows" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const { check, output } = rows[index];
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                data-index={index}
                className="joined-row"
                style={{ translate: `0 ${start}px` }}
              >
                {check ? <CheckCell check={check} /> : <Aside />}
                {output ? <OutputCell line={output} /> : <Aside check={check} />}
                {check?.verdict === 'failed' && <Failure check={check} />}
              </div>
            );
          })}
        </div>
      </section>
    </>
  );
}
