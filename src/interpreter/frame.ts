/** A function made ready to run, and one call of it. */
import { cachedAnalysis } from '../core/analysis/manager';
import { AttributeSet } from '../core/ir/attributes';
import type { BasicBlock } from '../core/ir/block';
import type { IRFunction } from '../core/ir/function';
import type { CallLike, Instruction } from '../core/ir/instruction';
import { ANY_EFFECTS, declaredEffects, type MemoryEffects } from '../core/ir/memory-effects';
import type { MDNode } from '../core/ir/metadata';
import type { Value } from '../core/ir/values';
import { present } from '../core/support/invariant';
import type { ByteFlags } from './byte-flags';
import type { Doubt } from './doubts';
import type { Loan } from './loans';
import type { Machine } from './machine';
import type { MemoryObject } from './memory';
import { isTagged, type Claims } from './tags';
import type { Pointer, RuntimeValue } from './values';
import { vowsOf } from './vows';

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
  /** The bits of `Vow` that the function has. */
  readonly vows: number;
  private readonly slots = new Map<Value, number>();

  constructor(readonly fn: IRFunction) {
    this.vows = vowsOf(fn.attributes.fn);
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
  /** Beside each value, the doubt about it. */
  doubts: (Doubt | undefined)[] | undefined = undefined;
  /** The position of the instruction being executed; in a caller, of the call. */
  at = 0;
  next = 0;
  /** What the phis of the current block take, read all at once on the way in. */
  incoming: readonly RuntimeValue[] = [];
  cameFrom: BasicBlock | undefined = undefined;
  readonly objects: MemoryObject[] = [];
  loans: Loan[] | undefined = undefined;
  /** The arguments for `...`, laid out in memory. */
  variadic: Pointer | undefined = undefined;
  resume: Resume | undefined = undefined;
  isActive = true;
  /** Whether it is making a call marked `tail`, which must leave its allocas alone. */
  isInTailCall = false;

  readonly effects: MemoryEffects;
  /** The innermost call, this one included, whose `memory(...)` forbids something. */
  readonly restricted: Frame | undefined;
  readonly outerRestricted: Frame | undefined;
  /** The bytes that it has written, of the memory that it may only write. */
  private writes: Map<MemoryObject, ByteFlags> | undefined = undefined;
  /** The bits of `Vow` that it has, and those that it or any caller has. */
  readonly vows: number;
  private readonly allVows: number;

  /** The innermost call, this one included, that was made with metadata about aliasing. */
  readonly tagged: Frame | undefined;
  scopeClaims: Map<MemoryObject, (Claims<Instruction> | undefined)[]> | undefined = undefined;
  /** The step at which each scope was last declared. */
  scopeStarts: Map<MDNode, number> | undefined = undefined;

  constructor(
    readonly code: Code,
    readonly caller: Frame | undefined,
    /** There is none for the outermost call, or for one that library code makes. */
    readonly call: CallLike | undefined,
    /** How often each instruction has run, over all calls. */
    readonly counts: Float64Array,
    /** Objects from this one on were made during the call. */
    readonly firstObjectId: number,
  ) {
    this.values = code.noValues.slice();
    const atCall = call?.details.attributes.fn ?? AttributeSet.EMPTY;
    this.effects = declaredEffects(code.fn.attributes.fn) & declaredEffects(atCall);
    const outer = caller?.restricted;
    this.restricted = this.effects === ANY_EFFECTS ? outer : this;
    // A recursion would make the chain as long as the stack, and say the same at every link.
    const isRepeat = outer?.code === code && this.restricted === this;
    this.outerRestricted = isRepeat ? outer.outerRestricted : outer;
    if (isRepeat) this.writes = outer.written;
    this.vows = code.vows | vowsOf(atCall);
    this.allVows = this.vows | (caller?.allVows ?? 0);
    this.tagged = call && isTagged(call) ? this : caller?.tagged;
  }

  get instruction(): Instruction {
    return this.code.instructions[this.at];
  }

  get written(): Map<MemoryObject, ByteFlags> {
    return (this.writes ??= new Map());
  }

  innermostWith(vow: number): Frame | undefined {
    if (!(this.allVows & vow)) return undefined;
    if (this.vows & vow) return this;
    let frame = this.caller;
    while (frame && !(frame.vows & vow)) frame = frame.caller;
    return frame;
  }
}
