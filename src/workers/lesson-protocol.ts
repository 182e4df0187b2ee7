/** The plain data that the page exchanges with the worker that marks exercises. */
import type { Mark } from '../lessons/marking';
import type { LessonProblem, LessonStep } from '../link/lesson/lesson';

export type { Mark };

export interface ExaminerApi {
  /** `answer` is the reader's source or pipeline, whichever the step's exercise asks for. */
  mark(step: LessonStep, answer: string): Promise<Mark>;
  review(steps: readonly LessonStep[]): Promise<LessonProblem[]>;
}
