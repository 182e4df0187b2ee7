import { CircleCheck, CircleX, ListChecks, Square } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { Exercise, LessonStep } from '../../lessons/format/lesson';
import { IS_READ_ONLY } from '../../state/embedding';
import { answerOf, noteMark, placeOf, resetStep } from '../../state/lesson';
import { attemptIn } from '../../state/lesson-progress';
import { useUserPass } from '../../state/my-pass/user-pass';
import { useProgress } from '../../state/saved/lesson-progress';
import { useWork } from '../../state/work';
import { lessonWorker } from '../../workers/client/lesson-client';
import { WorkerEnded } from '../../workers/client/worker-handle';
import type { Mark } from '../../workers/lesson/protocol';
import { Button } from '../controls/Button';
import { useIsSlow } from '../controls/use-is-slow';
import { Listing, Phrase } from './Prose';

interface Props {
  readonly step: LessonStep;
  readonly exercise: Exercise;
}

async function markOf(step: LessonStep, answer: string): Promise<Mark> {
  if (useUserPass.getState().isWaiting) {
    return { isRight: false, message: 'Read the pass first, and allow it to run.' };
  }
  return lessonWorker
    .begin((examiner) => examiner.mark(step, answer))
    .catch((error: unknown) => {
      const bug = `This is a bug in irlab, not in your answer: ${String(error)}`;
      return {
        isRight: false,
        message: error instanceof WorkerEnded ? 'The check was stopped.' : bug,
      };
    });
}

function Feedback({
  mark,
  isStale,
}: {
  readonly mark: Mark;
  readonly isStale: boolean;
}): ReactNode {
  const { isRight, message, evidence } = mark;
  const tone = isRight ? 'right' : 'wrong';
  return (
    <div className={`feedback ${isStale ? '' : tone}`}>
      <strong>
        {isRight ? <CircleCheck aria-hidden /> : <CircleX aria-hidden />}
        {isRight ? 'Correct' : 'Not yet'}
        {isStale && <span className="muted"> (before your last change)</span>}
      </strong>
      <p>
        <Phrase text={message} />
      </p>
      {evidence && <pre>{evidence.join('\n')}</pre>}
    </div>
  );
}

export function ExercisePanel({ step, exercise: { edit, answer } }: Props): ReactNode {
  const attempt = useWork(({ work }) => work[edit] ?? '');
  const marked = useProgress(({ lessons }) => {
    const place = placeOf(useWork.getState().work);
    return place && attemptIn(lessons.get(place.key), place)?.marked;
  });
  const [isBusy, setBusy] = useState(false);
  const isSlow = useIsSlow(isBusy);
  const feedback = useRef<HTMLDivElement>(null);
  const check = async (): Promise<void> => {
    setBusy(true);
    const state = useWork.getState();
    const place = placeOf(state.work);
    const mark = await markOf(step, attempt);
    flushSync(() => {
      if (place) noteMark(place, state, { mark, answer: attempt });
      setBusy(false);
    });
    feedback.current?.scrollIntoView({ block: 'nearest' });
  };
  const label = isBusy ? 'Checking…' : `Check my ${edit === 'source' ? 'answer' : edit}`;

  return (
    <>
      {IS_READ_ONLY ? (
        <p className="muted">Choose Open in irlab to do this exercise.</p>
      ) : (
        <div className="lesson-actions">
          <Button
            label={label}
            icon={ListChecks}
            variant="primary"
            onClick={() => isBusy || void check()}
          />
          {isSlow && <Button label="Stop" icon={Square} onClick={() => lessonWorker.end()} />}
        </div>
      )}
      <div aria-live="polite" ref={feedback}>
        {marked && <Feedback mark={marked.mark} isStale={marked.answer !== attempt} />}
      </div>
      <Hints hints={step.hints} />
      {answer && (
        <details>
          <summary>An answer</summary>
          <Listing text={answer.text} isIr={edit === 'source'} />
          <Button
            label="Try this answer"
            variant="outlined"
            onClick={() => resetStep(answerOf(step))}
          />
        </details>
      )}
    </>
  );
}

export function Hints({ hints }: Pick<LessonStep, 'hints'>): ReactNode {
  return hints.map((hint, index) => (
    <details key={index}>
      <summary>{index === 0 ? 'A hint' : 'Another hint'}</summary>
      <p>
        <Phrase text={hint} />
      </p>
    </details>
  ));
}
