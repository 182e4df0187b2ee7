/** How a run ends. */
import type { Poison, RuntimeValue } from './values';

export type Outcome =
  | { readonly kind: 'returned'; readonly value: RuntimeValue | undefined }
  /** By `exit`, `abort`, an outside function that did not return, or an exception. */
  | {
      readonly kind: 'exited';
      readonly status: number;
      readonly message: string;
      readonly isAbort?: true;
      readonly isUnwinding?: true;
    }
  /** Undefined behaviour, with the poison that led to it if any did. */
  | { readonly kind: 'undefined'; readonly message: string; readonly poison?: Poison }
  /** `isEndless` says that the run has been shown never to end. */
  | { readonly kind: 'unsupported' | 'limit'; readonly message: string; readonly isEndless?: true };

/** Unwinds from the middle of an instruction to the machine's loop. Not an error: it is cheap. */
export class Stop {
  constructor(readonly outcome: Outcome) {}
}

/** Takes an exception of the program's from an outside function to its call. */
export class Unwinding {
  constructor(readonly callee: string) {}
}

export function undefinedBehaviour(message: string, poison?: Poison): never {
  throw new Stop({ kind: 'undefined', message, poison });
}

export function unsupported(construct: string): never {
  throw new Stop({ kind: 'unsupported', message: `irlab cannot run ${construct}` });
}

export function pastLimit(what: string): never {
  throw new Stop({ kind: 'limit', message: `the run went past the limit of ${what}` });
}

export function exitWith(status: number, message: string): never {
  throw new Stop({ kind: 'exited', status, message });
}

/** The status that a shell reports for a process killed by SIGABRT. */
export const ABORTED = 134;

export function abort(message: string): never {
  throw new Stop({ kind: 'exited', status: ABORTED, message, isAbort: true });
}
