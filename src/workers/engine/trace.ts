import type { Listing, Section } from '../../diff/listing';
import type { Matching } from '../../diff/align';
import type { Remark } from '../../pipeline/remarks';
import type { Failure, LogLine } from './protocol';

export interface TraceStep {
  /** What the step's button says. */
  readonly name: string;
  /** Ends the sentence "It changed nothing: ...". */
  readonly whenIdle?: string;
}

export interface StepOutcome {
  /** After a failure, the listing from before the step. */
  readonly listing: Listing;
  readonly remarks: readonly Remark[];
  readonly logs?: readonly LogLine[];
  readonly failure?: Failure;
}

export interface Replay {
  readonly before: Listing;
  readonly after: Listing;
  /** The remarks of every step up to the rewrite, which is the last of them. */
  readonly remarks: readonly Remark[];
}

/** One step, or all, run on one function alone. */
export interface FirstLook {
  readonly before: Section;
  readonly after: Section;
  /** For each step so far. */
  readonly remarks: readonly (readonly Remark[])[];
}

/** Something that goes through steps which the Passes tab can show, such as IR through passes. */
export interface Trace {
  readonly steps: readonly TraceStep[];
  readonly input: Listing;
  readonly matching: Matching;
  readonly hasOptnone?: boolean;
  readonly isLog?: boolean;
  /** Does a little of the next step, and tells whether there is more. `advance` does the rest. */
  work?(): boolean;
  /** Set if it takes long, and one function can go ahead. Without a name, it chooses one. */
  readonly firstLook?: (
    name: string | undefined,
    step: number | undefined,
  ) => FirstLook | undefined;
  /** Runs the first step that has not run yet. */
  advance(): StepOutcome;
  /** Starts again from the input and stops after one rewrite. Both numbers count from 1. */
  replay?(step: number, rewrite: number): Replay;
  /** The whole text after this many steps. */
  output(stepCount: number): string;
  /** The result of another pipeline on the same input. */
  readonly rival?: () => StepOutcome;
}
