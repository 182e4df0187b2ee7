/** The line of the source program that each instruction of a run came from, by its id. */
import type { EditListener, EditKind, EditSubject } from '../core/ir/listeners';
import type { Module } from '../core/ir/module';
import { sourceLineOf } from '../core/ir/source-places';

/** An instruction keeps the last line that it had, so one that is hoisted can still be found. */
export class SourceLines implements EditListener {
  readonly byId = new Map<number, number>();

  constructor(module: Module) {
    for (const fn of module.definitions) for (const inst of fn.instructions) this.edited('inserted', inst);
  }

  edited(kind: EditKind, subject: EditSubject): void {
    if (subject.kind !== 'instruction' || !subject.debugLocation || kind === 'erased') return;
    const line = sourceLineOf(subject);
    if (line) this.byId.set(subject.id, line);
  }
}
