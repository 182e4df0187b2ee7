import { Download, ListPlus } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { LessonProblem } from '../../lessons/format/lesson';
import { stepShowing } from '../../lessons/format/write';
import { download } from '../../state/files';
import { editLesson, useLesson } from '../../state/lesson';
import { useWork } from '../../state/work';
import { lessonWorker } from '../../workers/client/lesson-client';
import { ignoreEnded } from '../../workers/client/worker-handle';
import { Button } from '../controls/Button';
import { FirstProblem } from '../controls/FirstProblem';

const TYPING_PAUSE_MS = 500;

/** What running the lesson shows to be wrong with it. */
function useReview(): readonly LessonProblem[] {
  const lesson = useLesson((state) => state.lesson);
  const [problems, setProblems] = useState<readonly LessonProblem[]>([]);
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(async () => {
      const steps = lesson?.steps ?? [];
      const found = await lessonWorker.begin((remote) => remote.review(steps)).catch(ignoreEnded);
      if (isWanted && found) setProblems(found);
    }, TYPING_PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [lesson]);
  return problems;
}

function follow({ value, selectionStart }: HTMLTextAreaElement): void {
  editLesson(value, value.slice(0, selectionStart).split('\n').length);
}

function selectLine(field: HTMLTextAreaElement, line: number): void {
  const lines = field.value.split('\n');
  const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  // A browser scrolls to the caret as a field gains the focus, but not to a selection.
  field.setSelectionRange(start, start);
  field.focus();
  field.setSelectionRange(start, start + (lines.at(line - 1)?.length ?? 0));
}

/** The lesson's Markdown. The step that the caret is in shows below it, and in the playground. */
export function LessonEditor(): ReactNode {
  const { text = '', problem } = useLesson();
  const reviewed = useReview();
  const field = useRef<HTMLTextAreaElement>(null);
  const [shown, ...others] = problem ? [problem] : reviewed;
  const goTo = (line: number): void => {
    if (field.current) selectLine(field.current, line);
  };
  const addStep = (): void => {
    const before = `${text.trimEnd()}\n\n`;
    editLesson(before + stepShowing(useWork.getState().work), Infinity);
    requestAnimationFrame(() => goTo(before.split('\n').length));
  };

  return (
    <div className="lesson-editor">
      <div className="bar">
        <Button label="Add the playground as a step" icon={ListPlus} onClick={addStep} />
        <span className="spacer" />
        <Button
          label="Download the lesson"
          icon={Download}
          showLabel="never"
          onClick={() => download('lesson.md', text)}
        />
      </div>
      <textarea
        ref={field}
        aria-label="Markdown of the lesson"
        spellCheck={false}
        value={text}
        onChange={(event) => follow(event.currentTarget)}
        onSelect={(event) => follow(event.currentTarget)}
      />
      {shown && (
        <FirstProblem
          tone={problem ? 'error' : 'warning'}
          problem={shown}
          others={others.length}
          onGoThere={() => goTo(shown.line)}
        />
      )}
    </div>
  );
}
