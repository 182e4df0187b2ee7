/** Each check beside the line of output that it matched. */
import type { ReactNode } from 'react';
import { goToSource } from '../../state/cursor';
import type { CheckResult, JoinedRow, OutputLine } from '../../workers/test/protocol';
import { IrLine } from '../controls/IrText';
import { Lines } from '../controls/Lines';
import { VerdictIcon } from './VerdictIcon';

const MAX_LINE_LENGTH = 2000;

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
        <span className="muted">{name}:</span> {pattern.slice(0, MAX_LINE_LENGTH)}
      </span>
    </button>
  );
}

function OutputCell({ line: { number, text, role } }: { readonly line: OutputLine }): ReactNode {
  const label = role && ROLE_LABELS[role];
  return (
    <div className={`joined-cell output ${role ?? ''}`}>
      <span className="number">{number}</span>
      <span />
      <span className="text">
        <IrLine text={text} />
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
          <code>{variable}</code> is <code>{value.slice(0, MAX_LINE_LENGTH)}</code>.
        </span>
      ))}
    </p>
  );
}

export function JoinedRows({ rows }: { readonly rows: readonly JoinedRow[] }): ReactNode {
  const firstFailure = rows.findIndex(({ check }) => check?.verdict === 'failed');
  return (
    <Lines
      label="Checks and output"
      className="joined"
      rowClassName="joined-row"
      rows={rows}
      titles={['Checks', 'Output']}
      reveal={{ index: firstFailure, when: firstFailure }}
    >
      {({ check, output }) => (
        <>
          {check ? <CheckCell check={check} /> : <Aside />}
          {output ? <OutputCell line={output} /> : <Aside check={check} />}
          {check?.verdict === 'failed' && <Failure check={check} />}
        </>
      )}
    </Lines>
  );
}
