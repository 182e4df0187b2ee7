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

const MAX_NAMES = 8;

interface MadeUpProps {
  readonly names: readonly string[];
  readonly isFaulty: boolean;
}

function MadeUp({ names, isFaulty }: MadeUpProps): ReactNode {
  const others = names.length - MAX_NAMES;
  return (
    <p>
      <strong>Made up:</strong> what <code>{names.slice(0, MAX_NAMES).join(', ')}</code>
      {others > 0 && ` and ${counted(others, 'other')}`} gave or did.{' '}
      {isFaulty ? 'That may be the cause.' : 'A real run may differ.'}
    </p>
  );
}

function Result({ result }: { readonly result: SideResult }): ReactNode {
  const { label, outcome, line, output, steps, countsByOpcode, madeUp } = result;
  const maxSteps = useRun((state) => state.maxSteps);
  const counts = Object.entries(countsByOpcode).sort(([, a], [, b]) => b - a);
  return (
    <section aria-label={label}>
      <h3>{label}</h3>
      <Outcome outcome={outcome} />
      {madeUp.length > 0 && <MadeUp names={madeUp} isFaulty={outcome.kind === 'undefined'} />}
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
