/** A function made ready to run, and one call of it. */
import { cachedAnalysis } from '../core/analysis/manager';
import type { IRFunction } from '../core/ir/function';
import type { Instruction } from '../core/ir/instruction';
import { ANY_EFFECTS, type MemoryEffects } from '../core/ir/memory-effects';
import type { Value } from '../core/ir/values';
import { present } from '../core/support/invariant';
import type { Machine } from './machine';
import type { MemoryObject } from './memory';
import type { Pointer, RuntimeValue } from './values';

/** Executes one instruction, and gives its value if it has one by then. */
export type Step = (machine: Machine, frame: Frame) => RuntimeValue | undefined | void;

/** Takes the result of a call to the caller's frame. */
export type Resume = (machine: Machine, caller: Frame, result: RuntimeValue | undefined) => void;

export class Code {
  readonly instructions: readonly Instruction[];
  /** Each is compiled when it is first reached. */
  readonly steps: (Step | undefined)[];
  readonly slotCount: number;
  /** Copying this is the quickest way to a new frame's slots. */
  readonly noValues: readonly undefined[];
  private readonly slots = new Map<Value, number>();

  constructor(readonly fn: IRFunction) {
    this.instructions = fn.instructions;
    this.steps = this.instructions.map(() => undefined);
    for (const value of [...this.instructions, ...fn.args]) this.slots.set(value, this.slots.size);
    this.slotCount = this.slots.size;
    this.noValues = Array.from({ length: this.slotCount });
  }

  /** Where a frame keeps the value. An instruction's slot is also its position. */
  slotOf(value: Value): number {
    return present(this.slots.get(value), 'the slot of a local value');
  }
}

export const codeOf = cachedAnalysis('function', (fn) => new Code(fn));

export class Frame {
  readonly values: (RuntimeValue | undefined)[];
  /** The position of the instruction being executed; in a caller, of the call. */
  at = 0;
  next = 0;
  /** What the phis of the current block take, read all at once on the way in. */
  incoming: readonly RuntimeValue[] = [];
  readonly objects: MemoryObject[] = [];
  /** The arguments for `...`, laid out in memory. */
  variadic: Pointer | undefined = undefined;
  resume: Resume | undefined = undefined;
  isActive = true;
  /** The innermost call, this one included, whose `memory(...)` forbids something. */
  readonly restricted: Frame | undefined;
  readonly outerRestricted: Frame | undefined;

  constructor(
    readonly code: Code,
    readonly caller: Frame | undefined,
    /** How often each instruction has run, over all calls. */
    readonly counts: Float64Array,
    readonly effects: MemoryEffects,
    /** Objects from this one on were made during the call. */
    readonly firstObjectId: number,
  ) {
    this.values = code.noValues.slice();
    const outer = caller?.restricted;
    this.restricted = effects === ANY_EFFECTS ? outer : this;
    // A recursion would make the chain as long as the stack, and say the same at every link.
    this.outerRestricted = outer?.code === code ? outer.outerRestricted : outer;
  }

  get instruction(): Instruction {
    return this.code.instructions[this.at];
  }
}
