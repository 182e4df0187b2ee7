import { ChevronRight } from 'lucide-react';
import { Fragment, useEffect, useRef, type ReactNode, type RefObject } from 'react';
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

/** Only the bar scrolls. On a narrow screen, `scrollIntoView` would move the page too. */
function useChosenInSight(chosen: unknown): RefObject<HTMLElement | null> {
  const bar = useRef<HTMLElement>(null);
  useEffect(() => {
    const button = bar.current?.querySelector<HTMLElement>('[aria-pressed=true]');
    if (!bar.current || !button) return;
    const { scrollLeft, clientWidth } = bar.current;
    const room = clientWidth - button.offsetWidth;
    const isInSight = button.offsetLeft >= scrollLeft && button.offsetLeft <= scrollLeft + room;
    if (!isInSight) bar.current.scrollLeft = button.offsetLeft - Math.max(room, 0) / 2;
  }, [chosen]);
  return bar;
}

/** A button for the whole pipeline, and one for each pass in it. */
export function Steps(): ReactNode {
  const steps = useResults((results) => results.steps);
  const request = useView((state) => state.request);
  const isComparing = useWork(({ work }) => work.compare !== undefined);
  useBackgroundCheck();
  const bar = useChosenInSight(request?.step && steps[request.step - 1]);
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
