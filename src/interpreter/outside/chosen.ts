/** Outside calls that do what the scenario spells out, as in a counterexample from the solver. */
import { Access } from '../../core/ir/memory-effects';
import { PTR, type Type } from '../../core/ir/types';
import { codecOf, writeInputBytes } from '../bytes';
import type { Machine } from '../machine';
import type { Place } from '../memory';
import type { ChosenCall, InputValue, KnownPointer, Patch } from '../scenario';
import { bitsOf, isConcrete, Poison, type Pointer, type RuntimeValue } from '../values';

/** What a call can do with memory. Each of these is held to the call's attributes. */
export interface Reach {
  readonly machine: Machine;
  readonly name: string;
  readonly args: readonly RuntimeValue[];
  pointer(known: KnownPointer): Pointer;
  locate(known: KnownPointer, size: number, access: number): Place;
  free(known: KnownPointer): void;
}

const isPointer = (value: InputValue | KnownPointer | Patch['value']): value is KnownPointer =>
  typeof value === 'object' && 'offset' in value;

function placeOf(reach: Reach, { at, value }: Patch, access: number): Place {
  const size = isPointer(value) ? codecOf(reach.machine.layout, PTR).size : value.length;
  return reach.locate(at, size, access);
}

function isSeen(reach: Reach, patch: Patch): boolean {
  const { machine } = reach;
  const { object, offset } = placeOf(reach, patch, Access.read);
  if (isPointer(patch.value)) {
    const found = codecOf(machine.layout, PTR).read(machine, object, offset);
    return isConcrete(found) && bitsOf(found) === reach.pointer(patch.value).address;
  }
  return patch.value.every((byte, index) => {
    if (typeof byte !== 'number') return true;
    const at = offset + index;
    return object.cells[at] === byte && !(object.marks?.[at] instanceof Poison);
  });
}

/** Whether the arguments and the memory are those that the choice is for. */
export function fits(reach: Reach, { args = [], sees = [] }: ChosenCall): boolean {
  const hasArguments = args.every((wanted, index) => {
    const given = reach.args.at(index);
    if (wanted === undefined) return true;
    const bits = typeof wanted === 'bigint' ? wanted : reach.pointer(wanted).address;
    return given !== undefined && isConcrete(given) && bitsOf(given) === bits;
  });
  return hasArguments && sees.every((patch) => isSeen(reach, patch));
}

export function applyEffects(reach: Reach, { writes = [], frees = [] }: ChosenCall): void {
  const { machine, name } = reach;
  for (const patch of writes) {
    const { object, offset } = placeOf(reach, patch, Access.write);
    const { value } = patch;
    if (!isPointer(value)) writeInputBytes(object, offset, value, `what ${name} writes`);
    else codecOf(machine.layout, PTR).write(machine, object, offset, reach.pointer(value));
  }
  for (const pointer of frees) reach.free(pointer);
}

export function chosenResult(
  reach: Reach,
  result: InputValue | KnownPointer,
  type: Type,
): RuntimeValue {
  if (isPointer(result)) return reach.pointer(result);
  return reach.machine.globals.valueOfInput(result, type, `the result of ${reach.name}`);
}
