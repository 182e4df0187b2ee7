/** What a run amounts to as a whole: how long it is, and what of LLVM's work it lacks. */
import type { Module } from '../core/ir/module';
import type { Call } from '../pipeline/invocation';
import { Omissions } from '../pipeline/omissions';
import { unitText } from '../pipeline/print';
import type { Account } from './protocol';

/** Whether `-opt-bisect-limit` would give it a number. */
export function isCounted({ pass, skipped }: Call): boolean {
  return !pass.isRequired && skipped !== 'disabled';
}

export class Accountant {
  private readonly omissions = new Omissions();
  private runCount = 0;
  private lastRun: string | undefined;

  constructor(private readonly bisectLimit: number | undefined) {}

  /** To be told of each invocation before it runs. */
  note(call: Call, module: Module): void {
    const { pass, unit, bisectNumber } = call;
    this.omissions.note(call, module);
    if (isCounted(call)) this.runCount++;
    if (bisectNumber && bisectNumber === this.bisectLimit)
      this.lastRun = `${pass.name} on ${unitText(unit)}`;
  }

  get account(): Account {
    return { omitted: this.omissions.passes, runCount: this.runCount, lastRun: this.lastRun };
  }
}
