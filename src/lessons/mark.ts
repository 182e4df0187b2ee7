export interface Mark {
  readonly isRight: boolean;
  readonly message: string;
  /** The line at fault, or the lines of a counterexample. */
  readonly evidence?: readonly string[];
}

export function right(message: string): Mark {
  return { isRight: true, message };
}

export function wrong(message: string, evidence?: readonly string[]): Mark {
  return { isRight: false, message, evidence };
}
