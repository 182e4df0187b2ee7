import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { goToSource } from '../../state/cursor';
import { PATIENT_STEPS, runFunction, useRun } from '../../state/run';
import type { OutcomeView, SideResult } from '../../workers/debugger/protocol';
import { Button } from '../controls/Button';

/** How a run ended, in a sentence, with the origin of any poison that had a part in it. */
export function Outcome({ outcome }: { readonly outcome: OutcomeView }): ReactNode {
  const { kind, text, poison } = outcome;
  return (
    <p className={kind === 'undefined' ? 'run-fault' : ''}>
      {kind === 'returned' ? (
        <>
          Returns{' '}
          <code>
            <strong>{text}</strong>
          </code>
        </>
      ) : (
        <>
          <strong>{kind === 'undefined' ? 'Undefined behaviour' : 'Stopped'}:</strong> {text}
        </>
      )}
      {poison && <> ({poison.text})</>}
    </p>
  );
}

function Result({ result }: { readonly result: SideResult }): ReactNode {
  const { label, outcome, line, output, steps, countsByOpcode, calledOutside } = result;
  const maxSteps = useRun((state) => state.maxSteps);
  const counts = Object.entries(countsByOpcode).sort(([, a], [, b]) => b - a);
  return (
    <section aria-label={label}>
      <h3>{label}</h3>
      <Outcome outcome={outcome} />
      {outcome.kind === 'undefined' && line !== undefined && (
        <Button
          label={`Line ${line}`}
          variant="outlined"
          onClick={() => goToSource({ line, column: 1 })}
        />
      )}
      {outcome.kind === 'limit' && outcome.text.endsWith('steps') && maxSteps < PATIENT_STEPS && (
        <Button
          label="Run longer"
          variant="outlined"
          onClick={() => void runFunction(PATIENT_STEPS)}
        />
      )}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      {output !== '' && <pre tabIndex={0}>{output}</pre>}
      {calledOutside && <p className="muted">What the declared functions returned was made up.</p>}
      <details>
        <summary>{counted(steps, 'instruction')} executed</summary>
        <table>
          <tbody>
            {counts.map(([opcode, count]) => (
              <tr key={opcode}>
                <td>
                  <code>{opcode}</code>
                </td>
                <td>{count.toLocaleString('en-US')}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </section>
  );
}

export function RunResults({ results }: { readonly results: readonly SideResult[] }): ReactNode {
  return (
    <div className="run-results">
      {results.map((result, index) => (
        <Result key={index} result={result} />
      ))}
    </div>
  );
}
