import { type ReactNode } from 'react';
import { breakpointsAt, toggleBreakpoint, useRun } from '../../state/run';
import type { CodeLine, OutcomeView } from '../../workers/debugger/protocol';
import { IrLine } from '../controls/IrText';
import { Lines } from '../controls/Lines';
import { Outcome } from './RunResults';

const COUNT = new Intl.NumberFormat('en-US', { notation: 'compact' });

function Line({ line }: { readonly line: CodeLine }): ReactNode {
  const { text, index, value, poison, count } = line;
  const isBreakpoint = useRun(
    (state) => index !== undefined && breakpointsAt(state, index).length > 0,
  );
  return (
    <>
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
      {(line) => {
        const fault = line.isCurrent && outcome?.kind === 'undefined' ? outcome : undefined;
        return (
          <div className={`run-line ${fault ? 'faulty' : ''}`} aria-current={line.isCurrent}>
            <Line line={line} />
            {fault && <Outcome outcome={fault} />}
          </div>
        );
      }}
    </Lines>
  );
}
