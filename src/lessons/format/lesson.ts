/** A lesson once it has been read. docs/teaching.md describes the text that it comes from. */
import type { Token } from 'marked';
import type { Work } from '../../link/format';

export interface Lesson {
  readonly title: string;
  /** At least one. */
  readonly steps: readonly LessonStep[];
}

export interface LessonStep extends Scene {
  readonly title: string;
  /** Where its heading is. */
  readonly line: number;
  readonly prose: readonly Token[];
  readonly hints: readonly string[];
  readonly exercise?: Exercise;
}

/** What the playground shows during a step: all that this step and those before it have set. */
export interface Scene {
  readonly work: Partial<Work>;
  /** For each field, the line of the lesson on which its value starts. */
  readonly lines: Readonly<Record<string, number>>;
}

/** What is between a block's fences. */
export interface Body {
  readonly text: string;
  /** The line of the lesson on which it starts. */
  readonly line: number;
}

export interface Exercise {
  /** The one field that is the reader's. All else is taken from the step. */
  readonly edit: 'source' | 'pipeline' | 'pass';
  /** Whether behaviour also counts for arguments that are poison or undef. */
  readonly arguments: 'defined' | 'any';
  /** How many random modules to try a pass or a pipeline on. */
  readonly hunt?: number;
  readonly maxInstructions?: number;
  readonly maxPasses?: number;
  readonly checks: readonly ExerciseCheck[];
  readonly answer?: Body;
}

export interface ExerciseCheck extends Body {
  /**
   * `input` and `output` hold FileCheck lines. `behaviour` holds IR, or nothing for the step's.
   * `unseen` holds IR for the pipeline to run on, with any FileCheck lines in its comments.
   */
  readonly of: 'input' | 'output' | 'behaviour' | 'unseen';
}

export interface LessonProblem {
  readonly line: number;
  readonly message: string;
}

/** Unwinds the reader of a lesson from a mistake in it. */
export class Mistake extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}
