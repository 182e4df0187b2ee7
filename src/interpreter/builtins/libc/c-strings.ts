/** Reading and writing C strings, with every byte checked. */
import { Access } from '../../../core/ir/memory-effects';
import { bytesOfCString, fillBytes } from '../../bytes';
import type { Machine } from '../../machine';
import { UNDEF_CELL } from '../../memory';
import { undefinedBehaviour } from '../../stop';
import { Poison, type Pointer } from '../../values';

/** Up to `most` bytes, ending before the first for which `isEnd` holds. */
export function readBytes(
  machine: Machine,
  pointer: Pointer,
  most: number,
  isEnd?: (byte: string) => boolean,
): string {
  if (most === 0) return '';
  const what = callName(machine);
  const { object, offset } = machine.memory.locate(pointer, 1, 1, Access.read, what);
  let text = '';
  for (let at = offset; at < offset + most; at++) {
    if (at === object.size) machine.memory.locate(pointer, at - offset + 1, 1, Access.read, what);
    const mark = object.marks?.[at];
    if (mark instanceof Poison || object.cells[at] & UNDEF_CELL) {
      const poison = mark instanceof Poison ? mark : undefined;
      const where = `byte ${at} of ${machine.nameOf(object)}`;
      undefinedBehaviour(`${what} reads ${where}, which is ${poison ? 'poison' : 'undef'}`, poison);
    }
    if (mark) machine.memory.expose(mark);
    const byte = String.fromCharCode(object.cells[at]);
    if (isEnd?.(byte)) break;
    text += byte;
  }
  // All the bytes, and not only the first, are held to what attributes promise.
  machine.memory.locate(pointer, Math.min(text.length + 1, most), 1, Access.read, what);
  machine.spend(8 * text.length);
  return text;
}

export function readString(machine: Machine, pointer: Pointer, most = Infinity): string {
  return readBytes(machine, pointer, most, (byte) => byte === '\0');
}

/** Gives the pointer back, as so many of the C functions do. */
export function writeBytes(machine: Machine, pointer: Pointer, bytes: string): Pointer {
  if (bytes === '') return pointer;
  const what = callName(machine);
  const { object, offset } = machine.memory.locate(pointer, bytes.length, 1, Access.write, what);
  fillBytes(object, offset, bytes.length, 0);
  for (let at = 0; at < bytes.length; at++) object.cells[offset + at] = bytes.charCodeAt(at);
  machine.spend(8 * bytes.length);
  return pointer;
}

/** A string of the library's own, which the program may only read. */
export function constantString(machine: Machine, bytes: string): Pointer {
  const object = machine.memory.allocate('global', `"${bytes}"`, BigInt(bytes.length + 1), 1);
  object.cells.set(bytesOfCString(bytes));
  object.isConstant = true;
  return object.start;
}

function callName(machine: Machine): string {
  return machine.labels.of(machine.frame.instruction.operands.at(-1) ?? machine.fn);
}
