/**
 * The machine that runs a function. It is deterministic and can be paused after any instruction,
 * so going back in time is starting again and running fewer steps.
 */
import type { IRFunction } from '../core/ir/function';
import type { CallLike, Instruction } from '../core/ir/instruction';
import { Access } from '../core/ir/memory-effects';
import type { Module } from '../core/ir/module';
import { addressSpaceOf } from '../core/ir/types';
import { allOnes } from '../core/numeric/integer';
import { present } from '../core/support/invariant';
import { ValueLabels } from '../core/syntax/value-labels';
import { pointerLayout, type DataLayout } from '../core/target/data-layout';
import { drive, enter } from './callbacks';
import { compile } from './compile';
import { Doubts, Extent } from './doubts';
import { CycleFinder } from './endless';
import { codeOf, Frame, type Code } from './frame';
import { Globals } from './globals';
import { DEFAULT_LIMITS, MAX_CALL_DEPTH, MAX_OUTPUT_BYTES, type Limits } from './limits';
import { Memory, type MemoryObject, type Place } from './memory';
import { Outside } from './outside';
import { requireEffect } from './permissions';
import { Process } from './process';
import type { Routine } from './routine';
import type { Scenario } from './scenario';
import { InputNeeded } from './standard-input';
import { pastLimit, Stop, undefinedBehaviour, type Outcome } from './stop';
import { Poison, type RuntimeValue } from './values';
import { Vow } from './vows';

/** Bulk work, such as a `memset`, counts as one step for this many bytes. */
const BYTES_PER_STEP = 32;
const BYTES_PER_SLOT = 8;

interface MachineSettings {
  readonly limits?: Limits;
  /** While checking, told of each access before it happens. `access` has the bits of `Access`. */
  readonly onAccess?: (inst: Instruction, place: Place, size: number, access: number) => void;
}

export class Machine {
  readonly module: Module;
  readonly layout: DataLayout;
  readonly limits: Limits;
  readonly labels: ValueLabels;
  readonly highestAddress: bigint;
  readonly memory: Memory;
  readonly globals: Globals;
  readonly outside: Outside;
  /** Only if the scenario is that of a whole program. */
  readonly process: Process | undefined;
  /**
   * Whether the run is part of a check. Only then is it held to the promises that working programs
   * often break, such as `!tbaa`, and searched for an endless loop.
   */
  readonly isChecking: boolean;
  readonly doubts = new Doubts(this);
  /** How often each instruction of each function has run. */
  readonly counts = new Map<Code, Float64Array>();

  /** The innermost call. Once the run has ended, the one that it ended in. */
  frame: Frame;
  depth = 0;
  /** The instructions executed so far. */
  steps = 0;
  outcome: Outcome | undefined = undefined;
  /** What the program has printed, as bytes. */
  readonly output = { stdout: '', stderr: '' };

  /** How many options each free choice so far has had. */
  readonly choiceCounts: number[] = [];
  /** Set once the run has done what LLVM may take for undefined behaviour: what that was. */
  contested: string | undefined = undefined;
  hasMadeNan = false;
  private bulkSteps = 0;
  private readonly cycles: CycleFinder | undefined;
  private readonly leeways = new Map<string, boolean>();
  /** The functions marked `norecurse` that are under way. */
  private readonly entered = new Set<Code>();

  constructor(
    readonly fn: IRFunction,
    readonly scenario: Scenario,
    readonly settings: MachineSettings = {},
  ) {
    this.module = fn.module;
    this.layout = fn.module.layout;
    this.limits = settings.limits ?? DEFAULT_LIMITS;
    this.labels = new ValueLabels(fn.module);
    this.highestAddress = allOnes(pointerLayout(this.layout, 0).width);
    this.isChecking = scenario.world !== undefined && !scenario.process;
    this.cycles = this.isChecking ? new CycleFinder(this) : undefined;
    this.memory = new Memory(this);
    this.globals = new Globals(this);
    this.outside = new Outside(this);
    this.process = scenario.process && new Process(this, scenario.process.stdin);
    this.frame = this.newFrame(fn, undefined, undefined);
    this.guarded(() => {
      this.globals.adopt(scenario.objects ?? []);
      const args = fn.args.map((arg) => {
        const input = present(scenario.args[arg.index], 'an argument');
        return this.globals.valueOfInput(input, arg.type, `the argument ${this.labels.of(arg)}`);
      });
      if (!this.process) return enter(this, this.frame, args);
      drive(this, undefined, this.process.lifetime(args), (value) => {
        this.outcome = { kind: 'returned', value };
      });
    });
  }

  /** Executes up to `count` instructions. Gives the outcome once the run has ended. */
  run(count = Infinity): Outcome | undefined {
    const until = this.steps + count;
    const { cycles, doubts } = this;
    this.guarded(() => {
      while (this.steps < until && !this.outcome) {
        const { frame } = this;
        const at = (frame.at = frame.next);
        if (this.steps + this.bulkSteps >= this.limits.steps) {
          pastLimit(`${this.limits.steps.toLocaleString('en-US')} steps`);
        }
        if (cycles && this.steps >= cycles.nextLook) cycles.look();
        frame.next++;
        frame.counts[at]++;
        this.steps++;
        const { code } = frame;
        if (doubts.isFollowing) doubts.beforeStep(frame);
        const value = (code.steps[at] ??= compile(code.instructions[at], code))(this, frame);
        if (value !== undefined) frame.values[at] = value;
        if (doubts.isFollowing) doubts.afterStep(frame);
      }
    });
    return this.outcome;
  }

  finish(): Outcome {
    return present(this.run(), 'the outcome of a run');
  }

  /** The instruction that runs next or, once the run has ended, the one that ended it. */
  get instruction(): Instruction {
    const { frame } = this;
    return frame.code.instructions[this.outcome ? frame.at : frame.next];
  }

  /** The steps so far, with bulk work counted as the steps that it is worth. */
  get effort(): number {
    return this.steps + this.bulkSteps;
  }

  private guarded(work: () => void): void {
    try {
      work();
    } catch (thrown) {
      if (thrown instanceof InputNeeded) return this.takeBackInstruction();
      if (!(thrown instanceof Stop)) throw thrown;
      this.outcome = this.heldToWillReturn(thrown.outcome);
    }
  }

  private heldToWillReturn(outcome: Outcome): Outcome {
    const stops = this.isChecking && outcome.kind === 'exited';
    const frame = stops && this.frame.innermostWith(Vow.willreturn);
    if (!frame) return outcome;
    const name = this.labels.of(frame.code.fn);
    return { kind: 'undefined', message: `${outcome.message}, against willreturn of ${name}` };
  }

  private takeBackInstruction(): void {
    const { frame } = this;
    frame.next = frame.at;
    frame.counts[frame.at]--;
    this.steps--;
  }

  // What follows is for the instructions.

  newFrame(fn: IRFunction, caller: Frame | undefined, call: CallLike | undefined): Frame {
    const code = codeOf(fn);
    let counts = this.counts.get(code);
    if (!counts) this.counts.set(code, (counts = new Float64Array(code.instructions.length)));
    return new Frame(code, caller, call, counts, this.memory.nextId);
  }

  push(frame: Frame): void {
    if (!frame.caller) this.depth = 0;
    if (++this.depth > MAX_CALL_DEPTH) {
      pastLimit(`${MAX_CALL_DEPTH.toLocaleString('en-US')} nested calls`);
    }
    if (frame.vows & Vow.norecurse && this.isChecking) {
      if (this.entered.has(frame.code)) {
        undefinedBehaviour(`${this.labels.of(frame.code.fn)} recurses, against norecurse`);
      }
      this.entered.add(frame.code);
    }
    this.memory.charge(frame.code.slotCount * BYTES_PER_SLOT);
    this.frame = frame;
  }

  /** Leaves the innermost call. The outermost stays in place, to be looked at. */
  pop(value: RuntimeValue | undefined): void {
    const { frame } = this;
    if (!frame.caller) {
      // In a whole program, another outermost call may follow.
      if (!frame.resume) this.outcome = { kind: 'returned', value };
      return;
    }
    frame.isActive = false;
    if (frame.vows & Vow.norecurse) this.entered.delete(frame.code);
    for (const object of frame.objects) this.memory.release(object);
    this.memory.charge(-frame.code.slotCount * BYTES_PER_SLOT);
    this.depth--;
    this.frame = frame.caller;
  }

  /** Lets a library function call back into the program, from the innermost call. */
  perform(routine: Routine, finish: (result: RuntimeValue | undefined) => void): void {
    drive(this, this.frame, routine, finish);
  }

  spend(bytes: number): void {
    this.bulkSteps += Math.floor(bytes / BYTES_PER_STEP);
  }

  print(stream: 'stdout' | 'stderr', bytes: string): void {
    if (this.output[stream].length + bytes.length > MAX_OUTPUT_BYTES) {
      pastLimit(`${MAX_OUTPUT_BYTES / 2 ** 20} MB of output`);
    }
    if (this.isChecking) requireEffect(this, 'inaccessiblemem', Access.write, 'printing');
    this.doubts.notePrinting();
    this.output[stream] += bytes;
  }

  poison(cause: string): Poison {
    return new Poison(cause, this.frame.instruction);
  }

  /** One of `count` options, all of which the Language Reference allows. */
  choose(count: number): number {
    const position = this.choiceCounts.push(count) - 1;
    return (this.scenario.choices?.[position] ?? 0) % count;
  }

  /** Whether to take a liberty that LLVM takes with a source, but that no target is blamed for. */
  leeway(): boolean {
    return this.scenario.hasLeeway === true && this.choose(2) === 1;
  }

  /** The same, decided once for the whole run. */
  leewayForAll(topic: string): boolean {
    const isTaken = this.leeways.get(topic) ?? this.leeway();
    this.leeways.set(topic, isTaken);
    return isTaken;
  }

  /** The result of the instruction under way is one of more than can be tried. See `doubts.ts`. */
  approximate(what: string, extent: number = Extent.value): void {
    this.doubts.aboutResult(what, extent);
  }

  /** LLVM may take what has just happened for undefined behaviour, though it is not clearly so. */
  contest(what: string): void {
    this.contested ??= what;
  }

  /** The bits of a NaN are being looked at, and arithmetic does not fix those. */
  observeNan(extent: number = Extent.value): void {
    if (this.hasMadeNan) this.approximate('the bits of a NaN', extent);
  }

  /** Whether null may be the address of something, as far as the current instruction goes. */
  get mayUseAnyAddress(): boolean {
    const { instruction, code } = this.frame;
    if (code.fn.attributes.fn.has('null_pointer_is_valid')) return true;
    return instruction.operands.some(({ type }) => addressSpaceOf(type) !== 0);
  }

  nameOf({ origin, kind }: MemoryObject): string {
    if (typeof origin === 'string') return origin;
    return kind === 'heap' ? `the block from ${this.labels.of(origin)}` : this.labels.of(origin);
  }
}
