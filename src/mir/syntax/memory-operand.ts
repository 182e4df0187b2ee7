/** Reads a memory operand. */
import { bytesOf, type MemoryAccess } from '../memory';
import { scalar, type LowLevelType } from '../types';
import type { Scanner } from './scanner';

const QUALIFIER = /volatile|non-temporal|dereferenceable|invariant|"[^"\n]*"/y;
const DIRECTION = /load(?: +store)?\b|store\b/y;
const ORDERING = /syncscope\("[^"\n]*"\)|unordered|monotonic|acquire|release|acq_rel|seq_cst/y;
const BASE = /`[^`\n]*`|(?:call-entry |custom )?(?:"[^"\n]*"|[^\s,)"])+/y;
const METADATA = /![\w.]+ +(?:!\d+|<0x[\da-f]+>|!\{[^\n}]*\})/y;

export function parseMemoryOperand(
  scanner: Scanner,
  parseType: () => LowLevelType,
  spaceOf: (base: string) => number,
): MemoryAccess {
  scanner.expect(/\(/y, 'a memory operand such as (load (s32))');
  const words = takeAll(scanner, QUALIFIER);
  words.push(scanner.expect(DIRECTION, "'load' or 'store'")[0], ...takeAll(scanner, ORDERING));
  const type = accessedType(scanner, parseType);
  const named = scanner.take(/(from|into|on)\b/y) && scanner.expect(BASE, 'what is accessed')[0];
  const base = named && named !== 'unknown-address' ? named : undefined;
  const distance = scanner.take(/([-+]) *(\d{1,15})\b/y);
  const offset = distance ? Number(distance[1] + distance[2]) : 0;

  let baseAlign = type ? 2 ** Math.ceil(Math.log2(bytesOf(type))) : 1;
  let addressSpace = base ? spaceOf(base) : 0;
  const metadata: string[] = [];
  while (scanner.take(/,/y)) {
    if (scanner.take(/(base)?align\b/y)) baseAlign = alignment(scanner);
    else if (scanner.take(/addrspace\b/y)) {
      addressSpace = Number(scanner.expect(/\d+/y, 'an address space')[0]);
    } else metadata.push(scanner.expect(METADATA, "'align', 'addrspace' or metadata")[0]);
  }
  scanner.expect(/\)/y, "')' to close the memory operand");
  return { kind: words.join(' '), type, base, offset, baseAlign, metadata, addressSpace };
}

function takeAll(scanner: Scanner, pattern: RegExp): string[] {
  const words = [];
  for (let word = scanner.take(pattern); word; word = scanner.take(pattern)) words.push(word[0]);
  return words;
}

function accessedType(scanner: Scanner, parseType: () => LowLevelType): LowLevelType | undefined {
  if (scanner.take(/unknown-size\b/y)) return undefined;
  const bytes = scanner.take(/[1-9]\d{0,3}\b/y);
  if (bytes) return scalar(8 * Number(bytes[0]));
  scanner.expect(/\(/y, 'the type in memory, such as (s32)');
  const type = parseType();
  scanner.expect(/\)/y, "')' after the type");
  return type;
}

function alignment(scanner: Scanner): number {
  const offset = scanner.skipSpace();
  const align = Number(scanner.expect(/\d+/y, 'an alignment')[0]);
  if (Number.isInteger(Math.log2(align))) return align;
  return scanner.fail('an alignment must be a power of two', offset);
}
