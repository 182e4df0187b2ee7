/** Loads and stores of the lanes of a vector that a mask selects. */
import type { CallLike } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import { scalarType, scalarWidth, type Type } from '../../core/ir/types';
import { codecOf } from '../bytes';
import type { Machine } from '../machine';
import type { Place } from '../memory';
import { unsupported } from '../stop';
import { wellDefined } from '../undef';
import { isConcrete, isList, scalarsOf, type Pointer, type RuntimeValue } from '../values';
import type { Builtin } from './builtin';

/** Lanes lie side by side, each at a pointer of its own, or packed with no gaps for those left out. */
type Spacing = 'contiguous' | 'scattered' | 'packed';

interface Lanes {
  readonly spacing: Spacing;
  readonly type: Type;
  readonly pointers: RuntimeValue;
  readonly mask: RuntimeValue;
}

/** The place of each lane that is selected. */
function placesOf(
  machine: Machine,
  call: CallLike,
  lanes: Lanes,
  access: number,
): (Place | undefined)[] {
  const { spacing, type, pointers, mask } = lanes;
  const what = `${call.intrinsic}`;
  if (type.kind !== 'pointer' && scalarWidth(type) % 8 !== 0)
    unsupported(`${what} of partial bytes`);
  const { size } = codecOf(machine.layout, type);
  let selected = 0;
  return scalarsOf(mask).map((bit, lane) => {
    // The Language Reference does not say what such a lane does.
    if (!isConcrete(bit)) machine.contest(`the mask of ${what} is undef or poison`);
    if (bit !== 1n) return undefined;
    const base = isList(pointers) ? pointers[lane] : pointers;
    const position = { contiguous: lane, scattered: 0, packed: selected++ }[spacing];
    const pointer = (wellDefined(base, `a pointer given to ${what}`) as Pointer).plus(
      position * size,
    );
    return machine.memory.locate(pointer, size, 1, access, what);
  });
}

function load(spacing: Spacing): Builtin {
  return (machine, [pointers, mask, rest], call) => {
    const type = scalarType(call.type);
    const places = placesOf(machine, call, { spacing, type, pointers, mask }, Access.read);
    return scalarsOf(rest).map((other, lane) => {
      const place = places[lane];
      return place
        ? codecOf(machine.layout, type).read(machine, place.object, place.offset)
        : other;
    });
  };
}

function store(spacing: Spacing): Builtin {
  return (machine, [vector, pointers, mask], call) => {
    const type = scalarType(call.operand(0).type);
    const places = placesOf(machine, call, { spacing, type, pointers, mask }, Access.write);
    for (const [lane, value] of scalarsOf(vector).entries()) {
      const place = places[lane];
      if (place) codecOf(machine.layout, type).write(machine, place.object, place.offset, value);
    }
  };
}

export const MASKED_ACCESSES: readonly [string, Builtin][] = [
  ['llvm.masked.load', load('contiguous')],
  ['llvm.masked.gather', load('scattered')],
  ['llvm.masked.expandload', load('packed')],
  ['llvm.masked.store', store('contiguous')],
  ['llvm.masked.scatter', store('scattered')],
  ['llvm.masked.compressstore', store('packed')],
];
