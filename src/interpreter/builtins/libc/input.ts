/**
 * The half of `stdio.h` that reads, and the rest that concerns streams. Each function peeks at all
 * that it needs before it takes any or writes anything, because a peek may pause the machine.
 */
import { sizeTypeOf } from '../../../core/facts/library';
import { PTR } from '../../../core/ir/types';
import { StandardInput } from '../../standard-input';
import { NULL, type Pointer } from '../../values';
import { reallocate } from '../heap';
import type { LibraryCall, Row } from './call';
import { readBytes, writeBytes } from './c-strings';
import { EOF, refuseFiles, streamOf } from './output';
import { scan } from './scanf';

/** The stream at `index`. One that is for output has nothing to read. */
function inputOf(c: LibraryCall, index: number): StandardInput {
  return streamOf(c, index) === 'stdin' ? c.process.stdin : new StandardInput('');
}

/** Up to `most` bytes, and no further than the first `last`. */
function take(c: LibraryCall, input: StandardInput, most: number, last?: string): string {
  let count = 0;
  while (count < most) {
    const byte = input.peek(count);
    if (byte === '') break;
    count++;
    if (byte === last) break;
  }
  c.machine.spend(count);
  return input.take(count);
}

function getCharacter(c: LibraryCall, input: StandardInput): number {
  const byte = take(c, input, 1);
  return byte === '' ? EOF : byte.charCodeAt(0);
}

function putBack(c: LibraryCall): bigint | number {
  if (Number(c.signed(0)) === EOF) return EOF;
  inputOf(c, 1).putBack(c.character(0));
  return c.integer(0) & 0xffn;
}

function getBoundedLine(c: LibraryCall): Pointer {
  const room = Number(c.signed(1));
  const line = take(c, inputOf(c, 2), room - 1, '\n');
  return line === '' && room !== 1 ? NULL : c.write(`${line}\0`);
}

function getUnboundedLine(c: LibraryCall): Pointer {
  const line = take(c, c.process.stdin, Infinity, '\n');
  return line === '' ? NULL : c.write(`${line.replace(/\n$/, '')}\0`);
}

const FIRST_LINE_BUFFER = 120n;

/** `getline`, which grows the caller's buffer to fit. */
function getDelimited(c: LibraryCall, last: string, stream: number): number {
  const line = take(c, inputOf(c, stream), Infinity, last);
  const size = sizeTypeOf(c.machine.module);
  let buffer = c.load(c.pointer(0), PTR) as Pointer;
  const room = buffer.address === 0n ? 0n : (c.load(c.pointer(1), size) as bigint);
  if (room <= line.length) {
    const usual = room === 0n ? FIRST_LINE_BUFFER : 2n * room;
    const grown = usual > line.length ? usual : BigInt(line.length + 1);
    buffer = reallocate(c.machine, c.instruction, buffer, grown);
    c.store(c.pointer(0), PTR, buffer);
    c.store(c.pointer(1), size, grown);
  }
  if (line === '') return EOF;
  writeBytes(c.machine, buffer, `${line}\0`);
  return line.length;
}

function readItems(c: LibraryCall): number {
  const bytes = take(c, inputOf(c, 3), c.size(1) * c.size(2));
  c.write(bytes);
  return bytes === '' ? 0 : Math.floor(bytes.length / c.size(1));
}

const DESCRIPTORS = ['stdin', 'stdout', 'stderr'] as const;

/** As from a terminal, it gives at most a line. */
function readDescriptor(c: LibraryCall): number {
  if (c.size(0) !== 0) refuseFiles();
  const bytes = take(c, c.process.stdin, c.size(2), '\n');
  writeBytes(c.machine, c.pointer(1), bytes);
  return bytes.length;
}

function writeDescriptor(c: LibraryCall): number {
  const stream = DESCRIPTORS.at(c.size(0));
  if (!stream || stream === 'stdin') refuseFiles();
  c.machine.print(stream, readBytes(c.machine, c.pointer(1), c.size(2)));
  return c.size(2);
}

export const INPUT: readonly Row[] = [
  ['scanf vscanf', 'i p', (c) => scan(c, c.process.stdin, 0)],
  ['fscanf vfscanf', 'i pp', (c) => scan(c, inputOf(c, 0), 1)],
  ['sscanf vsscanf', 'i pp', (c) => scan(c, new StandardInput(c.string(0)), 1)],
  ['getchar', 'i ', (c) => getCharacter(c, c.process.stdin)],
  ['getc fgetc', 'i p', (c) => getCharacter(c, inputOf(c, 0))],
  ['ungetc', 'i ip', putBack],
  ['fgets', 'p pip', getBoundedLine],
  ['gets', 'p p', getUnboundedLine],
  ['getline', 'i ppp', (c) => getDelimited(c, '\n', 2)],
  ['getdelim __getdelim', 'i ppip', (c) => getDelimited(c, c.character(2), 3)],
  ['fread', 'i piip', readItems],
  ['feof', 'i p', (c) => Number(inputOf(c, 0).hasMetEnd)],
  ['clearerr', 'v p', (c) => void (inputOf(c, 0).hasMetEnd = false)],
  ['ferror fclose setvbuf', 'i p', (c) => (streamOf(c, 0), 0)],
  ['setbuf setlinebuf', 'v p', (c) => void streamOf(c, 0)],
  ['fileno', 'i p', (c) => DESCRIPTORS.indexOf(streamOf(c, 0))],
  ['read', 'i ipi', readDescriptor],
  ['write', 'i ipi', writeDescriptor],
  ['fopen fopen64 freopen freopen64 fdopen tmpfile popen', 'p ', refuseFiles],
];
