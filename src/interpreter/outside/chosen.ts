/** Outside calls that do what the scenario spells out, as in a counterexample from the solver. */
import { Access } from '../../core/ir/memory-effects';
import { PTR } from '../../core/ir/types';
import { codecOf, writeInputBytes } from '../bytes';
import type { Place } from '../memory';
import type { ChosenCall, InputValue, KnownPointer, Patch } from '../scenario';
import { bitsOf, isConcrete, Poison, type RuntimeValue } from '../values';
import type { OutsideCall } from './call';

const isPointer = (value: InputValue | KnownPointer | Patch['value']): value is KnownPointer =>
  typeof value === 'object' && 'offset' in value;

function placeOf(call: OutsideCall, { at, value }: Patch, access: number): Place {
  const size = isPointer(value) ? codecOf(call.machine.layout, PTR).size : value.length;
  return call.locate(at, size, access);
}

function isSeen(call: OutsideCall, patch: Patch): boolean {
  const { machine } = call;
  const { object, offset } = placeOf(call, patch, Access.read);
  if (isPointer(patch.value)) {
    const found = codecOf(machine.layout, PTR).read(machine, object, offset);
    return isConcrete(found) && bitsOf(found) === call.pointer(patch.value).address;
  }
  return patch.value.every((byte, index) => {
    if (typeof byte !== 'number') return true;
    const at = offset + index;
    return object.cells[at] === byte && !(object.marks?.[at] instanceof Poison);
  });
}

/** Whether the arguments and the memory are those that the choice is for. */
export function fits(call: OutsideCall, { args = [], sees = [] }: ChosenCall): boolean {
  const hasArguments = args.every((wanted, index) => {
    const given = call.args.at(index);
    if (wanted === undefined) return true;
    const bits = typeof wanted === 'bigint' ? wanted : call.pointer(wanted).address;
    return given !== undefined && isConcrete(given) && bitsOf(given) === bits;
  });
  return hasArguments && sees.every((patch) => isSeen(call, patch));
}

export function applyEffects(call: OutsideCall, { writes = [], frees = [] }: ChosenCall): void {
  const { machine, name } = call;
  for (const patch of writes) {
    const { object, offset } = placeOf(call, patch, Access.write);
    const { value } = patch;
    if (!isPointer(value)) writeInputBytes(object, offset, value, `what ${name} writes`);
    else {
      if ('argument' in value) call.capture(value.argument, 'captures');
      codecOf(machine.layout, PTR).write(machine, object, offset, call.pointer(value));
    }
  }
  for (const pointer of frees) call.free(pointer);
}

export function chosenResult(call: OutsideCall, result: InputValue | KnownPointer): RuntimeValue {
  if (isPointer(result)) {
    if ('argument' in result) call.capture(result.argument, 'capturesByReturning');
    return call.pointer(result);
  }
  return call.machine.globals.valueOfInput(
    result,
    call.instruction.type,
    `the result of ${call.name}`,
  );
}
