/**
 * The calls of `llvm.assume` in a function, by the values that they speak of. Without it a query
 * searches the users of a value, which is slow where assumptions abound, as they do in Rust.
 */
import type { CallLike } from '../../ir/instruction';
import type { EditKind, EditListener, EditSubject } from '../../ir/listeners';
import { isConstant, type Value } from '../../ir/values';
import { testedValues } from './tested-values';

export class AssumptionIndex implements EditListener {
  additions = 0;
  private readonly calls = new Map<Value, Set<CallLike>>();

  /** An entry is only a hint of where to look. Add the call again to learn of its changes. */
  add(call: CallLike): void {
    const subjects = [...testedValues(call.operand(0), true), ...call.operands.slice(1, -1)];
    for (const value of subjects) this.note(value, call);
  }

  isSilentOn(value: Value): boolean {
    return this.additions === 0 || !this.calls.has(value);
  }

  callsAbout(value: Value): CallLike[] {
    const calls = this.calls.get(value);
    return calls ? [...calls].filter((call) => call.parent) : [];
  }

  edited(kind: EditKind, subject: EditSubject, replacement?: Value): void {
    if (kind !== 'replaced' || !replacement) return;
    for (const call of this.callsAbout(subject)) this.note(replacement, call);
  }

  private note(value: Value, call: CallLike): void {
    if (isConstant(value)) return;
    this.calls.set(value, (this.calls.get(value) ?? new Set()).add(call));
    this.additions++;
  }
}
