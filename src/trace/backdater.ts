/**
 * In `function(a,b)`, `b` may declare an intrinsic for one function, and `a` then use it in the
 * next. The module after `a` needs that declaration too.
 */
import type { ModuleSnapshot } from '../diff/snapshot';
import type { Recording, Run, Version } from './recording';
import { addsDeclaration } from './turns/turn';

export class Backdater {
  private readonly declarations: Version<ModuleSnapshot>[] = [];

  constructor(private readonly recording: Recording<ModuleSnapshot>) {}

  /** To be told of each run once the recording has it. */
  note({ step, edits }: Run<ModuleSnapshot>): void {
    for (const version of this.declarations) {
      if (version.step <= step) continue;
      const call = `${version.snapshot?.name}(`;
      if (edits.some(({ after }) => after?.kind === 'function' && after.mentions(call))) {
        version.step = step;
      }
    }
    for (const { name } of edits.filter(addsDeclaration)) {
      this.declarations.push(...this.recording.historyOf(name).slice(-1));
    }
  }
}
