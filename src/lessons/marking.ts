/** Marks an answer to an exercise. Only the one field that it asks for is taken from the reader. */
import { cloneModule } from '../core/ir/clone';
import type { Module } from '../core/ir/module';
import { counted } from '../core/support/words';
import type { Work } from '../link/format';
import { runPipeline } from '../pipeline/run';
import type { Pipeline } from '../pipeline/tree';
import { markBehaviour } from './behaviour';
import { Mistake, type Exercise, type ExerciseCheck } from './format/lesson';
import { right, wrong, type Mark } from './mark';
import { moduleIn } from './modules';
import { markText } from './text-checks';
import { markByHunt, markUnseen } from './unseen';

/** The passes that some work asks for, or what is wrong with its pipeline. */
export type PassesOf = (work: Partial<Work>) => Pipeline | string;

/** `start` is the step's own work. Throws a {@link Mistake} if the exercise itself is at fault. */
export function mark(
  exercise: Exercise,
  start: Partial<Work>,
  answer: string,
  passesOf: PassesOf,
): Mark {
  const editsSource = exercise.edit === 'source';
  const passes = passesOf(editsSource ? start : { ...start, [exercise.edit]: answer });
  if (typeof passes === 'string') return wrong(`The pipeline has an error: ${passes}.`);
  let input: Module;
  try {
    input = moduleIn({ text: editsSource ? answer : (start.source ?? ''), line: 1 });
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return wrong(`The IR is not valid yet. Line ${error.line}: ${error.message}.`);
  }
  const output = cloneModule(input);
  const failure = runPipeline(output, passes);
  if (failure) return wrong(`${failure.message}.`, failure.details.slice(0, 1));

  const markCheck = (check: ExerciseCheck): Mark => {
    if (check.of === 'input') return markText(check, input, 'your IR');
    if (check.of === 'output') return markText(check, output, "the pipeline's output");
    if (check.of === 'unseen') return markUnseen(check, exercise, passes);
    const text = check.text.trim() === '' ? (start.source ?? '') : check.text;
    return markBehaviour(
      moduleIn({ text, line: check.line }),
      editsSource ? input : output,
      exercise,
    );
  };
  const praise = new Set<string>();
  for (const check of exercise.checks) {
    const result = markCheck(check);
    if (!result.isRight) return result;
    praise.add(result.message);
  }
  if (exercise.hunt) {
    const unseen = exercise.checks.filter(({ of }) => of === 'unseen').map(moduleIn);
    const result = markByHunt([input, ...unseen], start.fuzzProfile, exercise, passes);
    if (!result.isRight) return result;
    praise.add(result.message);
  }
  const excess = excessOf(exercise, input, passes);
  return excess ? wrong(excess) : right([...praise].join(' '));
}

function excessOf(exercise: Exercise, input: Module, passes: Pipeline): string | undefined {
  const instructions = input.definitions.reduce((sum, fn) => sum + fn.instructions.length, 0);
  const counts = [
    [instructions, exercise.maxInstructions, 'instruction', 'instructions'],
    [passes.steps.length, exercise.maxPasses, 'pass', 'passes'],
  ] as const;
  const over = counts.find(([count, most = Infinity]) => count > most);
  if (!over) return undefined;
  const [count, most, one, many] = over;
  return `It meets the checks, but it has ${counted(count, one, many)}. Get it down to ${most}.`;
}
