import './lesson.css';
import { ChevronDown, ChevronLeft, ChevronRight, Link, Pencil, RotateCcw, X } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Lesson, LessonStep } from '../../lessons/format/lesson';
import { IS_EMBEDDED } from '../../state/embedding';
import { copyText } from '../../state/files';
import {
  closeLesson,
  goToStep,
  loadLesson,
  openLesson,
  resetStep,
  stepNumberIn,
  useLesson,
  walkLesson,
} from '../../state/lesson';
import { linkToLesson } from '../../state/links';
import { LESSONS } from '../../state/samples';
import { useWork } from '../../state/work';
import { Button } from '../controls/Button';
import { Menu, MenuCheck } from '../controls/Menu';
import { WholeWindow } from '../shell/WholeWindow';
import { ExercisePanel, Hints } from './ExercisePanel';
import { LessonEditor } from './LessonEditor';
import { Phrase, Prose } from './Prose';

function StepText({
  step,
  number,
}: {
  readonly step: LessonStep;
  readonly number: number;
}): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    scroller.current?.scrollTo(0, 0);
  }, [number]);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard
    <article ref={scroller} className="lesson-text" tabIndex={0}>
      <h3 aria-live="polite">
        <Phrase text={step.title} />
      </h3>
      <Prose tokens={step.prose} />
      {step.exercise ? (
        <ExercisePanel key={number} step={step} exercise={step.exercise} />
      ) : (
        <Hints key={number} hints={step.hints} />
      )}
    </article>
  );
}

function Onward({ isLast }: { readonly isLast: boolean }): ReactNode {
  const name = useWork(({ work }) => work.lesson);
  const following = LESSONS.find((_, index) => index > 0 && LESSONS[index - 1].name === name);
  const opensNext = isLast && following !== undefined && !IS_EMBEDDED;
  return (
    <Button
      label={opensNext ? 'Next lesson' : 'Next'}
      variant={isLast ? 'outlined' : 'primary'}
      after={<ChevronRight aria-hidden />}
      disabled={isLast && !opensNext}
      onClick={() => (opensNext ? void openLesson({ lesson: following.name }) : walkLesson(1))}
    />
  );
}

function Steps({ lesson }: { readonly lesson: Lesson }): ReactNode {
  const number = useWork(({ work }) => stepNumberIn(lesson, work.lessonStep));
  const { steps } = lesson;
  const place = `${number} of ${steps.length}`;
  return (
    <>
      <StepText step={steps[number - 1]} number={number} />
      <nav className="bar lesson-steps" aria-label="Steps of the lesson">
        <Button
          label="Back"
          icon={ChevronLeft}
          showLabel="never"
          variant="outlined"
          disabled={number === 1}
          onClick={() => walkLesson(-1)}
        />
        <Menu trigger={<Button label={place} after={<ChevronDown aria-hidden />} />}>
          {steps.map(({ title }, index) => (
            <MenuCheck
              key={index}
              label={`${index + 1}. ${title.replaceAll('`', '')}`}
              checked={index + 1 === number}
              onChange={() => goToStep(index + 1)}
            />
          ))}
        </Menu>
        <Button
          label="Reset this step"
          icon={RotateCcw}
          showLabel="never"
          onClick={() => resetStep()}
        />
        <span className="spacer" />
        <Onward isLast={number === steps.length} />
      </nav>
    </>
  );
}

export default function LessonPane(): ReactNode {
  const name = useWork(({ work }) => work.lesson);
  const ownText = useWork(({ work }) => work.lessonText);
  useEffect(() => void loadLesson(), [name, ownText]);
  const { lesson, problem, isEditing: wantsEditor } = useLesson();
  const isEditing = (wantsEditor || problem !== undefined) && !IS_EMBEDDED;
  return (
    <section
      className={`lesson ${isEditing ? 'editing' : ''}`}
      aria-label="Lesson"
      data-pane="lesson"
    >
      <div className="bar tab-bar">
        <h2 className="spacer">
          <Phrase text={lesson?.title ?? 'Lesson'} />
        </h2>
        {!IS_EMBEDDED && (
          <div className="lesson-tools">
            <Button
              label="Copy a link to this step"
              icon={Link}
              showLabel="never"
              disabled={!lesson || problem !== undefined}
              onClick={() => void copyText(linkToLesson(), 'a link to this step')}
            />
            <Button
              label="Edit the lesson"
              icon={Pencil}
              showLabel="never"
              disabled={!lesson || problem !== undefined}
              aria-pressed={isEditing}
              onClick={() => useLesson.setState({ isEditing: !isEditing })}
            />
            <Button label="Close the lesson" icon={X} showLabel="never" onClick={closeLesson} />
          </div>
        )}
        <WholeWindow pane="lesson" />
      </div>
      {isEditing && <LessonEditor />}
      {lesson && <Steps lesson={lesson} />}
      {problem && !isEditing && (
        <p className="lesson-text" role="alert">
          The lesson has a mistake on line {problem.line}: {problem.message}
        </p>
      )}
    </section>
  );
}
