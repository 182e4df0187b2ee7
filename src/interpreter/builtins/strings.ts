/** Reading and writing C strings, with every byte checked. */
import { Access } from '../../core/ir/memory-effects';
import { fillBytes } from '../bytes';
import type { Machine } from '../machine';
import { UNDEF_CELL } from '../memory';
import { undefinedBehaviour } from '../stop';
import { Poison, type Pointer } from '../values';

/** Up to `most` bytes, ending before the first `last` if there is one. */
export function readBytes(machine: Machine, pointer: Pointer, most: number, last?: number): string {
  if (most === 0) return '';
  const what = callName(machine);
  const { object, offset } = machine.memory.locate(pointer, 1, 1, Access.read, what);
  let text = '';
  for (let at = offset; at < offset + most; at++) {
    if (at === object.size) machine.memory.locate(pointer, at - offset + 1, 1, Access.read, what);
    const mark = object.marks?.[at];
    if (mark instanceof Poison || object.cells[at] & UNDEF_CELL) {
      const poison = mark instanceof Poison ? mark : undefined;
      const byte = `byte ${at} of ${machine.nameOf(object)}`;
      undefinedBehaviour(`${what} reads ${byte}, which is ${poison ? 'poison' : 'undef'}`, poison);
    }
    if (mark) machine.memory.expose(mark);
    if (object.cells[at] === last) break;
    text += String.fromCharCode(object.cells[at]);
  }
  machine.spend(8 * text.length);
  return text;
}

export function readString(machine: Machine, pointer: Pointer, most = Infinity): string {
  return readBytes(machine, pointer, most, 0);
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

export const HIGHEST_BASE = 36;

/** No integer that C reads is wider, so digits past this only have to keep it too large. */
const TOO_LARGE = 1n << 128n;

/** The number that a text starts with, and where it ends. Base 0 goes by a leading `0x` or `0`. */
export function leadingInteger(text: string, base: number): { value: bigint; length: number } {
  const [opening] = /^[ \t-\r]*[-+]?/.exec(text) ?? [''];
  const rest = text.slice(opening.length);
  const isHex = (base === 0 || base === 16) && /^0x[\da-f]/i.test(rest);
  const usual = rest.startsWith('0') ? 8 : 10;
  const radix = isHex ? 16 : base || usual;
  const start = opening.length + (isHex ? 2 : 0);
  let value = 0n;
  let end = start;
  for (; end < text.length; end++) {
    const digit = Number.parseInt(text[end], radix);
    if (Number.isNaN(digit)) break;
    if (value < TOO_LARGE) value = value * BigInt(radix) + BigInt(digit);
  }
  return { value: opening.endsWith('-') ? -value : value, length: end === start ? 0 : end };
}

function callName(machine: Machine): string {
  return machine.labels.of(machine.frame.instruction.operands.at(-1) ?? machine.fn);
}
