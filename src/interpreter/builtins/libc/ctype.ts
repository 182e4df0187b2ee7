/**
 * `ctype.h`. glibc's header turns `isdigit(c)` into a look-up in a table of bits, and when it
 * optimizes, `toupper(c)` too. The tables have an entry for each value from -128 to 255.
 */
import { I32, integerType, PTR, type IntegerType } from '../../../core/ir/types';
import { wrap } from '../../../core/numeric/integer';
import { codecOf } from '../../bytes';
import type { Machine } from '../../machine';
import { Extent } from '../../doubts';
import { undefinedBehaviour } from '../../stop';
import type { Pointer } from '../../values';
import { perRun, type LibraryCall, type Row } from './call';
import { EOF } from './output';

const [LOWEST, HIGHEST] = [-128, 255];

/** In the order of their bits. */
const CLASSES: readonly [name: string, members: RegExp][] = [
  ['upper', /[A-Z]/],
  ['lower', /[a-z]/],
  ['alpha', /[A-Za-z]/],
  ['digit', /\d/],
  ['xdigit', /[\dA-Fa-f]/],
  ['space', /[ \t-\r]/],
  ['print', /[ -~]/],
  ['graph', /[!-~]/],
  ['blank', /[ \t]/],
  ['cntrl', /[^ -~]/],
  ['punct', /[!-/:-@[-`{-~]/],
  ['alnum', /[\dA-Za-z]/],
];

const isAscii = (code: number): boolean => code >= 0 && code < 128;

/** The bits are laid out in memory the same way on every target, high byte first. */
function maskOf({ layout }: Machine, bit: number): number {
  return 1 << (layout.bigEndian ? bit : bit ^ 8);
}

function classBits(machine: Machine, code: number, bit: number): number {
  const isMember = isAscii(code) && CLASSES[bit][1].test(String.fromCharCode(code));
  return isMember ? maskOf(machine, bit) : 0;
}

function classify(c: LibraryCall, bit: number): number {
  const code = Number(c.signed(0));
  if (code < LOWEST || code > HIGHEST) {
    undefinedBehaviour(`@${c.name} is given ${code}, which is neither a character nor EOF`);
  }
  const bits = classBits(c.machine, code, bit);
  if (bits !== 0) c.machine.approximate(`the result of ${c.name} beyond its truth`, Extent.nonZero);
  return bits;
}

/** A negative `char` comes back as the same byte, unsigned. */
function withCase(code: number, change: 'toUpperCase' | 'toLowerCase'): number {
  if (isAscii(code)) return String.fromCharCode(code)[change]().charCodeAt(0);
  return code >= LOWEST && code < EOF ? code + 256 : code;
}

export const CHARACTERS: readonly Row[] = [
  ...CLASSES.map(([name], bit): Row => [`is${name}`, 'i i', (c) => classify(c, bit)]),
  ['toupper __toupper', 'i i', (c) => withCase(Number(c.signed(0)), 'toUpperCase')],
  ['tolower __tolower', 'i i', (c) => withCase(Number(c.signed(0)), 'toLowerCase')],
  ['isascii', 'i i', (c) => Number(isAscii(c.size(0)))],
  ['toascii', 'i i', (c) => c.integer(0) & 0x7fn],
];

/** A function that gives the address of a pointer to the table's entry for 0. */
function table(
  name: string,
  type: IntegerType,
  entry: (machine: Machine, code: number) => number,
): (c: LibraryCall) => Pointer {
  const locationIn = perRun((machine) => {
    const [entries, pointer] = [codecOf(machine.layout, type), codecOf(machine.layout, PTR)];
    const size = BigInt((HIGHEST - LOWEST + 1) * entries.size);
    const object = machine.memory.allocate('global', `the table of ${name}`, size, 16);
    for (let code = LOWEST; code <= HIGHEST; code++) {
      const value = wrap(BigInt(entry(machine, code)), type.width);
      entries.write(machine, object, (code - LOWEST) * entries.size, value);
    }
    const holder = machine.memory.allocate('global', `the pointer to ${name}`, 8n, 8);
    pointer.write(machine, holder, 0, object.start.plus(-LOWEST * entries.size));
    object.isConstant = holder.isConstant = true;
    return holder.start;
  });
  return (c) => locationIn(c.machine);
}

function allClassBits(machine: Machine, code: number): number {
  return CLASSES.reduce((bits, _, bit) => bits | classBits(machine, code, bit), 0);
}

export const CHARACTER_TABLES: readonly Row[] = [
  ['__ctype_b_loc', 'p ', table('character classes', integerType(16), allClassBits)],
  ['__ctype_toupper_loc', 'p ', table('capitals', I32, (_, code) => withCase(code, 'toUpperCase'))],
  [
    '__ctype_tolower_loc',
    'p ',
    table('small letters', I32, (_, code) => withCase(code, 'toLowerCase')),
  ],
];
