import './reduce.css';
import { Play, Shrink, Square } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import type { Choice } from '../../link/reduce-fields';
import { chosenBuild } from '../../state/builds/served';
import {
  isUnder,
  restoreReduction,
  resumeReduction,
  startReduction,
  stopReduction,
  suggestedChoices,
  useReduction,
} from '../../state/reduce/reduction';
import type { ReductionRun } from '../../state/reduce/saved';
import { statementOf } from '../../state/reduce/statements';
import { useResults } from '../../state/results';
import { openSample, SAMPLES } from '../../state/samples';
import { editCommand, updateWork, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { EmptyState } from '../controls/EmptyState';
import { Conditions, isBlank } from './Conditions';
import { Outcome } from './Outcome';
import { Report } from './Report';
import { useIr } from '../../state/clang/made';

interface ControlsProps {
  readonly choices: readonly Choice[];
  readonly isOutdated: boolean;
}

function Controls({ choices, isOutdated }: ControlsProps): ReactNode {
  const { run, isRunning } = useReduction();
  const canResume = !isRunning && run !== undefined && !run.isFinished && !isOutdated;
  const isIncomplete = choices.length === 0 || choices.some(isBlank);
  // One button starts and stops, so that the keyboard's focus stays on it.
  return (
    <>
      {canResume && (
        <Button label="Resume" icon={Play} variant="outlined" onClick={resumeReduction} />
      )}
      <Button
        label={isRunning ? 'Stop' : 'Reduce'}
        icon={isRunning ? Square : Shrink}
        variant="primary"
        disabled={!isRunning && isIncomplete}
        onClick={() => (isRunning ? stopReduction() : startReduction(choices))}
      />
    </>
  );
}

/** Says what the result was made to keep, since that is no longer what the form says. */
function OtherConditions({ run }: { readonly run: ReductionRun }): ReactNode {
  const { conditions, pipeline, flags } = run;
  const putBack = (): void => {
    updateWork({ keep: conditions });
    if (!isUnder(run, conditions, useWork.getState().work)) editCommand({ pipeline, flags });
  };
  const kept = conditions.map((choice) => statementOf(choice).join(' '));
  return (
    <Banner
      tone="warning"
      details={[...kept, `Passes: ${pipeline || 'none'} ${flags}`]}
      actions={<Button label="Put them back" variant="outlined" onClick={putBack} />}
    >
      This result may not meet the conditions above. It was reduced under these:
    </Banner>
  );
}

function Introduction(): ReactNode {
  const sample = SAMPLES.find(({ file }) => file.includes('reduce-'));
  const tryIt = async (): Promise<void> => {
    if (sample) await openSample(sample);
    updateWork({ tab: 'reduce' });
  };
  return (
    <EmptyState action={['Open a large sample', tryIt]}>
      Say what makes this module interesting, and irlab deletes everything else it can. Your input
      stays as it is.
    </EmptyState>
  );
}

export default function ReduceTab(): ReactNode {
  const { run, error, warning, isRunning } = useReduction();
  const own = useWork(({ work }) => work.keep);
  const source = useIr();
  const hasFailure = useResults(({ steps }) => steps.some(({ summary }) => summary?.failure));
  const choices = useMemo(
    () => own ?? suggestedChoices(source, hasFailure),
    [own, source, hasFailure],
  );
  const isOutdated = useWork(({ work }) => run !== undefined && !isUnder(run, choices, work));
  useEffect(() => void restoreReduction(), []);
  const [cause, ...details] = error?.split('\n') ?? [];
  return (
    <div className="pane reduce">
      <Conditions choices={choices}>
        <Controls choices={choices} isOutdated={isOutdated} />
      </Conditions>
      {error && (
        <Banner tone="error" details={details}>
          Cannot reduce, because {cause}.
        </Banner>
      )}
      {warning && <Banner tone="warning">{warning}</Banner>}
      {run && run.source !== source && <Banner>This result comes from an earlier input.</Banner>}
      {run && isOutdated && run.source === source && <OtherConditions run={run} />}
      {run?.report && !isRunning && <Report text={run.report} />}
      {run && <Outcome run={run} isOutdated={isOutdated} />}
      {!run && !isRunning && <Introduction />}
      {!run && isRunning && (
        <EmptyState>
          {chosenBuild()
            ? 'Looking for the guilty pass…'
            : 'Checking that the input is interesting…'}
        </EmptyState>
      )}
    </div>
  );
}
