import './test.css';
import { WandSparkles } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { needsUserPass } from '../../state/command';
import {
  addRunLine,
  stopTest,
  generateChecks,
  runTest,
  startTesting,
  useTesting,
} from '../../state/testing';
import { useWork } from '../../state/work';
import type { RunLineView, TestView } from '../../workers/test/protocol';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { EmptyState } from '../controls/EmptyState';
import { Working } from '../controls/Working';
import { JoinedRows } from './JoinedRows';
import { Verdict } from './Verdict';
import { VerdictIcon } from './VerdictIcon';
import { takeIr } from '../../state/clang/made';

const MAX_OUTPUT_LENGTH = 20_000;

const generate = (
  <Button label="Generate checks" icon={WandSparkles} variant="outlined" onClick={generateChecks} />
);

function NoRunLine(): ReactNode {
  const hasUserPass = useWork(({ work }) => needsUserPass(work));
  return (
    <div className="empty-state">
      <p>
        This text is not a test yet. A test has a <code>RUN:</code> line that says what to run, and{' '}
        <code>CHECK:</code> lines that say what must come out.
      </p>
      {hasUserPass && (
        <p>
          A RUN line in the app cannot run your own pass. <code>irlab lit</code> can, if the line
          has <code>-load-pass-plugin=%S/pass.ts</code>.
        </p>
      )}
      <div className="button-row">
        {generate}
        <Button label="Add only a RUN line" variant="outlined" onClick={addRunLine} />
      </div>
    </div>
  );
}

/** What one RUN line came to: its checks along its output, and whatever else it had to say. */
function LineDetail({ line }: { readonly line: RunLineView }): ReactNode {
  const { verdict, rows, output } = line;
  if (verdict === 'unsupported') {
    return <Banner tone="warning">{`This line was not run: ${output}`}</Banner>;
  }
  if (verdict === 'skipped') return <Banner>This line was not run: one before it failed.</Banner>;
  const isShownInRows = rows.some(({ check }) => check?.verdict === 'failed');
  const printed = output !== '' && <pre>{output.slice(0, MAX_OUTPUT_LENGTH)}</pre>;
  return (
    <>
      {verdict === 'failed' && !isShownInRows && (
        <Banner tone="error">This line failed.{printed}</Banner>
      )}
      {verdict === 'passed' && (printed || rows.length === 0) && (
        <Banner>This line succeeded.{printed}</Banner>
      )}
      {rows.length > 0 && <JoinedRows key={line.command} rows={rows} />}
    </>
  );
}

function RunLines({ view: { lines, reason } }: { readonly view: TestView }): ReactNode {
  const [chosen, choose] = useState(-1);
  const firstWith = (wanted: string): RunLineView | undefined =>
    lines.find(({ verdict }) => verdict === wanted);
  const shown = lines[chosen] ?? firstWith('failed') ?? firstWith('unsupported') ?? lines[0];
  if (reason) return <Banner tone="warning">{`The test was not run: ${reason}.`}</Banner>;
  return (
    <>
      <ol className="run-lines" aria-label="RUN lines">
        {lines.map((line, index) => (
          <li key={line.line}>
            <button type="button" aria-pressed={line === shown} onClick={() => choose(index)}>
              <VerdictIcon verdict={line.verdict} />
              <code>{line.command}</code>
            </button>
          </li>
        ))}
      </ol>
      {lines.map(
        ({ line, warning }) =>
          warning && <Banner key={line} tone="warning">{`Line ${line}: ${warning}`}</Banner>,
      )}
      <LineDetail line={shown} />
    </>
  );
}

export default function TestTab(): ReactNode {
  const isOfC = useWork(({ work }) => work.language !== undefined);
  if (!isOfC) return <TestOfIr />;
  return (
    <EmptyState action={['Make the IR the input', takeIr]}>
      A test is a file of IR, with RUN and CHECK lines.
    </EmptyState>
  );
}

function TestOfIr(): ReactNode {
  const { view, isSlow, interruption } = useTesting();
  useEffect(() => startTesting(), []);
  if (view === 'none' && !interruption && !isSlow) return <NoRunLine />;

  const result = view === 'none' || interruption ? undefined : view;
  const again = <Button label="Run again" variant="outlined" onClick={runTest} />;
  return (
    <>
      <div className="bar wraps">
        <output className="test-verdict">{result && <Verdict view={result} />}</output>
        {isSlow && <Working onStop={stopTest}>Running…</Working>}
        {generate}
      </div>
      {interruption && (
        <Banner tone="warning" actions={again}>
          {interruption}
        </Banner>
      )}
      {result && <RunLines view={result} />}
    </>
  );
}
