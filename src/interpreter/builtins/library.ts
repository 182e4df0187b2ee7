/** The part of the C library that small programs use. */
import type { CallLike } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import { PTR, scalarWidth } from '../../core/ir/types';
import { bitLength, isPowerOfTwo, saturated, toSigned, wrap } from '../../core/numeric/integer';
import { codecOf } from '../bytes';
import type { Machine } from '../machine';
import { binaryOperation } from '../operations';
import type { Signature } from '../operations/lanes';
import { abort, exitWith, undefinedBehaviour, unsupported } from '../stop';
import { wellDefined } from '../undef';
import { hasMembers, NULL, type Pointer, type RuntimeValue } from '../values';
import type { Builtin } from './builtin';
import { floatIntrinsic } from './float-intrinsics';
import { allocate, free, reallocate } from './heap';
import { copyMemory, setMemory } from './intrinsics';
import { formatted } from './printf';
import { HIGHEST_BASE, leadingInteger, readBytes, readString, writeBytes } from './strings';
import { nextArgument } from './varargs';

/** One call, with its arguments read as C would. */
class Invocation {
  constructor(
    readonly machine: Machine,
    readonly args: readonly RuntimeValue[],
    readonly call: CallLike,
    private readonly name: string,
  ) {}

  integer(index: number): bigint {
    return wellDefined(this.args[index], `argument ${index + 1} of @${this.name}`) as bigint;
  }

  signed(index: number): bigint {
    return toSigned(this.integer(index), scalarWidth(this.call.operand(index).type));
  }

  size(index: number): number {
    return Number(this.integer(index));
  }

  character(index: number): string {
    return String.fromCharCode(Number(this.integer(index) & 0xffn));
  }

  pointer(index: number): Pointer {
    return wellDefined(this.args[index], `argument ${index + 1} of @${this.name}`) as Pointer;
  }

  string(index: number, most?: number): string {
    return readString(this.machine, this.pointer(index), most);
  }

  /** The format at `index`, filled in from the arguments or the `va_list` that follow it. */
  format(index: number): string {
    let next = index + 1;
    return formatted(this.machine, this.string(index), (wanted) => {
      if (this.name.startsWith('v')) {
        return [nextArgument(this.machine, this.args[next], wanted), wanted];
      }
      return next < this.args.length
        ? [this.args[next], this.call.operand(next++).type]
        : undefined;
    });
  }

  /** Prints to the stream at `index`, or to standard output. Gives the number of bytes. */
  print(bytes: string, index?: number): number {
    const stream = index === undefined ? 'stdout' : this.pointer(index).object?.origin;
    if (stream !== 'stdout' && stream !== 'stderr') {
      unsupported('files other than stdout and stderr');
    }
    this.machine.print(stream, bytes);
    return bytes.length;
  }

  /** Writes at the first argument, after `skipped` bytes. */
  write(bytes: string, skipped = 0): Pointer {
    writeBytes(this.machine, this.pointer(0).plus(skipped), bytes);
    return this.pointer(0);
  }

  /** The first argument moved on by the result of a search. */
  found(position: number): Pointer {
    return position < 0 ? NULL : this.pointer(0).plus(position);
  }

  /** C fixes only the sign of a comparison's result. */
  order(a: string, b: string): number {
    if (a === b) return 0;
    this.machine.approximate(`the result of ${this.name} beyond its sign`);
    let at = 0;
    while (a[at] === b[at]) at++;
    return (a.charCodeAt(at) || 0) - (b.charCodeAt(at) || 0);
  }
}

type Body = (c: Invocation) => RuntimeValue | number | undefined | void;

function putCharacter(c: Invocation, stream?: number): bigint {
  c.print(c.character(0), stream);
  return c.integer(0) & 0xffn;
}

function writeItems(c: Invocation): bigint {
  const bytes = readBytes(c.machine, c.pointer(0), c.size(1) * c.size(2));
  return c.print(bytes, 3) === 0 ? 0n : c.integer(2);
}

function printInto(c: Invocation, text: string, room = Infinity): number {
  if (room > 0) c.write(`${text.slice(0, room - 1)}\0`);
  return text.length;
}

function copyPadded(c: Invocation): Pointer {
  if (c.size(2) > 0) c.machine.memory.locate(c.pointer(0), c.size(2), 1, Access.write, '@strncpy');
  return c.write(c.string(1, c.size(2)).padEnd(c.size(2), '\0'));
}

function duplicate({ machine, call }: Invocation, text: string): Pointer {
  const copy = allocate(machine, call, BigInt(text.length + 1), 'zeroed');
  return writeBytes(machine, copy, text);
}

function compareMemory(c: Invocation): number {
  const [a, b] = [0, 1].map((at) =>
    c.size(2) ? readBytes(c.machine, c.pointer(at), c.size(2)) : '',
  );
  return c.order(a, b);
}

function findByte(c: Invocation): Pointer {
  const { length } = readBytes(c.machine, c.pointer(0), c.size(2), c.character(1).charCodeAt(0));
  return c.found(length < c.size(2) ? length : -1);
}

function span(c: Invocation, isInside: boolean): number {
  const [text, set] = [c.string(0), c.string(1)];
  const end = text.split('').findIndex((byte) => set.includes(byte) !== isInside);
  return end < 0 ? text.length : end;
}

function absolute(c: Invocation): bigint {
  const value = c.signed(0);
  if (value < 0n && toSigned(-value, scalarWidth(c.call.type)) < 0n) {
    undefinedBehaviour('the absolute value does not fit');
  }
  return value < 0n ? -value : value;
}

function alignedBlock(c: Invocation): Pointer {
  if (!isPowerOfTwo(c.integer(0))) return NULL;
  return allocate(c.machine, c.call, c.integer(1), 'uninitialized', c.size(0));
}

/** Optimizing turns `atoi` into this, by way of glibc's headers. */
function stringToLong(c: Invocation): bigint {
  const { machine } = c;
  const base = c.size(2);
  if (base === 1 || base > HIGHEST_BASE) unsupported(`strtol in base ${base}`);
  const { value, length } = leadingInteger(c.string(0), base);
  if (c.pointer(1).address !== 0n) {
    const codec = codecOf(machine.layout, PTR);
    const place = machine.memory.locate(c.pointer(1), codec.size, 1, Access.write, '@strtol');
    codec.write(machine, place.object, place.offset, c.found(length));
  }
  const result = saturated(value, scalarWidth(c.call.type) || 64, true);
  if (result !== value) machine.approximate('the errno that strtol sets');
  return result;
}

/** The names, then the result and the parameters (`i`nteger, `p`ointer, `v`oid), then the body. */
const ROWS: readonly [names: string, shape: string, body: Body][] = [
  ['printf vprintf', 'i p', (c) => c.print(c.format(0))],
  ['fprintf vfprintf', 'i pp', (c) => c.print(c.format(1), 0)],
  ['sprintf vsprintf', 'i pp', (c) => printInto(c, c.format(1))],
  ['snprintf vsnprintf', 'i pip', (c) => printInto(c, c.format(2), c.size(1))],
  ['puts', 'i p', (c) => c.print(`${c.string(0)}\n`)],
  ['fputs', 'i pp', (c) => c.print(c.string(0), 1)],
  ['putchar', 'i i', (c) => putCharacter(c)],
  ['putc fputc', 'i ip', (c) => putCharacter(c, 1)],
  ['fwrite', 'i piip', writeItems],
  ['fflush', 'i p', () => 0],

  ['malloc _Znwm _Znam', 'p i', (c) => allocate(c.machine, c.call, c.integer(0), 'uninitialized')],
  ['calloc', 'p ii', (c) => allocate(c.machine, c.call, c.integer(0) * c.integer(1), 'zeroed')],
  ['aligned_alloc', 'p ii', alignedBlock],
  ['realloc', 'p pi', (c) => reallocate(c.machine, c.call, c.pointer(0), c.integer(1))],
  ['free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm', 'v p', (c) => free(c.machine, c.pointer(0))],

  ['memcpy', 'p ppi', (c) => copyMemory('memcpy')(c.machine, c.args, c.call)],
  ['memmove', 'p ppi', (c) => copyMemory('memmove')(c.machine, c.args, c.call)],
  ['memset', 'p pii', (c) => setMemory(c.machine, c.args, c.call)],
  ['memcmp bcmp', 'i ppi', compareMemory],
  ['memchr', 'p pii', findByte],

  ['strlen', 'i p', (c) => c.string(0).length],
  ['strnlen', 'i pi', (c) => c.string(0, c.size(1)).length],
  ['strcmp', 'i pp', (c) => c.order(c.string(0), c.string(1))],
  ['strncmp', 'i ppi', (c) => c.order(c.string(0, c.size(2)), c.string(1, c.size(2)))],
  ['strcpy', 'p pp', (c) => c.write(`${c.string(1)}\0`)],
  ['stpcpy', 'p pp', (c) => c.found(printInto(c, c.string(1)))],
  ['strncpy', 'p ppi', copyPadded],
  ['strcat', 'p pp', (c) => c.write(`${c.string(1)}\0`, c.string(0).length)],
  ['strncat', 'p ppi', (c) => c.write(`${c.string(1, c.size(2))}\0`, c.string(0).length)],
  ['strchr', 'p pi', (c) => c.found(`${c.string(0)}\0`.indexOf(c.character(1)))],
  ['strrchr', 'p pi', (c) => c.found(`${c.string(0)}\0`.lastIndexOf(c.character(1)))],
  ['strstr', 'p pp', (c) => c.found(c.string(0).indexOf(c.string(1)))],
  ['strspn', 'i pp', (c) => span(c, true)],
  ['strcspn', 'i pp', (c) => span(c, false)],
  ['strdup', 'p p', (c) => duplicate(c, c.string(0))],
  ['strndup', 'p pi', (c) => duplicate(c, c.string(0, c.size(1)))],

  ['atoi atol atoll', 'i p', (c) => leadingInteger(c.string(0), 10).value],
  ['strtol strtoll', 'i ppi', stringToLong],
  ['abs labs llabs', 'i i', absolute],
  ['ffs ffsl ffsll', 'i i', (c) => bitLength(c.integer(0) & -c.integer(0))],

  [
    'exit _exit _Exit',
    'v i',
    (c) => exitWith(Number(c.signed(0)), `exit(${c.signed(0)}) was called`),
  ],
  ['abort', 'v ', () => abort('abort was called')],
  ['__assert_fail', 'v p', (c) => abort(`the assertion '${c.string(0)}' failed`)],
];

const FUNCTIONS = new Map(
  ROWS.flatMap(([names, shape, body]) => names.split(' ').map((name) => [name, { shape, body }])),
);

/** A function of the C library, if the call has the shape that it should. */
export function libraryFunction(name: string, signature: Signature): Builtin | undefined {
  const row = FUNCTIONS.get(name);
  if (!row) return mathFunction(name, signature);
  const { result, operands } = signature;
  const [wantedResult, wanted] = row.shape.split(' ');
  const given = operands.map(({ kind }) => kind[0]).join('');
  const isResultRight = result.kind === 'void' || result.kind[0] === wantedResult;
  if (!given.startsWith(wanted) || !isResultRight || operands.some(hasMembers)) return undefined;
  if (name.startsWith('v') && given !== `${wanted}p`) return undefined;
  return (machine, args, call) => {
    const value = row.body(new Invocation(machine, args, call, name));
    const isNumber = typeof value === 'number' || typeof value === 'bigint';
    return isNumber ? wrap(BigInt(value), scalarWidth(result)) : value;
  };
}

const UNARY_MATH = `sqrt fabs floor ceil trunc round rint nearbyint exp exp2 log log2 log10
  sin cos tan asin acos atan sinh cosh tanh`.split(/\s+/);
const BINARY_MATH = ['pow', 'atan2', 'copysign', 'fmod', 'fmin', 'fmax'];

function mathFunction(fullName: string, signature: Signature): Builtin | undefined {
  const { result, operands } = signature;
  const names = [[], UNARY_MATH, BINARY_MATH][operands.length] ?? [];
  const name = names.find((one) => [one, `${one}f`, `${one}l`].includes(fullName));
  if (!name || result.kind !== 'float' || operands.some((type) => type !== result)) {
    return undefined;
  }
  if (name === 'fmod') return binaryOperation('frem', signature);
  return floatIntrinsic(name.replace(/^f(min|max)/, '$1num'), signature);
}
