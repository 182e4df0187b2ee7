import { ChevronRight } from 'lucide-react';
import { Fragment, useEffect, useRef, type ReactNode } from 'react';
import { useResults, type StepResult } from '../../state/results';
import { showComparison, showStep, useView } from '../../state/view';
import { useWork } from '../../state/work';
import { StepBadge, useBackgroundCheck } from '../check/StepBadge';
import { Button } from '../controls/Button';
import { Counts } from '../controls/Counts';

function Outcome({ summary }: StepResult): ReactNode {
  if (!summary) return null;
  return summary.failure ? <span className="failed">failed</span> : <Counts {...summary} />;
}

/** A button for the whole pipeline, and one for each pass in it. */
export function Steps(): ReactNode {
  const steps = useResults((results) => results.steps);
  const request = useView((state) => state.request);
  const isComparing = useWork(({ work }) => work.compare !== undefined);
  useBackgroundCheck();
  const bar = useRef<HTMLElement>(null);
  const chosen = request?.step;
  useEffect(() => {
    // Only the bar scrolls. On a narrow screen, `scrollIntoView` would move the page too.
    const button = bar.current?.querySelector<HTMLElement>('[aria-pressed=true]');
    if (!bar.current || !button) return;
    const least = button.offsetLeft + button.offsetWidth - bar.current.clientWidth;
    bar.current.scrollLeft = Math.min(Math.max(bar.current.scrollLeft, least), button.offsetLeft);
  }, [chosen]);
  return (
    <nav ref={bar} className="steps" aria-label="Steps">
      {isComparing && (
        <Button label="Comparison" aria-pressed={request?.compare} onClick={showComparison} />
      )}
      <Button
        label="All"
        aria-pressed={!request?.compare && !request?.step}
        onClick={() => showStep()}
      />
      {steps.map((step, index) => (
        <Fragment key={index}>
          <ChevronRight aria-hidden />
          <Button
            label={step.name}
            title={step.name}
            after={<Outcome {...step} />}
            disabled={!step.summary}
            aria-pressed={request?.step === index + 1}
            onClick={() => showStep(index + 1)}
          />
          <StepBadge number={index + 1} />
        </Fragment>
      ))}
    </nav>
  );
}
