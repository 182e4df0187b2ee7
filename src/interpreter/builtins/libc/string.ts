/** `string.h` and `strings.h`. */
import { Access } from '../../../core/ir/memory-effects';
import { PTR } from '../../../core/ir/types';
import { Extent } from '../../doubts';
import { UNDEF_CELL } from '../../memory';
import { undefinedBehaviour } from '../../stop';
import { NULL, Poison, type Pointer } from '../../values';
import { allocate } from '../heap';
import { copyMemory, setMemory } from '../intrinsics';
import { staticMemory, type LibraryCall, type Result, type Row } from './call';
import { readBytes, writeBytes } from './c-strings';

/** C fixes only the sign of a comparison's result. */
function order(c: LibraryCall, a: string, b: string): number {
  if (a === b) return 0;
  const [what, extent] = c.name === 'bcmp' ? ['truth', Extent.nonZero] : ['sign', Extent.sameSign];
  c.machine.approximate(`the result of ${c.name} beyond its ${what}`, extent);
  let at = 0;
  while (a[at] === b[at]) at++;
  return (a.charCodeAt(at) || 0) - (b.charCodeAt(at) || 0);
}

const lowered = (text: string): string => text.replace(/[A-Z]+/g, (run) => run.toLowerCase());

function compareIgnoringCase(c: LibraryCall, most?: number): number {
  return order(c, lowered(c.string(0, most)), lowered(c.string(1, most)));
}

/** LLVM turns such a call into loads and back, so in a check an undefined byte gives poison. */
function undefinedComparison(c: LibraryCall): Result {
  const { machine } = c;
  const size = c.size(2);
  const [a, b] = [0, 1].map((at) => {
    const { object, offset } = machine.memory.locate(
      c.pointer(at),
      size,
      1,
      Access.read,
      `@${c.name}`,
    );
    return Array.from(object.cells.subarray(offset, offset + size), (cell, index) => {
      return cell & UNDEF_CELL || object.marks?.[offset + index] instanceof Poison
        ? undefined
        : cell;
    });
  });
  const first = a.findIndex((byte, at) => byte === undefined || b[at] === undefined);
  if (first < 0) return undefined;
  const [ours, theirs] = [a, b].map((bytes) =>
    bytes
      .slice(0, first)
      .map((byte = 0) => String.fromCharCode(byte))
      .join(''),
  );
  const isOpen = ours === theirs || machine.leeway();
  return isOpen ? machine.poison(`@${c.name} reads undef or poison`) : order(c, ours, theirs);
}

function compareMemory(c: LibraryCall): Result {
  const result = c.machine.isChecking && c.size(2) > 0 ? undefinedComparison(c) : undefined;
  if (result !== undefined) return result;
  const [a, b] = [0, 1].map((at) =>
    c.size(2) ? readBytes(c.machine, c.pointer(at), c.size(2)) : '',
  );
  return order(c, a, b);
}

/** Gives the length of the string. */
function copyString(c: LibraryCall): number {
  const text = c.string(1);
  c.write(`${text}\0`);
  return text.length;
}

function copyPadded(c: LibraryCall): number {
  const room = c.size(2);
  if (room > 0) c.machine.memory.locate(c.pointer(0), room, 1, Access.write, `@${c.name}`);
  const text = c.string(1, room);
  c.write(text.padEnd(room, '\0'));
  return text.length;
}

function copyBlock(c: LibraryCall, name: 'memcpy' | 'memmove'): Result {
  return copyMemory(name)(c.machine, c.args, c.instruction);
}

function duplicate({ machine, instruction }: LibraryCall, text: string): Pointer {
  const copy = allocate(machine, instruction, BigInt(text.length + 1), 'zeroed');
  return writeBytes(machine, copy, text);
}

function findByte(c: LibraryCall): Pointer {
  const wanted = c.character(1);
  const { length } = readBytes(c.machine, c.pointer(0), c.size(2), (byte) => byte === wanted);
  return c.found(length < c.size(2) ? length : -1);
}

/** How many bytes in a row are inside the set, or outside it. It reads no further than it must. */
function span(c: LibraryCall, from: Pointer, set: string, isInside: boolean): number {
  const isEnd = (byte: string): boolean => byte === '\0' || set.includes(byte) !== isInside;
  return readBytes(c.machine, from, Infinity, isEnd).length;
}

function findAny(c: LibraryCall, set: string): Pointer {
  const found = c.found(span(c, c.pointer(0), set, false));
  return set.includes(readBytes(c.machine, found, 1)) ? found : NULL;
}

export const COMPARISONS: readonly Row[] = [
  ['strcmp strcoll', 'i pp', (c) => order(c, c.string(0), c.string(1))],
  ['strcasecmp', 'i pp', (c) => compareIgnoringCase(c)],
];

export const STRINGS: readonly Row[] = [
  ['memcpy', 'p ppi', (c) => copyBlock(c, 'memcpy')],
  ['mempcpy', 'p ppi', (c) => (copyBlock(c, 'memcpy'), c.found(c.size(2)))],
  ['memmove', 'p ppi', (c) => copyBlock(c, 'memmove')],
  ['memset', 'p pii', (c) => setMemory(c.machine, c.args, c.instruction)],
  ['bzero', 'v pi', (c) => setMemory(c.machine, [c.args[0], 0n, c.args[1]], c.instruction)],
  ['memcmp bcmp', 'i ppi', compareMemory],
  ['memchr', 'p pii', findByte],

  ...COMPARISONS,
  ['strncmp', 'i ppi', (c) => order(c, c.string(0, c.size(2)), c.string(1, c.size(2)))],
  ['strncasecmp', 'i ppi', (c) => compareIgnoringCase(c, c.size(2))],
  ['strlen', 'i p', (c) => c.string(0).length],
  ['strnlen', 'i pi', (c) => c.string(0, c.size(1)).length],
  ['strcpy', 'p pp', (c) => (copyString(c), c.pointer(0))],
  ['stpcpy', 'p pp', (c) => c.found(copyString(c))],
  ['strncpy', 'p ppi', (c) => (copyPadded(c), c.pointer(0))],
  ['stpncpy', 'p ppi', (c) => c.found(copyPadded(c))],
  ['strcat', 'p pp', (c) => c.write(`${c.string(1)}\0`, c.string(0).length)],
  ['strncat', 'p ppi', (c) => c.write(`${c.string(1, c.size(2))}\0`, c.string(0).length)],
  ['strchr', 'p pi', (c) => findAny(c, c.character(1))],
  ['strpbrk', 'p pp', (c) => findAny(c, c.string(1))],
  ['strrchr', 'p pi', (c) => c.found(`${c.string(0)}\0`.lastIndexOf(c.character(1)))],
  ['strstr', 'p pp', (c) => c.found(c.string(0).indexOf(c.string(1)))],
  ['strcasestr', 'p pp', (c) => c.found(lowered(c.string(0)).indexOf(lowered(c.string(1))))],
  ['strspn', 'i pp', (c) => span(c, c.pointer(0), c.string(1), true)],
  ['strcspn', 'i pp', (c) => span(c, c.pointer(0), c.string(1), false)],
  ['strdup', 'p p', (c) => duplicate(c, c.string(0))],
  ['strndup', 'p pi', (c) => duplicate(c, c.string(0, c.size(1)))],
];

const positionOfStrtok = staticMemory("strtok's position", 8);

/** Ends the field that starts at `from`. Gives where the next one starts, if a separator follows. */
function cutField(c: LibraryCall, from: Pointer): { end: Pointer; next?: Pointer } {
  const end = from.plus(span(c, from, c.string(1), false));
  if (readBytes(c.machine, end, 1) === '\0') return { end };
  return { end, next: writeBytes(c.machine, end, '\0').plus(1) };
}

/** `saved` is where the position is kept between calls. */
function nextToken(c: LibraryCall, saved: Pointer): Pointer {
  const from = c.isNull(0) ? (c.load(saved, PTR) as Pointer) : c.pointer(0);
  if (from.address === 0n) undefinedBehaviour(`@${c.name} has not been given a string yet`);
  const start = from.plus(span(c, from, c.string(1), true));
  const { end, next } = cutField(c, start);
  c.store(saved, PTR, next ?? end);
  return end.address === start.address ? NULL : start;
}

function nextField(c: LibraryCall): Pointer {
  const start = c.load(c.pointer(0), PTR) as Pointer;
  if (start.address !== 0n) c.store(c.pointer(0), PTR, cutField(c, start).next ?? NULL);
  return start;
}

export const TOKENS: readonly Row[] = [
  ['strtok', 'p pp', (c) => nextToken(c, positionOfStrtok(c.machine))],
  ['strtok_r', 'p ppp', (c) => nextToken(c, c.pointer(2))],
  ['strsep', 'p pp', nextField],
];
