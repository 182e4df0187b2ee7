/** One call of an unknown function. Whatever it does here is held to the attributes of the call. */
import { AttributeList } from '../../core/ir/attributes';
import type { IRFunction } from '../../core/ir/function';
import type { CallLike } from '../../core/ir/instruction';
import { Access, accessTo } from '../../core/ir/memory-effects';
import type { Type } from '../../core/ir/types';
import { free } from '../builtins/heap';
import { codecOf } from '../bytes';
import { Captures, loansOn } from '../loans';
import type { Machine } from '../machine';
import type { MemoryObject, Place } from '../memory';
import { attributesOfArgument, byValueType } from '../parameters';
import { requireEffect } from '../permissions';
import type { KnownPointer, World } from '../scenario';
import { undefinedBehaviour, unsupported } from '../stop';
import { wellDefined } from '../undef';
import { filled, Pointer, type RuntimeValue } from '../values';
import { Vow } from '../vows';
import {
  accessThrough,
  accessToState,
  contractOf,
  STATE,
  stricter,
  termsAt,
  UNKNOWN_CALLEE,
  type Contract,
} from './contract';

export class OutsideCall {
  /** What the function keeps to in this world. Its behaviour goes by this alone. */
  readonly contract: Contract;
  /** What the call may rely on. To do more is undefined behaviour. */
  readonly promised: Contract;
  /** The arguments as the callee sees them: for `byval`, what is copied. */
  readonly args: readonly RuntimeValue[];
  readonly types: readonly Type[];
  /** The positions of the arguments that are pointers to the caller's memory. */
  readonly pointers: readonly number[];
  readonly written = new Set<MemoryObject>();
  readonly freed: MemoryObject[] = [];

  constructor(
    readonly machine: Machine,
    readonly world: World,
    readonly instruction: CallLike,
    readonly callee: IRFunction | undefined,
    readonly name: string,
    given: readonly RuntimeValue[],
  ) {
    const declared = contractOf(callee?.attributes ?? AttributeList.EMPTY);
    this.contract = world.contracts?.[callee ? name : UNKNOWN_CALLEE] ?? declared;
    this.promised = stricter(this.contract, contractOf(instruction.details.attributes));
    const types = instruction.args.map(({ type }) => type);
    const pointers: number[] = [];
    // It is the caller that makes the copies for `byval`.
    const { frame } = machine;
    const { isInTailCall } = frame;
    frame.isInTailCall = false;
    this.args = given.map((value, index) => {
      const copied = byValueType(attributesOfArgument(callee, instruction, index));
      const isPointer = types[index].kind === 'pointer';
      if (isPointer && !copied) pointers.push(index);
      if (!copied) return value;
      if (!isPointer) unsupported(`a call of ${name} with a type that is not its own`);
      const codec = codecOf(machine.layout, (types[index] = copied));
      const place = machine.memory.locateByValue(value, codec.size, Access.read);
      if (termsAt(this.promised, index).initializes.length > 0) {
        return filled(copied, () => machine.poison(`${name} initializes its copy`));
      }
      return codec.read(machine, place.object, place.offset);
    });
    frame.isInTailCall = isInTailCall;
    this.types = types;
    this.pointers = pointers;
  }

  get isEvent(): boolean {
    return (accessToState(this.contract) & Access.write) !== 0;
  }

  has(vow: number): boolean {
    return (this.contract.vows & vow) !== 0;
  }

  /** Whether it may use the memory that it can find without being given a pointer. */
  may(access: number): boolean {
    return (accessTo(this.contract.effects, 'other') & access) !== 0;
  }

  refuse(deed: string): never {
    return undefinedBehaviour(`${this.name} ${deed}, against the attributes of the call`);
  }

  /** The function does use the state that its contract lets it use. */
  useState(): void {
    for (const location of STATE) {
      const access = accessTo(this.contract.effects, location);
      if (access & ~accessTo(this.promised.effects, location)) this.refuse('uses memory');
      requireEffect(this.machine, location, access, this.name);
    }
  }

  pointer(known: KnownPointer): Pointer {
    const { machine, name, args } = this;
    if ('object' in known)
      return machine.globals.input(known.object).start.plus(Number(known.offset));
    const base = wellDefined(args[known.argument] ?? 0n, `a pointer that ${name} uses`);
    if (!(base instanceof Pointer)) return this.refuse('uses a number as a pointer');
    return base.plus(Number(known.offset));
  }

  locate(known: KnownPointer, size: number, access: number): Place {
    const allowed =
      'argument' in known
        ? accessThrough(this.promised, known.argument)
        : accessTo(this.promised.effects, 'other');
    if (access & ~allowed) this.refuse(access & Access.write ? 'writes to memory' : 'reads memory');
    return this.access(this.pointer(known), size, access);
  }

  /** Through a pointer that it has kept or found. */
  access(pointer: Pointer, size: number, access: number): Place {
    const place = this.machine.memory.locate(pointer, size, 1, access, this.name);
    if (access & Access.write && size > 0) this.written.add(place.object);
    return place;
  }

  free(known: KnownPointer): void {
    const isKept = 'argument' in known && termsAt(this.promised, known.argument).isNoFree;
    if (isKept || this.promised.vows & Vow.nofree) this.refuse('frees memory');
    const { object } = this.locate(known, 0, Access.write);
    if (object.isPinned)
      this.machine.contest(`${this.name} frees what is said to be dereferenceable`);
    free(this.machine, this.pointer(known));
    this.freed.push(object);
  }

  /** The function keeps an argument for after the call, or returns it. */
  capture(index: number, how: 'captures' | 'capturesByReturning'): RuntimeValue {
    const value = this.args[index];
    if (termsAt(this.promised, index)[how] !== Captures.all) this.refuse('captures a pointer');
    const loans = how === 'captures' && value instanceof Pointer ? loansOn(value) : [];
    if (loans.some(({ terms }) => terms.captures !== Captures.all)) {
      undefinedBehaviour(`${this.name} keeps a pointer that is promised not to be captured`);
    }
    return value;
  }
}
