/**
 * Marks an answer to an exercise. FileCheck sees the IR as `opt` prints it, so comments and layout
 * count for nothing, and only the one field that the exercise asks for is taken from the reader.
 */
import { checkBetween } from '../check/pairs';
import { testRefinement } from '../check/testing';
import type { Counterexample } from '../check/verdict';
import { cloneModule } from '../core/ir/clone';
import type { Module } from '../core/ir/module';
import { firstErrorIn, SourceText } from '../core/support/diagnostic';
import { counted } from '../core/support/words';
import { printModule } from '../core/syntax/print-module';
import { loadModule } from '../core/verify/load';
import { compileChecks, type CompiledChecks } from '../filecheck/compile';
import { reportChecks } from '../filecheck/report';
import type { Work } from '../link/format';
import { Mistake, type Body, type Exercise, type ExerciseCheck } from './format/lesson';
import type { Pipeline } from '../pipeline/tree';
import { runPipeline } from '../pipeline/run';

export interface Mark {
  readonly isRight: boolean;
  readonly message: string;
  /** The check that failed, or the lines of a counterexample. */
  readonly evidence?: readonly string[];
}

/** The passes that some work asks for, or what is wrong with its pipeline. */
export type PassesOf = (work: Partial<Work>) => Pipeline | string;

const wrong = (message: string, evidence?: readonly string[]): Mark => {
  return { isRight: false, message, evidence };
};

/** Throws a {@link Mistake} that names the line of the lesson. */
export function moduleIn({ text, line }: Body): Module {
  const { module, diagnostics } = loadModule(new SourceText(text), 'input.ll');
  if (module) return module;
  const error = firstErrorIn(diagnostics) ?? diagnostics[0];
  throw new Mistake(line + error.line - 1, error.message);
}

/** Throws a {@link Mistake} that names the line of the lesson. */
export function checksIn({ text, line }: Body): CompiledChecks {
  const compiled = compileChecks(text);
  if (!('error' in compiled)) return compiled;
  const { message, diagnostic } = compiled.error;
  throw new Mistake(line + (diagnostic?.line ?? 0) - 1, message);
}

/** `start` is the step's own work. Throws a {@link Mistake} if the exercise itself is at fault. */
export async function mark(
  exercise: Exercise,
  start: Partial<Work>,
  answer: string,
  passesOf: PassesOf,
): Promise<Mark> {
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

  const evidence: string[] = [];
  for (const check of exercise.checks) {
    const result =
      check.of === 'behaviour'
        ? await markBehaviour(check, start, editsSource ? input : output)
        : markText(check, check.of === 'input' ? input : output);
    if (!result.isRight) return result;
    evidence.push(result.message);
  }
  const excess = excessOf(exercise, input, passes);
  return excess ? wrong(excess) : { isRight: true, message: [...new Set(evidence)].join(' ') };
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

/** Without what the printer adds, which would match patterns such as `CHECK-NOT: %loop`. */
function textOf(module: Module): string {
  return printModule(module).replace(/^(; .*|source_filename = .*)\n| +; preds = .*$/gm, '');
}

function markText(check: ExerciseCheck, module: Module): Mark {
  const text = textOf(module);
  const [failure] = reportChecks(checksIn(check), text).failures;
  if (!failure) return { isRight: true, message: 'The checks match.' };
  const { name, pattern, position, matched, message } = failure;
  const subject = check.of === 'input' ? 'Your IR' : "The pipeline's output";
  const found = matched && `found: ${text.split('\n')[matched.line - 1].trim()}`;
  return wrong(
    adviceAbove(check.text, position?.line ?? 0) ?? `${subject} fails a check: ${message}.`,
    [`${name}: ${pattern}`, ...(found ? [found] : [])],
  );
}

const isAdvice = (line: string): boolean => /\w/.test(line) && !/\b(CHECK\S*|COM|RUN):/.test(line);

/** The nearest run of lines above a check that are not checks: the teacher's words on it. */
function adviceAbove(checks: string, line: number): string | undefined {
  const above = checks.split('\n').slice(0, line);
  const end = above.findLastIndex(isAdvice) + 1;
  const start = above.slice(0, end).findLastIndex((other) => !isAdvice(other)) + 1;
  const words = above.slice(start, end).map((advice) => advice.replace(/^[\s;]+/, '').trimEnd());
  return words.join(' ') || undefined;
}

async function markBehaviour(check: Body, start: Partial<Work>, answer: Module): Promise<Mark> {
  const text = check.text.trim() === '' ? (start.source ?? '') : check.text;
  const findings = checkBetween(moduleIn({ text, line: check.line }), answer, (pair) => {
    return Promise.resolve(testRefinement(pair));
  });
  let inputs = 0;
  for await (const { name, verdict } of findings) {
    if (/the target (never ends|is still running)/.test(verdict.detail)) {
      return wrong(`${name} does not finish on every input.`, [verdict.detail]);
    }
    if (verdict.kind === 'counterexample') {
      return wrong(`${name} does not do what it should.`, linesOf(verdict.example));
    }
    if (verdict.kind !== 'tested') {
      const advice = 'Keep the names and types of the functions, and their declarations.';
      return wrong(`${name} cannot be compared with what it should do. ${advice}`, [
        verdict.detail,
      ]);
    }
    // Check lets a run that does not end pass unjudged. An answer must not get by on that.
    if (verdict.detail.includes('in the target')) {
      return wrong(`${name} does not finish on every input.`, [verdict.detail]);
    }
    inputs += verdict.inputs;
  }
  return { isRight: true, message: `It does what it should on ${counted(inputs, 'test input')}.` };
}

function linesOf({ args, memory, source, target }: Counterexample): string[] {
  return [
    ...[...args, ...memory].map(({ name, text }) => `${name} = ${text}`),
    ...source.story.map((line) => `expected: ${line}`),
    ...target.story.map((line) => `yours:    ${line}`),
  ];
}
