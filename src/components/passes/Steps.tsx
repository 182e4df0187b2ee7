import { ChevronRight } from 'lucide-react';
import { Fragment, useEffect, useRef, type ReactNode, type RefObject } from 'react';
import { useResults, type StepResult } from '../../state/results';
import { showComparison, showPlace, useView } from '../../state/view';
import { useWork } from '../../state/work';
import { MAX_STEPS_IN_STRIP } from '../../workers/engine/protocol';
import { StepBadge, useBackgroundCheck } from '../check/StepBadge';
import { Button } from '../controls/Button';
import { Counts } from '../controls/Counts';
import { StepMenu } from './StepMenu';

function Outcome({ summary }: StepResult): ReactNode {
  if (!summary || (summary.isPartial && summary.added + summary.removed === 0)) return null;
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

/** A strip for a few steps. More are a menu, unless their list is on the screen already. */
export function Steps({ hasList }: { readonly hasList?: boolean }): ReactNode {
  const outline = useView((state) => state.outline);
  useBackgroundCheck();
  return outline?.isList ? <StepMenu outline={outline} hasList={hasList} /> : <Strip />;
}

/** A button for the whole pipeline, and one for each pass in it. */
function Strip(): ReactNode {
  const steps = useResults((results) => results.steps);
  const isRunning = useResults((results) => results.isRunning);
  const request = useView((state) => state.request);
  const isComparing = useWork(({ work }) => work.compare !== undefined);
  const bar = useChosenInSight(request?.step && `${request.step} ${isRunning}`);
  return (
    <nav ref={bar} className="steps" aria-label="Steps">
      {isComparing && (
        <Button label="Comparison" aria-pressed={request?.compare} onClick={showComparison} />
      )}
      <Button
        label="All"
        aria-pressed={!request?.compare && !request?.step}
        onClick={() => showPlace({})}
      />
      {/* Until the first view says that they are a list, there may be hundreds. */}
      {steps.slice(0, MAX_STEPS_IN_STRIP).map((step, index) => (
        <Fragment key={index}>
          <ChevronRight aria-hidden />
          <Button
            label={step.name}
            title={step.name}
            after={<Outcome {...step} />}
            disabled={!step.summary}
            aria-pressed={request?.step === index + 1}
            onClick={() => showPlace({ step: index + 1 })}
          />
          <StepBadge number={index + 1} />
        </Fragment>
      ))}
    </nav>
  );
}
