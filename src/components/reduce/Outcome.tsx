import { Bug, Columns2, Download, Link, PanelLeftOpen } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { extensionOf } from '../../core/support/looks-like-mir';
import { counted } from '../../core/support/words';
import { download } from '../../state/files';
import { useReduction } from '../../state/reduce/reduction';
import { adoptAsInput, copyBugReport, copyLink, workOf } from '../../state/reduce/output';
import type { ReductionRun } from '../../state/reduce/saved';
import { markdownOf } from '../../state/reduce/statements';
import { Button } from '../controls/Button';
import { Spinner } from '../controls/Working';
import { Chart } from './Chart';
import { Comparison } from './Comparison';

interface Props {
  readonly run: ReductionRun;
  /** Whether the conditions on screen are no longer those of the run. */
  readonly isOutdated: boolean;
}

function Summary({ run, isOutdated }: Props): ReactNode {
  const { isRunning, delta, attemptsPerSecond } = useReduction();
  const [first, best] = [run.results[0], run.results[run.results.length - 1]];
  const [passes, passesLeft] = [first, best].map(({ snapshot }) => snapshot?.pipeline ?? []);
  const stage = run.isFinished ? 'Finished' : 'Stopped';
  const ending = isOutdated ? 'Under other conditions' : stage;
  return (
    <output className="reduce-row reduce-summary" aria-label="Progress" aria-busy={isRunning}>
      <strong>
        {first.lines.toLocaleString('en-US')} → {counted(best.lines, 'line')}
      </strong>
      {passesLeft.length < passes.length && (
        <span>
          with{' '}
          {passesLeft.length > 0 ? (
            <>
              only <code>{passesLeft.join()}</code>
            </>
          ) : (
            'no passes'
          )}
        </span>
      )}
      <span className="spacer" />
      {isRunning && <Spinner />}
      {isRunning ? <code>{delta}</code> : <span>{ending}</span>}
      {attemptsPerSecond && (
        <span className="muted">{counted(attemptsPerSecond, 'attempt')} a second</span>
      )}
    </output>
  );
}

/** How a reduction is going or has gone, with the chosen result and what to do with it. */
export function Outcome({ run, isOutdated }: Props): ReactNode {
  const wanted = useReduction((state) => state.shown);
  const [showsOriginal, setShowsOriginal] = useState(false);
  const isKept = wanted !== undefined && run.results[wanted]?.snapshot;
  const shown = isKept ? wanted : run.results.length - 1;
  const [original, snapshot] = [run.results[0].snapshot, run.results[shown].snapshot];
  if (!original || !snapshot) return null;
  const work = workOf(run, snapshot);
  return (
    <>
      <Summary run={run} isOutdated={isOutdated} />
      <Chart run={run} shown={shown} />
      <div className="bar wraps">
        <Button
          label="Show original"
          icon={Columns2}
          showLabel="wide"
          aria-pressed={showsOriginal}
          onClick={() => setShowsOriginal(!showsOriginal)}
        />
        <span className="spacer" />
        <Button label="Use as input" icon={PanelLeftOpen} onClick={() => adoptAsInput(work)} />
        <Button
          label="Copy link"
          icon={Link}
          showLabel="wide"
          onClick={() => void copyLink(work)}
        />
        {!run.report && (
          <Button
            label="Copy bug report"
            icon={Bug}
            showLabel="wide"
            onClick={() =>
              void copyBugReport(
                work,
                'It was reduced with these conditions kept true:',
                work.keep?.map(markdownOf) ?? [],
              )
            }
          />
        )}
        <Button
          label="Download"
          icon={Download}
          showLabel="never"
          onClick={() => download(`reduced${extensionOf(work.source)}`, work.source)}
        />
      </div>
      <Comparison before={original.text} after={snapshot.text} showsOriginal={showsOriginal} />
    </>
  );
}
