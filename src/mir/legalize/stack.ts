import { spendFuel } from '../../core/support/fuel';
import type { Instruction } from '../instruction';

/** Instructions left to look at, last in first out. One that is erased is taken off at once. */
export class InstructionStack {
  private readonly stack: (Instruction | undefined)[] = [];
  private readonly places = new Map<Instruction, number>();

  get isEmpty(): boolean {
    return this.places.size === 0;
  }

  add(inst: Instruction): void {
    if (!this.places.has(inst)) this.places.set(inst, this.stack.push(inst) - 1);
  }

  delete(inst: Instruction): void {
    const place = this.places.get(inst);
    if (place !== undefined) this.stack[place] = undefined;
    this.places.delete(inst);
  }

  /** It may grow while it is being drained. */
  *drain(): Generator<Instruction> {
    while (this.stack.length > 0) {
      const inst = this.stack.pop();
      if (!inst) continue;
      spendFuel();
      this.places.delete(inst);
      yield inst;
    }
  }
}
