import { type ReactNode } from 'react';
import { breakpointsAt, toggleBreakpoint, useRun } from '../../state/run';
import type { CodeLine, OutcomeView } from '../../workers/debugger/protocol';
import { IrLine } from '../controls/IrText';
import { Lines } from '../controls/Lines';
import { Outcome } from './RunResults';
import { useTie } from '../controls/use-tie';

const COUNT = new Intl.NumberFormat('en-US', { notation: 'compact' });

function Line({
  line,
  fault,
}: {
  readonly line: CodeLine;
  readonly fault?: OutcomeView;
}): ReactNode {
  const tie = useTie(line.sourceLine);
  const { text, index, value, poison, count } = line;
  const isBreakpoint = useRun(
    (state) => index !== undefined && breakpointsAt(state, index).length > 0,
  );
  return (
    <div className={`run-line ${fault ? 'faulty' : ''}`} aria-current={line.isCurrent} {...tie}>
      {index !== undefined && (
        <button
          type="button"
          className="breakpoint"
          aria-label={`Breakpoint at ${text.trim()}`}
          aria-pressed={isBreakpoint}
          onClick={() => toggleBreakpoint(index)}
        />
      )}
      <span className="count" title="How often it has run">
        {count !== undefined && COUNT.format(count)}
      </span>
      <span className="text">
        <IrLine text={text} />
        {value && (
          <span className={`value ${poison ? 'poison' : ''}`} title={poison}>
            {value}
          </span>
        )}
      </span>
      {fault && <Outcome outcome={fault} />}
    </div>
  );
}

interface Props {
  readonly lines: readonly CodeLine[];
  /** Set once the run has ended, on the current line. */
  readonly outcome: OutcomeView | undefined;
}

/** The running function, with each value beside its definition. */
export function Code({ lines, outcome }: Props): ReactNode {
  const index = Math.max(
    0,
    lines.findIndex(({ isCurrent }) => isCurrent),
  );
  return (
    <Lines
      label="Code"
      className="run-code"
      rows={lines}
      reveal={{ index, when: lines, isGentle: true }}
    >
      {(line) => (
        <Line
          line={line}
          fault={line.isCurrent && outcome?.kind === 'undefined' ? outcome : undefined}
        />
      )}
    </Lines>
  );
}
