/** Marks IR by what it does: each function must refine its namesake in a model. */
import { isDiscardable, testRefinement, type TestBudget } from '../check/testing';
import type { Counterexample } from '../check/verdict';
import { cloneModule } from '../core/ir/clone';
import { setFunctionAttributes } from '../core/ir/edit';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { counted } from '../core/support/words';
import { definitionsByName } from '../core/syntax/value-labels';
import type { Exercise } from './format/lesson';
import { right, wrong, type Mark } from './mark';

/** The functions of the model by name, with `noundef` on their parameters if that is assumed. */
function modelFunctions(model: Module, exercise: Exercise): Map<string, IRFunction> {
  if (exercise.arguments === 'any') return definitionsByName(model);
  const functions = definitionsByName(cloneModule(model));
  for (const fn of functions.values()) {
    for (const { index, attributes } of fn.args) {
      setFunctionAttributes(
        fn,
        fn.attributes.withParameter(index, attributes.with({ name: 'noundef' })),
      );
    }
  }
  return functions;
}

/** Every function must be seen to behave, so one that cannot be compared is wrong. */
export function markBehaviour(model: Module, answer: Module, exercise: Exercise): Mark {
  const targets = definitionsByName(answer);
  let inputs = 0;
  for (const [name, source] of modelFunctions(model, exercise)) {
    const target = targets.get(name);
    // A pipeline may inline an internal function and delete it. Its callers then answer for it.
    if (!target && exercise.edit === 'pipeline' && isDiscardable(source)) continue;
    const verdict = target && testRefinement({ source, target });
    if (verdict && /the target (never ends|is still running)/.test(verdict.detail)) {
      return wrong(`${name} does not finish on every input.`, [verdict.detail]);
    }
    if (verdict?.kind === 'counterexample') {
      return wrong(`${name} does not do what it should.`, linesOf(verdict.example));
    }
    if (verdict?.kind !== 'tested') {
      const advice = 'Keep the names and types of the functions, and their declarations.';
      const detail = verdict?.detail ?? `${name} is not defined`;
      return wrong(`${name} cannot be compared with what it should do. ${advice}`, [detail]);
    }
    // Check lets a run that does not end pass unjudged. An answer must not get by on that.
    if (verdict.detail.includes('in the target')) {
      return wrong(`${name} does not finish on every input.`, [verdict.detail]);
    }
    inputs += verdict.inputs;
  }
  return right(`It does what it should on ${counted(inputs, 'test input')}.`);
}

/** The first function that is seen to differ. Nothing is held against one that cannot be compared. */
export function firstDifference(
  model: Module,
  answer: Module,
  exercise: Exercise,
  budget: TestBudget,
): { name: string; lines: string[] } | undefined {
  const targets = definitionsByName(answer);
  for (const [name, source] of modelFunctions(model, exercise)) {
    const target = targets.get(name);
    const verdict = target && testRefinement({ source, target }, budget);
    if (verdict?.kind === 'counterexample') return { name, lines: linesOf(verdict.example) };
  }
  return undefined;
}

function linesOf({ args, memory, source, target }: Counterexample): string[] {
  return [
    ...[...args, ...memory].map(({ name, text }) => `${name} = ${text}`),
    ...source.story.map((line) => `expected: ${line}`),
    ...target.story.map((line) => `yours:    ${line}`),
  ];
}
