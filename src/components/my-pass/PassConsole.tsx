import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { passLogs, passProblem } from '../../state/my-pass/report';
import { useResults } from '../../state/results';
import { goToPassLine } from '../../state/my-pass/user-pass';
import type { LogLine } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';

function Entry({ text, line, isError }: LogLine & { readonly isError?: boolean }): ReactNode {
  return (
    <li className={isError ? 'error' : undefined}>
      <pre>{text}</pre>
      {line !== undefined && (
        <button type="button" onClick={() => goToPassLine(line)}>{`Line ${line}`}</button>
      )}
    </li>
  );
}

/** What the pass logged in the last run, below what went wrong with it, if anything did. */
export function PassConsole(): ReactNode {
  const [isOpen, setIsOpen] = useState(true);
  const results = useResults();
  const [logs, problem] = [passLogs(results), passProblem(results)];
  return (
    <section className="pass-console" aria-label="Console">
      <div className="bar">
        <Button
          label="Console"
          icon={isOpen ? ChevronDown : ChevronRight}
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        />
        {problem && <span className="failed">1 error</span>}
        {logs.length > 0 && <span className="muted">{counted(logs.length, 'line')}</span>}
      </div>
      {isOpen && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
        <ol tabIndex={0} aria-label="What the pass printed">
          {problem && <Entry {...problem} isError />}
          {logs.map((log, index) => (
            <Entry key={index} {...log} />
          ))}
          {!problem && logs.length === 0 && (
            <li className="muted">What the pass gives to console.log appears here.</li>
          )}
        </ol>
      )}
    </section>
  );
}
