/**
 * The world outside the module. A function that is only declared gets one behaviour that its
 * declaration allows, decided by the scenario's seed, and what it was shown is recorded.
 */
import type { IRFunction } from '../core/ir/function';
import type { CallLike, Instruction } from '../core/ir/instruction';
import {
  Access,
  accessAnywhere,
  accessTo,
  ANY_EFFECTS,
  declaredEffects,
} from '../core/ir/memory-effects';
import { PTR, scalarType, VOID, type Type } from '../core/ir/types';
import { Random } from '../core/support/random';
import { allocate, free } from './builtins/heap';
import { codecOf, fillBytes } from './bytes';
import { allowedAccess, attributesOfArgument, byValueType } from './calls';
import { MAX_EVENTS } from './limits';
import type { Machine } from './machine';
import { UNDEF_CELL, type Contents, type MemoryObject } from './memory';
import { applyEffects, chosenResult, fits, type Reach } from './outside/chosen';
import { sampleNumber } from './samples';
import type { KnownPointer, World } from './scenario';
import { showValue } from './show';
import { exitWith, pastLimit, undefinedBehaviour, unsupported } from './stop';
import { wellDefined } from './undef';
import {
  bitsOf,
  filled,
  isConcrete,
  NULL,
  Pointer,
  Poison,
  scalarsOf,
  type RuntimeValue,
  type Scalar,
} from './values';

/** Something that the outside can see happen: a call that may write, or a volatile access. */
export interface Event {
  readonly instruction: Instruction;
  /** `@f`, or `volatile load`. */
  readonly name: string;
  readonly args: readonly RuntimeValue[];
  readonly types: readonly Type[];
  /** How much had been printed by then. */
  readonly printed: number;
  /** Whether attributes say that it touches only some memory, so that it may be moved. */
  readonly isConfined: boolean;
  /** What it could read. */
  readonly memory: ReadonlyMap<MemoryObject, Contents>;
  result?: RuntimeValue;
}

/** Functions whose meaning LLVM knows and may use, and which the interpreter does not have. */
const KNOWN_NAMES = String.raw`
  (w?mem|str|stp|wcs)[a-z]+ b(copy|zero|cmp) (is|to)(digit|ascii) ato[fil]+ fls\w* (hton|ntoh)[ls]
  \w*alloc \w*memalign free _Z(n[wa]|d[la])\w+
  v?(s|sn|f|d|as)?i?printf f?put[sc]\w* fwrite
  (a?(sin|cos|tan)h?|sincos|cbrt|erf|exp\w*|log\w*|ldexp|frexp|fdim|fm\w+|remainder)[fl]?
  (ilogb|l?l?rint|l?lround|roundeven|modf|remquo|hypot|nan|next(after|toward)|[lt]gamma)[fl]?
  (c?abs|(sin|cos)pi)[fl]?
  __\w+_(chk|finite) __(llvm|cxa_atexit|cxa_guard|sinpi|cospi|exp10)\w*`;
const KNOWN_TO_LLVM = new RegExp(`^(${KNOWN_NAMES.trim().split(/\s+/).join('|')})$`);

/** The work of making up a call, as so many bytes of bulk work. */
const CALL_COST = 640;
const FRESH_BYTES = 64n;
const WORD = 4;
/** How much of each shared object a call overwrites. */
const CLOBBERED_BYTES = 64;

export class Outside {
  readonly events: Event[] = [];
  /** A function was made up whose real meaning LLVM knows, so the run may not be a real one. */
  guessedFunction: string | undefined = undefined;
  /** The functions and variables whose results or contents were made up. */
  readonly madeUp = new Set<string>();
  private readonly callCounts = new Map<string, number>();
  private sharedObjects: MemoryObject[] | undefined;

  constructor(private readonly machine: Machine) {}

  private get shared(): MemoryObject[] {
    const { scenario, globals } = this.machine;
    const inputs = scenario.objects?.filter(({ isShared }) => isShared) ?? [];
    this.sharedObjects ??= inputs.map(({ name }) => globals.input(name));
    return this.sharedObjects.filter(({ state }) => state === 'live');
  }

  recordVolatile(instruction: Instruction, args: readonly RuntimeValue[]): void {
    const isLocal = args.some((arg) => arg instanceof Pointer && arg.object?.isLocal);
    if (!this.machine.scenario.world || isLocal) return;
    const types = instruction.operands.map(({ type }) => type);
    const name = `volatile ${instruction.opcode}`;
    this.record({ instruction, name, args, types, isConfined: false, memory: new Map() });
  }

  private record(details: Omit<Event, 'printed'>): Event {
    if (this.events.length === MAX_EVENTS) pastLimit(`${MAX_EVENTS} outside calls`);
    const event = { ...details, printed: this.machine.output.stdout.length };
    this.events.push(event);
    return event;
  }

  call(
    call: CallLike,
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
    if (callee && KNOWN_TO_LLVM.test(callee.name)) this.guessedFunction = name;
    const declared = callee ? declaredEffects(callee.attributes.fn) : ANY_EFFECTS;
    const promised = declared & declaredEffects(call.details.attributes.fn);
    if (promised !== declared) machine.approximate('the memory attribute of a call');
    machine.spend(CALL_COST);
    const seen = this.argumentsSeen(call, callee, args);
    const has = (attribute: string): boolean =>
      call.details.attributes.fn.has(attribute) || callee?.attributes.fn.has(attribute) === true;
    const neverReturns = callee?.attributes.fn.has('noreturn');
    const reach = this.reachOf(name, args);
    const chosen = world.calls?.find((one) => {
      const isInTurn = (one.after ?? this.events.length) === this.events.length;
      return one.callee === (callee && name) && isInTurn && fits(reach, one);
    });
    if (chosen?.ending === 'unwinds') unsupported('a call that unwinds');

    if (!(accessAnywhere(declared) & Access.write) && !neverReturns) {
      if (chosen?.result !== undefined) return chosenResult(reach, chosen.result, call.type);
      const topic = `${name}(${this.fingerprint(seen.args, accessTo(declared, 'argmem'))})`;
      return this.result(call, callee, args, new Random(world.seed, topic));
    }
    const number = this.events.length;
    const isConfined = promised !== ANY_EFFECTS;
    const memory = isConfined ? new Map() : this.visibleMemory(call, callee, args);
    const event = this.record({ instruction: call, name, ...seen, isConfined, memory });
    if (
      neverReturns ||
      ((chosen?.ending || world.exitAt === number) && !callee?.attributes.fn.has('willreturn'))
    ) {
      if (has('willreturn') || machine.frame.code.fn.attributes.fn.has('willreturn')) {
        undefinedBehaviour(`${name} does not return, against willreturn`);
      }
      exitWith(0, `${name} does not return`);
    }
    const count = this.callCounts.get(name) ?? 0;
    this.callCounts.set(name, count + 1);
    const random = new Random(world.seed, `${name} ${count}`);
    const given = chosen?.result ?? world.results?.[number];
    event.result =
      given === undefined || call.type === VOID
        ? this.result(call, callee, args, random)
        : chosenResult(reach, given, call.type);
    if (chosen) applyEffects(reach, chosen);
    else if (world.writes) this.clobber(call, callee, args, world, `${name} ${count}`);
    return event.result;
  }

  private reachOf(name: string, args: readonly RuntimeValue[]): Reach {
    const { machine } = this;
    const pointer = (known: KnownPointer): Pointer => {
      const base =
        'object' in known
          ? machine.globals.input(known.object).start
          : (wellDefined(args[known.argument], `a pointer given to ${name}`) as Pointer);
      return base.plus(Number(known.offset));
    };
    return {
      machine,
      name,
      args,
      pointer,
      locate: (at, size, access) => machine.memory.locate(pointer(at), size, 1, access, name),
      free: (at) => free(machine, pointer(at)),
    };
  }

  /** The arguments as the callee sees them: for `byval`, what is copied. */
  private argumentsSeen(
    call: CallLike,
    callee: IRFunction | undefined,
    given: readonly RuntimeValue[],
  ): Pick<Event, 'args' | 'types'> {
    const { machine } = this;
    const types = call.args.map(({ type }) => type);
    const args = given.map((value, index) => {
      const sets = attributesOfArgument(callee, call, index);
      const copied = byValueType(sets);
      if (sets[1].has('returned') && !sets[0].has('returned')) {
        machine.approximate('the promise of returned');
      }
      if (value instanceof Pointer && value.loan && !sets.some((set) => set.has('captures'))) {
        machine.noteCapture(value.loan);
      }
      if (!copied) return value;
      const codec = codecOf(machine.layout, (types[index] = copied));
      const place = machine.memory.locateByValue(value, codec.size, Access.read);
      return codec.read(machine, place.object, place.offset);
    });
    return { args, types };
  }

  /** What the result of a function that writes nothing may depend on. */
  private fingerprint(args: readonly RuntimeValue[], argumentAccess: number): string {
    const describe = (value: Scalar): string => {
      if (!isConcrete(value)) this.machine.approximate('poison or undef given to a function');
      if (!(value instanceof Pointer) || !value.object) {
        return isConcrete(value) ? `${bitsOf(value)}` : '';
      }
      const { object, address } = value;
      // A local, or a constant, may be replaced by a copy of it.
      if (object.isLocal || object.isConstant) {
        this.machine.approximate('a local object given to a function');
        return '';
      }
      const at = Number(address - object.address);
      if (!(argumentAccess & Access.read)) return `${address}`;
      if (object.marks?.[at] instanceof Poison || object.cells[at] & UNDEF_CELL) {
        this.machine.approximate('poison or undef given to a function');
      }
      return `${address}:${object.cells[at]}`;
    };
    this.machine.observeNan();
    return scalarsOf(args).map(describe).join();
  }

  private visibleMemory(
    call: CallLike,
    callee: IRFunction | undefined,
    args: readonly RuntimeValue[],
  ): Map<MemoryObject, Contents> {
    const objects = this.shared;
    for (const [index, value] of args.entries()) {
      const object = value instanceof Pointer ? value.object : undefined;
      if (object?.state !== 'live') continue;
      const sets = attributesOfArgument(callee, call, index);
      const isUnread = sets.some((set) => ['sret', 'initializes', 'byval'].some((n) => set.has(n)));
      const isRead = allowedAccess(sets) & Access.read && !isUnread;
      if (isRead) objects.push(object);
    }
    return new Map(objects.map((object) => [object, this.machine.memory.contentsOf(object)]));
  }

  private result(
    call: CallLike,
    callee: IRFunction | undefined,
    args: readonly RuntimeValue[],
    random: Random,
  ): RuntimeValue | undefined {
    const { machine } = this;
    if (call.type === VOID) return undefined;
    const returned = callee?.args.find(({ attributes }) => attributes.has('returned'));
    if (returned && returned.type === call.type) return args[returned.index];
    // A check looks for trouble. A program is given values that it can go on with.
    const isFresh = callee?.attributes.result.has('noalias') || machine.process;
    if (isFresh && call.type.kind === 'pointer') {
      return allocate(machine, call, FRESH_BYTES, 'zeroed');
    }
    if (call.details.attributes.result.has('noalias')) {
      machine.approximate('the promise of noalias');
    }
    return filled(call.type, (type) => {
      if (!machine.process && random.chance(0.04)) {
        return machine.poison('the function may return poison');
      }
      if (type.kind === 'integer' || type.kind === 'float') return sampleNumber(random, type);
      if (type.kind !== 'pointer') return unsupported(`a function that returns a ${type.kind}`);
      const names = machine.scenario.objects?.filter(({ isShared }) => isShared) ?? [];
      if (names.length === 0 || random.chance(0.15)) return NULL;
      return machine.globals.input(random.pick(names).name).start.plus(random.chance(0.1) ? 1 : 0);
    });
  }

  /** Writes what the declaration allows. Whatever else forbids it has undefined behaviour. */
  private clobber(
    call: CallLike,
    callee: IRFunction | undefined,
    args: readonly RuntimeValue[],
    world: World,
    topic: string,
  ): void {
    const { machine } = this;
    const declared = callee ? declaredEffects(callee.attributes.fn) : ANY_EFFECTS;
    const promised = declaredEffects(call.details.attributes.fn);
    const what = callee ? machine.labels.of(callee) : 'the callee';
    const write = (pointer: Pointer, isAllowed: number, key: string): void => {
      if (!isAllowed) undefinedBehaviour(`${what} writes to memory, against the call's attributes`);
      const { object, offset } = machine.memory.locate(pointer, WORD, 1, Access.write, what);
      fillBytes(object, offset, WORD, 0);
      object.cells[offset] = new Random(world.seed, `${topic} ${key}`).below(8);
    };
    if (accessTo(declared, 'other') & Access.write) {
      for (const { name, pointers = [], isShared } of machine.scenario.objects ?? []) {
        const object = machine.globals.input(name);
        if (!isShared || object.state !== 'live' || object.isConstant) continue;
        for (let at = 0; at + WORD <= Math.min(object.size, CLOBBERED_BYTES); at += WORD) {
          if (pointers.some((pointer) => at >= pointer.at && at < pointer.at + 2 * WORD)) continue;
          write(object.start.plus(at), accessTo(promised, 'other') & Access.write, `${name} ${at}`);
        }
      }
    }
    if (!(accessTo(declared, 'argmem') & Access.write)) return;
    for (const [index, pointer] of args.entries()) {
      // A number gives the callee nothing to write through, whether or not it is poison.
      const { kind } = scalarType(call.args[index].type);
      if (kind === 'integer' || kind === 'float') continue;
      const sets = attributesOfArgument(callee, call, index);
      if (!(allowedAccess([sets[0]]) & Access.write) || byValueType(sets)) continue;
      if (!isConcrete(pointer)) machine.approximate('poison or undef given to a function');
      if (!(pointer instanceof Pointer) || !pointer.object) continue;
      const { object, address } = pointer;
      const hasRoom = object.reaches(address) && object.reaches(address + BigInt(WORD));
      if (hasRoom && object.state === 'live' && !object.isConstant) {
        const access = allowedAccess(sets) & accessTo(promised, 'argmem');
        write(pointer, access & Access.write, `${index}`);
      } else if (object.isLocal) {
        machine.approximate('a local object given to a function');
      }
    }
  }
}
