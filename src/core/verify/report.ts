/** What the verifier finds, and the few words that all its rules are written in. */
import type { Module } from '../ir/module';
import type { Value } from '../ir/values';
import { ValueLabels } from '../syntax/value-labels';

/** One broken rule of the language. */
export interface Problem {
  readonly message: string;
  /** Where the thing at fault starts in the text it was read from, or -1 if a pass made it. */
  readonly sourceOffset: number;
  /** A fault in debug info, which does not change what the program does. */
  readonly isInDebugInfo?: true;
}

/** What a rule says is wrong, or `undefined` if it is satisfied. */
export type Complaint = string | undefined;

/** `message`, unless the condition holds. */
export function unless(holds: boolean, message: string): Complaint {
  return holds ? undefined : message;
}

/** The first complaint that `rule` has about any of the items. */
export function firstComplaint<T>(
  items: readonly T[],
  rule: (item: T, index: number) => Complaint,
): Complaint {
  for (let index = 0; index < items.length; index++) {
    const complaint = rule(items[index], index);
    if (complaint) return complaint;
  }
  return undefined;
}

/** After this many, more would only repeat the first ones' cause. */
const MAX_PROBLEMS = 50;

export class Report {
  readonly problems: Problem[] = [];
  /** Counts also the problems that are too many to list. */
  count = 0;
  private labels: ValueLabels | undefined;
  private readonly checked = new Map<string, Set<object>>();

  constructor(readonly module: Module) {}

  add(at: { readonly sourceOffset: number }, message: Complaint): void {
    if (message && this.count++ < MAX_PROBLEMS) {
      this.problems.push({ message, sourceOffset: at.sourceOffset });
    }
  }

  /** True once for each role and thing, so that what many instructions share is checked once. */
  isFirstVisit(role: string, thing: object): boolean {
    let seen = this.checked.get(role);
    if (!seen) this.checked.set(role, (seen = new Set()));
    return seen.size < seen.add(thing).size;
  }

  label(value: Value): string {
    return (this.labels ??= new ValueLabels(this.module)).of(value);
  }
}
