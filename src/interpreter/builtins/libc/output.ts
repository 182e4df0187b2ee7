/** The half of `stdio.h` that prints. */
import { unsupported } from '../../stop';
import type { LibraryCall, Row } from './call';
import { readBytes } from './c-strings';
import { formatted } from './printf';

export const EOF = -1;

export function refuseFiles(): never {
  return unsupported('files other than stdin, stdout and stderr');
}

export function streamOf(c: LibraryCall, index: number): 'stdin' | 'stdout' | 'stderr' {
  const name = c.pointer(index).object?.origin;
  return name === 'stdin' || name === 'stdout' || name === 'stderr' ? name : refuseFiles();
}

/** Prints to the stream at `index`, or to standard output. Gives the number of bytes. */
function print(c: LibraryCall, bytes: string, index?: number): number {
  const stream = index === undefined ? 'stdout' : streamOf(c, index);
  if (stream === 'stdin') return EOF;
  c.machine.print(stream, bytes);
  return bytes.length;
}

/** The format at `index`, filled in from what follows it. */
function format(c: LibraryCall, index: number): string {
  return formatted(c.machine, c.string(index), c.rest(index + 1));
}

function putCharacter(c: LibraryCall, stream?: number): bigint | number {
  return print(c, c.character(0), stream) === EOF ? EOF : c.integer(0) & 0xffn;
}

function writeItems(c: LibraryCall): bigint {
  const bytes = readBytes(c.machine, c.pointer(0), c.size(1) * c.size(2));
  return print(c, bytes, 3) > 0 ? c.integer(2) : 0n;
}

function printInto(c: LibraryCall, text: string, room = Infinity): number {
  if (room > 0) c.write(`${text.slice(0, room - 1)}\0`);
  return text.length;
}

export const OUTPUT: readonly Row[] = [
  ['printf vprintf', 'i p', (c) => print(c, format(c, 0))],
  ['fprintf vfprintf', 'i pp', (c) => print(c, format(c, 1), 0)],
  ['sprintf vsprintf', 'i pp', (c) => printInto(c, format(c, 1))],
  ['snprintf vsnprintf', 'i pip', (c) => printInto(c, format(c, 2), c.size(1))],
  ['puts', 'i p', (c) => print(c, `${c.string(0)}\n`)],
  ['fputs', 'i pp', (c) => (print(c, c.string(0), 1) === EOF ? EOF : 1)],
  ['putchar', 'i i', (c) => putCharacter(c)],
  ['putc fputc', 'i ip', (c) => putCharacter(c, 1)],
  ['fwrite', 'i piip', writeItems],
  ['fflush', 'i p', () => 0],
];
