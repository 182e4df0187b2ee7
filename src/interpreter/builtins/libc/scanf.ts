/** The formats of `scanf`. Like glibc, it never gives back more than one byte that it has looked at. */
import { longTypeOf, sizeTypeOf } from '../../../core/facts/library';
import {
  floatType,
  I8,
  I32,
  I64,
  integerType,
  PTR,
  scalarWidth,
  type Type,
} from '../../../core/ir/types';
import { encodeFloat } from '../../../core/numeric/float';
import { wrap } from '../../../core/numeric/integer';
import type { Machine } from '../../machine';
import type { StandardInput } from '../../standard-input';
import { undefinedBehaviour, unsupported } from '../../stop';
import { wellDefined } from '../../undef';
import { Pointer } from '../../values';
import type { LibraryCall } from './call';
import { writeBytes } from './c-strings';
import { longDoubleType } from './long-double';
import { fitted, leadingFloat, leadingInteger } from './numbers';
import { EOF } from './output';

const DIRECTIVE = /%(\*?)(\d*)(hh|h|ll|l|j|z|t|L|)(\[\^?\]?[^\]]*\]|.?)|./gs;
const SPACE = /[ \t-\r]/;
const BASES: Readonly<Record<string, number | undefined>> = {
  d: 10,
  u: 10,
  i: 0,
  o: 8,
  x: 16,
  X: 16,
  p: 16,
};

/** Puts a converted value where its argument points. */
type Assignment = (to: Pointer) => void;

/** Reads ahead in the input, and takes nothing from it. */
class Scanner {
  position = 0;
  /** What has been accepted of the current field. */
  field = '';
  private room = Infinity;

  constructor(private readonly input: StandardInput) {}

  get isAtEnd(): boolean {
    return this.input.peek(this.position) === '';
  }

  startField(width: number): void {
    [this.field, this.room] = ['', width];
  }

  accept(bytes: Pick<RegExp, 'test'>): boolean {
    if (this.room === 0 || this.isAtEnd) return false;
    const byte = this.input.peek(this.position);
    if (!bytes.test(byte)) return false;
    this.field += byte;
    this.position++;
    this.room--;
    return true;
  }

  acceptAll(bytes: Pick<RegExp, 'test'>): boolean {
    const start = this.position;
    while (this.accept(bytes));
    return this.position > start;
  }

  acceptWord(word: string): boolean {
    return Array.from(word).every((letter) => this.accept(new RegExp(letter, 'i')));
  }

  skipSpace(): void {
    this.startField(Infinity);
    this.acceptAll(SPACE);
  }
}

/** Follows the format at `index`. Gives the number of assignments, or EOF if the input ends first. */
export function scan(c: LibraryCall, input: StandardInput, index: number): number {
  const scanner = new Scanner(input);
  const assignments: [directive: string, assign: Assignment][] = [];
  let [count, hasRunOut] = [0, false];
  for (const [directive, star, width, length, letter] of c.string(index).matchAll(DIRECTIVE)) {
    const isConversion = directive[0] === '%' && letter !== '%';
    if (SPACE.test(directive[0]) || (directive[0] === '%' && !/^[[cn]/.test(letter))) {
      scanner.skipSpace();
    }
    if (SPACE.test(directive[0])) continue;
    hasRunOut = letter !== 'n' && scanner.isAtEnd;
    if (hasRunOut) break;
    scanner.startField(Number(width) || (letter === 'c' ? 1 : Infinity));
    if (!isConversion) {
      if (scanner.accept({ test: (byte) => byte === directive[0] })) continue;
      break;
    }
    const assign = convert(c, scanner, length, letter, directive);
    if (!assign) break;
    if (star) continue;
    assignments.push([directive, assign]);
    if (letter !== 'n') count++;
  }
  c.machine.spend(8 * input.take(scanner.position).length);
  const next = c.rest(index + 1);
  for (const [directive, assign] of assignments) {
    const [to, type] = next(PTR) ?? undefinedBehaviour(`${directive} has no argument`);
    if (type.kind !== 'pointer')
      undefinedBehaviour(`${directive} needs a pointer to store through`);
    assign(wellDefined(to, `the argument for ${directive}`) as Pointer);
  }
  return hasRunOut && count === 0 ? EOF : count;
}

/** Nothing, if the input does not match. */
function convert(
  c: LibraryCall,
  scanner: Scanner,
  length: string,
  letter: string,
  directive: string,
): Assignment | undefined {
  const { machine } = c;
  const base = BASES[letter];
  if (base !== undefined || letter === 'n') {
    const value = base === undefined ? BigInt(scanner.position) : integer(c, scanner, base, letter);
    if (value === undefined) return undefined;
    if (letter === 'p') return (to) => c.store(to, PTR, new Pointer(value));
    const type = integerTypeOf(machine, length);
    return (to) => c.store(to, type, wrap(value, scalarWidth(type)));
  }
  if (/^[aefg]$/i.test(letter)) {
    const { value, length: read } = leadingFloat(floatField(scanner));
    if (read === 0) return undefined;
    const short = floatType(length === 'l' ? 'double' : 'float');
    const type = length === 'L' ? longDoubleType(machine) : short;
    return (to) => c.store(to, type, encodeFloat(type.format, value));
  }
  if (!/^([cs]|\[.+)$/s.test(letter) || length !== '') unsupported(`the conversion ${directive}`);
  if (!scanner.acceptAll(bytesOf(letter))) return undefined;
  const text = letter === 'c' ? scanner.field : `${scanner.field}\0`;
  return (to) => writeBytes(machine, to, text);
}

function integerTypeOf(machine: Machine, length: string): Type {
  if (length === 'l') return longTypeOf(machine.module);
  if (length === 'z' || length === 't') return sizeTypeOf(machine.module);
  return { hh: I8, h: integerType(16), '': I32 }[length] ?? I64;
}

function integer(
  c: LibraryCall,
  scanner: Scanner,
  base: number,
  letter: string,
): bigint | undefined {
  scanner.accept(/[-+]/);
  const hasZero = scanner.accept(/0/);
  const isHex = base === 16 || base === 0 ? hasZero && scanner.accept(/x/i) : false;
  const radix = isHex ? 16 : base || (hasZero ? 8 : 10);
  const hasDigits = scanner.acceptAll({ test: (byte) => Number.parseInt(byte, radix) >= 0 });
  if (!hasZero && !hasDigits) return undefined;
  return fitted(c, leadingInteger(scanner.field, radix).value, 64, /[di]/.test(letter));
}

/** All that could begin a float. The number is then as much of that as makes one. */
function floatField(scanner: Scanner): string {
  scanner.accept(/[-+]/);
  if (scanner.accept(/n/i)) return scanner.acceptWord('an') ? scanner.field : '';
  if (scanner.accept(/i/i)) {
    const isWhole =
      scanner.acceptWord('nf') && (!scanner.accept(/i/i) || scanner.acceptWord('nity'));
    return isWhole ? scanner.field : '';
  }
  const isHex = scanner.accept(/0/) && scanner.accept(/x/i);
  const digit = isHex ? /[\da-f]/i : /\d/;
  scanner.acceptAll(digit);
  if (scanner.accept(/\./)) scanner.acceptAll(digit);
  if (digit.test(scanner.field) && scanner.accept(isHex ? /p/i : /e/i)) {
    scanner.accept(/[-+]/);
    scanner.acceptAll(/\d/);
  }
  return scanner.field;
}

/** The bytes that `%c`, `%s` or a set such as `%[^a-z]` takes. */
function bytesOf(conversion: string): Pick<RegExp, 'test'> {
  if (conversion === 'c') return /./s;
  if (conversion === 's') return /[^ \t-\r]/;
  const isNegated = conversion[1] === '^';
  const members = conversion.slice(isNegated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  const has = (member: string, byte: string): boolean =>
    member[0] <= member[2] ? member[0] <= byte && byte <= member[2] : member.includes(byte);
  return { test: (byte) => members.some((member) => has(member, byte)) !== isNegated };
}
