/** Tries a pass or a pipeline on inputs that the reader was not shown: the teacher's, and random ones. */
import { QUICK, THOROUGH, type TestBudget } from '../check/testing';
import { cloneModule } from '../core/ir/clone';
import type { Module } from '../core/ir/module';
import { counted } from '../core/support/words';
import { generateModule } from '../fuzz/generate';
import { mutatorOf } from '../fuzz/mutate';
import { PROFILE_NAMES } from '../fuzz/protocol';
import { runPipeline } from '../pipeline/run';
import type { Pipeline } from '../pipeline/tree';
import { firstDifference } from './behaviour';
import type { Body, Exercise } from './format/lesson';
import { right, wrong, type Mark } from './mark';
import { moduleIn } from './modules';
import { checksInComments, markText, textOf } from './text-checks';

const MAX_QUOTED_LINES = 25;

/** The function, if it is short enough to read beside the lesson. */
function quoted(module: Module, name: string): string[] {
  const lines = textOf(module).split('\n');
  const start = lines.findIndex((line) => line.startsWith('define') && line.includes(`${name}(`));
  const body = lines.slice(start, lines.indexOf('}', start) + 1);
  return body.length <= MAX_QUOTED_LINES ? [...body, ''] : [];
}

/** Gives the output, or the mark that the pipeline earns by breaking it. */
function tryOn(
  input: Module,
  description: string,
  { exercise, passes, budget }: { exercise: Exercise; passes: Pipeline; budget: TestBudget },
): Module | Mark {
  const output = cloneModule(input);
  const failure = runPipeline(output, passes);
  if (failure) return wrong(`On ${description}, ${failure.message}.`, failure.details.slice(0, 1));
  const found =
    textOf(output) !== textOf(input) && firstDifference(input, output, exercise, budget);
  if (!found) return output;
  const evidence = [...quoted(input, found.name), ...found.lines];
  return wrong(`It changes what ${found.name} does, in ${description}.`, evidence);
}

export function markUnseen(check: Body, exercise: Exercise, passes: Pipeline): Mark {
  const description = 'an input that you were not shown';
  const output = tryOn(moduleIn(check), description, { exercise, passes, budget: THOROUGH });
  if ('isRight' in output) return output;
  const checks = checksInComments(check);
  const mark = checks && markText(checks, output, `the output for ${description}`);
  return mark?.isRight === false ? mark : right('It holds on inputs that you were not shown.');
}

/** One module in this many is generated. The others are variations, which meet the pass more often. */
const GENERATED_EVERY = 4;

/** The seeds are fixed, so the same answer always gets the same mark. */
export function markByHunt(
  originals: readonly Module[],
  profileName: string | undefined,
  exercise: Exercise,
  passes: Pipeline,
): Mark {
  const { hunt = 0 } = exercise;
  const profile = PROFILE_NAMES.find((name) => name === profileName);
  const mutators = originals.filter(({ definitions }) => definitions.length > 0).map(mutatorOf);
  for (let seed = 0; seed < hunt; seed++) {
    const isGenerated = mutators.length === 0 || (seed + 1) % GENERATED_EVERY === 0;
    const input = isGenerated
      ? moduleIn({ text: generateModule(seed, profile), line: 1 })
      : mutators[Math.floor(seed / GENERATED_EVERY) % mutators.length](seed);
    const description = isGenerated ? `the Fuzz tab's module of seed ${seed}` : 'a random input';
    const result = tryOn(input, description, { exercise, passes, budget: QUICK });
    if ('isRight' in result) return result;
  }
  return right(`A hunt through ${counted(hunt, 'module')} finds nothing.`);
}
