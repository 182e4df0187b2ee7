/** Moving through a run in both directions. Going back is running again, for fewer steps. */
import type { Instruction } from '../../core/ir/instruction';
import type { Machine } from '../../interpreter/machine';
import type { Move } from './protocol';

type Test = (inst: Instruction) => boolean;

export class Timeline {
  machine: Machine;

  constructor(private readonly start: () => Machine) {
    this.machine = start();
  }

  move(move: Move, isBreakpoint: Test): void {
    const { machine } = this;
    const { steps, depth } = machine;
    if (move === 'start') this.goTo(0);
    else if (move === 'back') this.goTo(Math.max(steps - 1, 0));
    else if (move === 'back-to-breakpoint') this.goTo(this.lastStopBefore(steps, isBreakpoint));
    else if (move === 'step') machine.run(1);
    else if (move === 'over') this.runUntil((inst) => machine.depth <= depth || isBreakpoint(inst));
    else if (move === 'continue') this.runUntil(isBreakpoint);
    else if (move === 'end') machine.run();
  }

  private goTo(step: number): void {
    this.machine = this.start();
    this.machine.run(step);
  }

  private runUntil(stopsAt: Test): void {
    const { machine } = this;
    do machine.run(1);
    while (!machine.outcome && !stopsAt(machine.instruction));
  }

  private lastStopBefore(step: number, isBreakpoint: Test): number {
    let last = 0;
    for (const machine = this.start(); machine.steps < step && !machine.outcome; machine.run(1)) {
      if (isBreakpoint(machine.instruction)) last = machine.steps;
    }
    return last;
  }
}
