/** Finds what is wrong with a lesson that is well formed: bad IR, or an exercise that is unfair. */
import { looksLikeMir } from '../core/support/looks-like-mir';
import { Mistake, type LessonProblem, type LessonStep } from './format/lesson';
import { mark, type PassesOf } from './marking';
import { moduleIn } from './modules';
import { checksIn, checksInComments } from './text-checks';

/** The first problem of each step. */
export function review(steps: readonly LessonStep[], passesOf: PassesOf): LessonProblem[] {
  const problems = new Map<number, LessonProblem>();
  for (const step of steps) {
    try {
      reviewTexts(step);
      // A lesson's pass may be a stranger's code, which is never run unasked.
      if (step.work.pass === undefined && step.exercise?.edit !== 'pass') {
        reviewRuns(step, passesOf);
      }
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      problems.set(error.line, { line: error.line, message: error.message });
    }
  }
  return [...problems.values()];
}

function reviewTexts({ work: { source, language }, lines, exercise }: LessonStep): void {
  if (source === undefined || language || looksLikeMir(source)) return;
  // To mend the IR may be the exercise, if it is not also what the answer is compared with.
  const isModel = exercise?.checks.some(({ of, text }) => of === 'behaviour' && text.trim() === '');
  if (exercise?.edit !== 'source' || isModel) moduleIn({ text: source, line: lines.source });
  for (const check of exercise?.checks ?? []) {
    const isIr = check.of === 'behaviour' || check.of === 'unseen';
    if (isIr) moduleIn(check);
    const checks = isIr ? check.of === 'unseen' && checksInComments(check) : check;
    if (checks) checksIn(checks);
  }
  if (exercise?.edit === 'source' && exercise.answer) moduleIn(exercise.answer);
}

function reviewRuns(step: LessonStep, passesOf: PassesOf): void {
  const { work, lines, exercise } = step;
  if (work.source === undefined || looksLikeMir(work.source)) return;
  const passes = passesOf(work);
  if (typeof passes === 'string') {
    throw new Mistake(lines.pipeline ?? lines.flags ?? lines.source, passes);
  }
  if (work.step !== undefined && work.step > passes.steps.length) {
    throw new Mistake(lines.step, `the pipeline has no step ${work.step}`);
  }
  if (!exercise) return;
  if (work.language)
    throw new Mistake(step.line, 'an exercise is marked on IR, and this step has C');
  if (mark(exercise, work, work[exercise.edit] ?? '', passesOf).isRight) {
    throw new Mistake(step.line, 'this exercise is passed by changing nothing');
  }
  const { answer } = exercise;
  if (!answer) return;
  const { isRight, message } = mark(exercise, work, answer.text, passesOf);
  if (!isRight) throw new Mistake(answer.line, `this answer is marked wrong: ${message}`);
}
