import type { Module } from '../ir/module';
import type { Value } from '../ir/values';
import { ValueLabels } from '../syntax/value-labels';

/** One broken rule of the language. */
export interface Problem {
  readonly message: string;
  /** Where the thing at fault starts in the text it was read from, or -1 if a pass made it. */
  readonly sourceOffset: number;
}

/** After this many, more would only repeat the first ones' cause. */
const MOST_PROBLEMS = 50;

export class Report {
  readonly problems: Problem[] = [];
  private readonly labels: ValueLabels;

  constructor(readonly module: Module) {
    this.labels = new ValueLabels(module);
  }

  add(at: { readonly sourceOffset: number }, message: string): void {
    if (this.problems.length < MOST_PROBLEMS) {
      this.problems.push({ message, sourceOffset: at.sourceOffset });
    }
  }

  label(value: Value): string {
    return this.labels.of(value);
  }
}
