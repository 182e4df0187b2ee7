/**
 * The world outside the module. A function that is only declared gets one behaviour that its
 * attributes allow, decided by the scenario. If it may write to some state of its own, its calls are
 * events, and are recorded. Any other is a function of its arguments and of what it reads.
 */
import type { IRFunction } from '../../core/ir/function';
import type { CallLike, Instruction } from '../../core/ir/instruction';
import { Access, accessAnywhere, accessTo, ANY_EFFECTS } from '../../core/ir/memory-effects';
import { PTR, VOID, type Type } from '../../core/ir/types';
import { Random } from '../../core/support/random';
import { Extent, type Watershed } from '../doubts';
import { asReturned } from '../leaving';
import { MAX_EVENTS } from '../limits';
import { Captures, loansOn } from '../loans';
import type { Machine } from '../machine';
import type { MemoryObject } from '../memory';
import { reinterpret } from '../operations/casts';
import { synchronize } from '../permissions';
import { sampleNumber } from '../samples';
import type { ChosenCall } from '../scenario';
import { showValue } from '../show';
import { exitWith, pastLimit, undefinedBehaviour, unsupported, Unwinding } from '../stop';
import { filled, isSameValue, NULL, Pointer, type RuntimeValue } from '../values';
import { Vow } from '../vows';
import { OutsideCall } from './call';
import { applyEffects, chosenResult, fits } from './chosen';
import { STATE, termsAt } from './contract';
import { capturable, passingOf, visibleMemory, type Event, type Happening } from './events';
import { isUnderstood } from './library';
import {
  fixedResult,
  freeSomething,
  initialize,
  madeUpResult,
  observe,
  writeArguments,
  writeElsewhere,
  type Knowledge,
} from './made-up';

/** The work of making up a call or recording an event, as so many bytes of bulk work. */
const CALL_COST = 640;
const MAX_HAPPENINGS = 12;
const NOTHING_SEEN = new Map<never, never>();

type Ending = ChosenCall['ending'];

export class Outside {
  readonly events: Event[] = [];
  /** The first few of all calls and volatile accesses, to tell the story of the run. */
  readonly happenings: Happening[] = [];
  /** The first of each kind, of the things that a pass may split up or repeat but not drop. */
  readonly loose = new Map<string, Happening>();
  /** Set once a function is made up whose real meaning LLVM knows. */
  guessed: Watershed | undefined = undefined;
  /** The functions and variables whose results or contents were made up. */
  readonly madeUp = new Set<string>();
  /** The strengths of all the atomic accesses and fences of the run, as bits. */
  orderings = 0;
  isSeedUsed = false;
  hasGivenUndef = false;
  private readonly callCounts = new Map<string, number>();
  /** How many calls have written to each kind of state. */
  private readonly epochs = STATE.map(() => 0);
  private readonly kept: RuntimeValue[] = [];
  /** The pointers that it might have kept, whether or not it has in this world. */
  private readonly escaped = new Set<RuntimeValue>();
  private known: Knowledge | undefined = undefined;
  private thrown: MemoryObject | undefined = undefined;

  constructor(private readonly machine: Machine) {}

  private get knowledge(): Knowledge {
    const { scenario, globals } = this.machine;
    const shared = (): MemoryObject[] =>
      (scenario.objects ?? []).flatMap(({ name, isShared }) =>
        isShared ? globals.input(name) : [],
      );
    return (this.known ??= { shared: shared(), kept: this.kept });
  }

  /** For whatever else about the world is made up, such as a rounding mode. */
  get seed(): number {
    this.isSeedUsed = true;
    return this.machine.scenario.world?.seed ?? 0;
  }

  /** What a landing pad is given. */
  exception(): { object: MemoryObject; selector: bigint } {
    this.thrown ??= this.machine.memory.allocate('heap', 'the exception', 64n, 16);
    return { object: this.thrown, selector: BigInt(this.seed % 3) };
  }

  recordVolatile(instruction: Instruction, args: readonly RuntimeValue[]): void {
    const { machine } = this;
    if (!machine.isChecking) return;
    const name = `volatile ${instruction.opcode}`;
    const pointer = args.at(-1);
    // A pass may split a local object, and give the pieces other types.
    if (pointer instanceof Pointer && pointer.object?.isLocal) {
      return this.recordLoose(instruction, name);
    }
    const types = instruction.operands.map(({ type }) => type);
    const isLast = machine.scenario.world?.exitAt === this.events.length;
    this.record({ instruction, name, args, types, memory: NOTHING_SEEN });
    if (isLast && instruction.opcode === 'store') exitWith(0, 'the volatile store does not return');
  }

  /** Records something of which all that is fixed is that it happens. */
  recordLoose(instruction: Instruction, name: string): void {
    if (!this.machine.isChecking || this.loose.has(name)) return;
    const happening = { instruction, name, args: [], types: [] };
    this.loose.set(name, happening);
    this.tell(happening);
  }

  /** What a volatile load gives, from an address that is not memory. */
  readDevice(type: Type): RuntimeValue {
    const random = new Random(this.seed, `device ${this.events.length}`);
    return filled(type, (scalar) => {
      return scalar.kind === 'integer' || scalar.kind === 'float'
        ? sampleNumber(random, scalar)
        : NULL;
    });
  }

  private tell(happening: Happening): void {
    if (this.happenings.length < MAX_HAPPENINGS) this.happenings.push(happening);
  }

  private record(details: Omit<Event, 'printed' | 'doubt'>): Event {
    const { output, doubts } = this.machine;
    if (this.events.length === MAX_EVENTS) pastLimit(`${MAX_EVENTS} outside calls`);
    this.machine.spend(CALL_COST);
    const event = Object.assign(details, { printed: output.stdout.length, doubt: doubts.current });
    this.events.push(event);
    this.tell(event);
    return event;
  }

  call(
    instruction: CallLike,
    target: IRFunction | Pointer,
    args: readonly RuntimeValue[],
  ): RuntimeValue | undefined {
    const { machine } = this;
    const callee = target instanceof Pointer ? undefined : target;
    const name =
      target instanceof Pointer ? showValue(machine, target, PTR) : machine.labels.of(target);
    const world =
      machine.scenario.world ?? unsupported(`a call of ${name}, which is only declared`);
    this.madeUp.add(name);
    this.isSeedUsed = true;
    if (callee && isUnderstood(callee, instruction)) {
      this.guessed ??= machine.doubts.now(`what LLVM knows of ${name}`);
    }
    if (callee && callee.properties.callingConvention !== instruction.details.callingConvention) {
      machine.contest(`the call does not use the calling convention of ${name}`);
    }
    machine.spend(CALL_COST);
    const call = new OutsideCall(machine, world, instruction, callee, name, args);
    if (machine.isChecking) call.useState();
    const { isEvent } = call;
    const seen = observe(call, this.knowledge, new Random(world.seed, name));
    const chosen = this.chosenFor(call);
    const isNew = isEvent && !(this.isRepeat(call) && machine.leeway());
    const number = isNew ? this.events.length : undefined;
    const happening = isNew ? this.begin(call) : this.note(call);
    const ending = this.endingOf(call, chosen?.ending ?? this.hangOf(call, seen), number);
    happening.ending = ending;
    if (ending === 'unwinds') throw new Unwinding(name);
    if (ending) this.neverReturn(call);

    const isSpoilt = !isEvent && seen === undefined;
    const random = new Random(
      world.seed,
      `${name} ${isEvent ? this.countOf(name) : this.topicOf(call, seen)}`,
    );
    const given = chosen?.result ?? world.results?.[number ?? -1];
    happening.result = this.resultOf(call, given, random.fork(), isSpoilt);
    initialize(call, isSpoilt ? undefined : random.fork());
    if (world.writes) writeArguments(call, isSpoilt ? undefined : random.fork());
    if (world.writes && call.may(Access.write)) writeElsewhere(call, this.knowledge, random.fork());
    if (world.frees && isNew) freeSomething(call, this.knowledge, random.fork());
    if (chosen) applyEffects(call, chosen);
    if (isNew) this.keepArguments(call);
    return happening.result;
  }

  private chosenFor(call: OutsideCall): ChosenCall | undefined {
    const { world, callee, name, contract, isEvent } = call;
    const knowsTime = isEvent || accessTo(contract.effects, 'inaccessiblemem') & Access.read;
    return world.calls?.find((one) => {
      const isInTurn = one.after === undefined || (knowsTime && one.after === this.events.length);
      return one.callee === (callee && name) && isInTurn && fits(call, one);
    });
  }

  private countOf(name: string): number {
    return this.callCounts.get(name) ?? 0;
  }

  /** All that a call that is no event depends on. */
  private topicOf({ contract }: OutsideCall, seen: string | undefined): string {
    const epochs = STATE.map((location, index) => {
      return accessTo(contract.effects, location) & Access.read ? this.epochs[index] : 0;
    });
    return `${epochs.join()} ${seen}`;
  }

  private note(call: OutsideCall): Happening {
    const { instruction, name, args, types } = call;
    const happening = { instruction, name, args, types, deeds: call };
    this.tell(happening);
    return happening;
  }

  /** To call a function that reads nothing twice in a row is to call it once. */
  private isRepeat({ name, contract, args }: OutsideCall): boolean {
    const last = this.events.at(-1);
    const readsNothing = !(accessAnywhere(contract.effects) & Access.read);
    return readsNothing && last?.name === name && isSameValue(args, last.args);
  }

  private begin(call: OutsideCall): Happening {
    const { machine, instruction, name, args, types, contract, promised } = call;
    if (call.world.writes && !call.has(Vow.nosync)) {
      if (promised.vows & Vow.nosync) call.refuse('synchronizes');
      synchronize(machine, undefined, name);
    }
    this.callCounts.set(name, this.countOf(name) + 1);
    for (const [index, location] of STATE.entries()) {
      if (accessTo(contract.effects, location) & Access.write) this.epochs[index]++;
    }
    const known = [...this.knowledge.shared.map(({ start }) => start), ...this.escaped];
    const event = this.record({
      instruction,
      name,
      args,
      types,
      deeds: call,
      memory: machine.isChecking ? visibleMemory(call, known) : NOTHING_SEEN,
      passing: passingOf(call),
      keeps: capturable(call),
      isConfined: promised.effects !== ANY_EFFECTS && (promised.vows & Vow.willreturn) !== 0,
    });
    this.noteUncapturable(call);
    return event;
  }

  /** Whether this is undefined behaviour at once, or only if the callee does capture, is open. */
  private noteUncapturable(call: OutsideCall): void {
    for (const index of call.pointers) {
      const value = call.args[index];
      if (!(value instanceof Pointer) || termsAt(call.promised, index).captures === 0) continue;
      if (loansOn(value).some(({ terms }) => terms.captures === 0)) {
        const what = `a pointer that is promised not to be captured, and is given to ${call.name}`;
        const { doubts } = this.machine;
        doubts.aboutAll(what, this.events.length - 1);
      }
    }
  }

  private keepArguments(call: OutsideCall): void {
    for (const index of capturable(call)) this.escaped.add(call.args[index]);
    if (!call.world.keeps) return;
    for (const index of call.pointers) {
      if (termsAt(call.contract, index).captures !== Captures.all) continue;
      this.kept.push(call.capture(index, 'captures'));
    }
  }

  private hangOf(call: OutsideCall, seen: string | undefined): Ending {
    const { world, name, isEvent } = call;
    if (!world.hangs || isEvent || call.has(Vow.willreturn | Vow.speculatable)) return undefined;
    if (seen === undefined) undefinedBehaviour(`${name} branches on undef or poison`);
    this.machine.doubts.require(Extent.nanBits);
    const random = new Random(world.seed, `${this.topicOf(call, seen)} ${name}`);
    return random.chance(0.5) ? 'exits' : undefined;
  }

  /** `number` is that of its event, if it is one. */
  private endingOf(call: OutsideCall, chosen: Ending, number = -1): Ending {
    const { exitAt, unwindAt } = call.world;
    const mayUnwind = !call.has(Vow.nounwind | Vow.speculatable);
    const mayExit = !call.has(Vow.willreturn | Vow.speculatable);
    if (mayUnwind && (unwindAt === number || chosen === 'unwinds')) return 'unwinds';
    if (mayExit && (exitAt === number || chosen === 'exits')) return 'exits';
    if (!call.has(Vow.noreturn)) return undefined;
    // Such a function mostly throws or aborts, and a handler is worth seeing.
    return mayUnwind && this.machine.isChecking && (!mayExit || this.seed % 2 === 1)
      ? 'unwinds'
      : 'exits';
  }

  private neverReturn({ name, promised, isEvent }: OutsideCall): never {
    const message = `${name} does not return`;
    if (promised.vows & Vow.willreturn) undefinedBehaviour(`${message}, against willreturn`);
    const vows = promised.vows | this.machine.frame.vows;
    if (!isEvent && vows & Vow.mustprogress) this.machine.contest(`${message}, under mustprogress`);
    return exitWith(0, message);
  }

  private resultOf(
    call: OutsideCall,
    given: ChosenCall['result'],
    random: Random,
    isSpoilt: boolean,
  ): RuntimeValue | undefined {
    const { machine, instruction, promised, args, types } = call;
    if (instruction.type === VOID) return undefined;
    const fixed = fixedResult(call);
    if (fixed !== undefined) return fixed;
    const isGiven = given !== undefined && !isSpoilt;
    const value = isGiven
      ? chosenResult(call, given)
      : madeUpResult(call, this.knowledge, random, isSpoilt);
    if (promised.allocates && value instanceof Pointer && value.object) {
      call.refuse('returns a pointer to memory that was there before');
    }
    const returned = promised.parameters.findIndex(({ isReturned }) => isReturned);
    if (returned < 0 || returned >= args.length || call.contract.parameters[returned]?.isReturned)
      return value;
    return asReturned(
      machine,
      value,
      reinterpret(machine, args[returned], types[returned], instruction.type),
    );
  }
}
