/** One call of a library function, with its arguments read as C would, and the tables of them. */
import type { CallLike } from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { abiAlignment } from '../../../core/ir/type-layout';
import { scalarWidth, type Type } from '../../../core/ir/types';
import { decodeFloat, type FloatValue } from '../../../core/numeric/float';
import { toSigned } from '../../../core/numeric/integer';
import { present } from '../../../core/support/invariant';
import { codecOf } from '../../bytes';
import type { Machine } from '../../machine';
import { formatOf } from '../../operations/floats';
import type { Signature } from '../../operations/lanes';
import type { Process } from '../../process';
import type { Routine } from '../../routine';
import { wellDefined } from '../../undef';
import { NULL, type Pointer, type RuntimeValue } from '../../values';
import { nextArgument } from '../varargs';
import { readString, writeBytes } from './c-strings';

/** A number is wrapped, and a float rounded, to the type that the call returns. */
export type Result = RuntimeValue | number | FloatValue | Routine | undefined | void;

/**
 * The names, then the result and the parameters, then the body. A type is `i`nteger, `f`loat,
 * `p`ointer or `v`oid, and a result of `*` is whatever the target makes of a struct.
 */
export type Row = readonly [names: string, shape: string, body: (c: LibraryCall) => Result];

/** Gives the next argument for `...` with its type. `wanted` is the type that a format expects. */
export type ArgumentSource = (wanted: Type) => [RuntimeValue, Type] | undefined;

export class LibraryCall {
  constructor(
    readonly machine: Machine,
    readonly instruction: CallLike,
    readonly name: string,
    readonly signature: Signature,
    readonly args: readonly RuntimeValue[],
  ) {}

  /** Only for the functions that need a whole program. */
  get process(): Process {
    return present(this.machine.process, 'the process');
  }

  integer(index: number): bigint {
    return wellDefined(this.args[index], `argument ${index + 1} of @${this.name}`) as bigint;
  }

  signed(index: number): bigint {
    return toSigned(this.integer(index), scalarWidth(this.signature.operands[index]));
  }

  size(index: number): number {
    return Number(this.integer(index));
  }

  character(index: number): string {
    return String.fromCharCode(Number(this.integer(index) & 0xffn));
  }

  float(index: number): FloatValue {
    return decodeFloat(formatOf(this.signature.operands[index]), this.integer(index));
  }

  pointer(index: number): Pointer {
    return wellDefined(this.args[index], `argument ${index + 1} of @${this.name}`) as Pointer;
  }

  isNull(index: number): boolean {
    return this.pointer(index).address === 0n;
  }

  string(index: number, most?: number): string {
    return readString(this.machine, this.pointer(index), most);
  }

  /** The arguments from `index` on, or for a function such as `vprintf` those of the list there. */
  rest(index: number): ArgumentSource {
    let next = index;
    return (wanted) => {
      if (this.name.startsWith('v')) {
        return [nextArgument(this.machine, this.args[index], wanted), wanted];
      }
      if (next >= this.args.length) return undefined;
      return [this.args[next], this.signature.operands[next++]];
    };
  }

  /** Writes bytes at the first argument, after `skipped` bytes, and gives that argument. */
  write(bytes: string, skipped = 0): Pointer {
    writeBytes(this.machine, this.pointer(0).plus(skipped), bytes);
    return this.pointer(0);
  }

  /** The first argument moved on by the result of a search. */
  found(position: number): Pointer {
    return position < 0 ? NULL : this.pointer(0).plus(position);
  }

  load(pointer: Pointer, type: Type): bigint | Pointer {
    const { machine, name } = this;
    const codec = codecOf(machine.layout, type);
    const place = machine.memory.locate(pointer, codec.size, 1, Access.read, `@${name}`);
    return wellDefined(codec.read(machine, place.object, place.offset), `what @${name} reads`);
  }

  store(pointer: Pointer, type: Type, value: RuntimeValue): void {
    const { machine, name } = this;
    const codec = codecOf(machine.layout, type);
    const place = machine.memory.locate(pointer, codec.size, 1, Access.write, `@${name}`);
    if (pointer.address % BigInt(abiAlignment(machine.layout, type)) !== 0n) {
      machine.contest(`@${name} stores through a pointer that is not aligned`);
    }
    codec.write(machine, place.object, place.offset, value);
  }

  /** Says that the result stands in for what only a real computer could tell. */
  makeUp(): void {
    this.machine.outside.madeUp.add(`@${this.name}`);
  }
}

/** State that the library keeps from call to call. It is made when a run first needs it. */
export function perRun<T>(make: (machine: Machine) => T): (machine: Machine) => T {
  const states = new WeakMap<Machine, T>();
  return (machine) => {
    const state = states.get(machine) ?? make(machine);
    states.set(machine, state);
    return state;
  };
}

/** Zeroed memory of the library's own, such as the buffer that `ctime` returns. */
export function staticMemory(name: string, size: number): (machine: Machine) => Pointer {
  return perRun((machine) => machine.memory.allocate('global', name, BigInt(size), 16).start);
}
