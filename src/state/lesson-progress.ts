/** Notes what the reader does in the open lesson, and gives it back when they return. */
import type { Lesson, LessonStep } from '../lessons/format/lesson';
import { fieldsOf, type Work } from '../link/work';
import { changeProgress, useProgress, type Attempt, type Progress } from './saved/lesson-progress';
import { userChanges, type OpenWork } from './work';

/** A step of a lesson that has been read. */
export interface Place {
  /** What the lesson's progress is kept under. */
  readonly key: string;
  readonly lesson: Lesson;
  /** That of a teacher's lesson. */
  readonly lessonText?: string;
  /** Counted from 1. */
  readonly number: number;
}

export function stepAt({ lesson, number }: Place): LessonStep {
  return lesson.steps[number - 1];
}

/** Its title, and for a second step of that title a count too. */
function nameOf({ steps }: Lesson, step: LessonStep): string {
  const before = steps.filter(({ title }) => title === step.title).indexOf(step);
  return before === 0 ? step.title : `${step.title} (${before + 1})`;
}

export function attemptIn(progress: Progress | undefined, place: Place): Attempt | undefined {
  return new Map(progress?.attempts).get(nameOf(place.lesson, stepAt(place)));
}

export function attemptAt(place: Place): Attempt | undefined {
  return attemptIn(useProgress.getState().lessons.get(place.key), place);
}

/** What the reader has made of a step's work. */
export function changesTo({ work: scene }: LessonStep, state: OpenWork): Partial<Work> {
  const fields = userChanges(state, { ...scene, lessonText: state.work.lessonText });
  return fieldsOf(state.work, fields);
}

/** Notes that the reader is at `place`, and with `news` what they have done in its exercise. */
export function noteProgress(place: Place, news?: Partial<Attempt>): void {
  const { key, lesson, lessonText, number } = place;
  const { title, steps } = lesson;
  const savedAt = Date.now();
  void changeProgress(key, (old) => {
    const attempts = new Map(old?.attempts);
    const name = nameOf(lesson, stepAt(place));
    if (news) attempts.set(name, { changes: {}, ...attempts.get(name), ...news });
    const exercises = steps.filter(({ exercise }) => exercise);
    const isDone =
      exercises.length > 0
        ? exercises.every((step) => attempts.get(nameOf(lesson, step))?.isSolved)
        : old?.isDone === true || number === steps.length;
    const position = { step: number, stepCount: steps.length, isDone };
    return { key, savedAt, title, lessonText, ...position, attempts: [...attempts] };
  });
}
