/** The plain data that the page exchanges with the worker that marks exercises. */
import type { Mark } from '../../lessons/mark';
import type { LessonProblem, LessonStep } from '../../lessons/format/lesson';

export type { Mark };

export interface ExaminerApi {
  /**
   * `answer` is the field that the exercise asks for. A pass is run only if the worker holds it.
   */
  mark(step: LessonStep, answer: string): Promise<Mark>;
  review(steps: readonly LessonStep[]): Promise<LessonProblem[]>;
}
