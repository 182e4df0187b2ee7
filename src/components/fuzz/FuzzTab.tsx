import '../check/check.css';
import './fuzz.css';
import { useEffect, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { HIGHEST_SEED } from '../../fuzz/protocol';
import { chosenBuild, servedAs } from '../../state/builds/served';
import { restoreHunt, startHunt, useHunt, type HuntRun } from '../../state/hunt';
import { SAMPLE_PASSES } from '../../state/sample-passes';
import { openSamplePass, useUserPass } from '../../state/my-pass/user-pass';
import { updateWork, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { EmptyState } from '../controls/EmptyState';
import { CatchCard } from './CatchCard';
import { HuntControls } from './HuntControls';
import { Tally } from './Tally';

function Introduction(): ReactNode {
  const sample = SAMPLE_PASSES.find(({ pipeline }) => pipeline === 'divide-to-shift');
  const hasPass = useWork(({ work }) => work.pass !== undefined);
  return (
    <EmptyState
      action={sample && !hasPass && ['Open a pass with a bug', () => openSamplePass(sample)]}
    >
      irlab runs the pipeline on small random modules, and looks for a wrong result, a crash, a hang
      or invalid IR. It reduces what it finds to a few lines.
    </EmptyState>
  );
}

function Nothing({ run }: { readonly run: HuntRun }): ReactNode {
  const { report, firstSeed, state } = run;
  const goOn = (): void => {
    updateWork({ fuzzSeed: (firstSeed + report.tried) % (HIGHEST_SEED + 1) });
    void startHunt();
  };
  const verdict =
    report.changed === 0
      ? 'The pipeline changed none of these modules, so they say nothing about it. ' +
        'Try another kind, or mutations of an input that it does change.'
      : `No fault showed in the ${counted(report.changed, 'module')} that the pipeline changed. ` +
        'That is evidence, and no proof.';
  if (state === 'running') return <EmptyState>Nothing found so far.</EmptyState>;
  return (
    <EmptyState action={report.changed > 0 && ['Try the next seeds', goOn]}>{verdict}</EmptyState>
  );
}

function Results({ run }: { readonly run: HuntRun }): ReactNode {
  const { pipeline = '', flags = '' } = useWork(({ work }) => work);
  const pass = useUserPass(({ allowed }) => allowed);
  const build = useWork(chosenBuild);
  const { request, report } = run;
  const isSameCommand = request.pipeline === pipeline && request.flags === flags;
  return (
    <>
      <Tally run={run} />
      {!isSameCommand && (
        <Banner>
          This hunt was in another pipeline: <code>{`${request.pipeline} ${request.flags}`}</code>
        </Banner>
      )}
      {isSameCommand && run.pass !== pass && (
        <Banner>My pass has changed since this hunt began.</Banner>
      )}
      {run.engine !== build && (
        <Banner>
          This hunt was in{' '}
          {(run.engine && servedAs(run.engine)?.label) ??
            (run.engine ? 'another build' : 'irlab’s own passes')}
          .
        </Banner>
      )}
      {report.cutShort && <Banner>No more seeds are tried, because {report.cutShort}.</Banner>}
      {report.catches.length === 0 ? (
        <Nothing run={run} />
      ) : (
        <section className="findings" aria-label="Findings">
          <ul>
            {report.catches.map((found) => (
              <CatchCard key={found.symptom.cause} run={run} found={found} />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

export default function FuzzTab(): ReactNode {
  const { run, error } = useHunt();
  useEffect(() => void restoreHunt(), []);
  const [cause, ...details] = error?.split('\n') ?? [];
  return (
    <div className="pane fuzz">
      <HuntControls isRunning={run?.state === 'running'} />
      {error && (
        <Banner tone="error" details={details}>
          Cannot hunt: {cause}.
        </Banner>
      )}
      {run ? <Results run={run} /> : <Introduction />}
    </div>
  );
}
