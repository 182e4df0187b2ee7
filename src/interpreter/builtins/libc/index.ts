/** The C library, as glibc has it in the "C" locale. There is a file for each header, or part of one. */
import type { IRFunction } from '../../../core/ir/function';
import { scalarWidth, type Type } from '../../../core/ir/types';
import { encodeFloat } from '../../../core/numeric/float';
import { wrap } from '../../../core/numeric/integer';
import { formatOf } from '../../operations/floats';
import type { Signature } from '../../operations/lanes';
import { hasMembers } from '../../values';
import type { Builtin } from '../builtin';
import { LibraryCall, type Result, type Row } from './call';
import { CHARACTER_TABLES, CHARACTERS } from './ctype';
import { ERRORS } from './errno';
import { ENDINGS, EXIT_HANDLERS } from './exit';
import { INPUT } from './input';
import { MORE_MATH, mathFunction } from './math';
import { MORE_NUMBERS, INTEGERS } from './numbers';
import { OUTPUT } from './output';
import { RANDOM_NUMBERS } from './random';
import { CPP_RUNTIME, ENVIRONMENT, HEAP } from './runtime';
import { SORTING } from './sorting';
import { STRINGS, TOKENS } from './string';
import { TIME } from './time';

function byName(...tables: (readonly Row[])[]): Map<string, Row> {
  return new Map(tables.flat().flatMap((row) => row[0].split(/\s+/).map((name) => [name, row])));
}

const ANYWHERE = byName(OUTPUT, HEAP, STRINGS, CHARACTERS, INTEGERS, ENDINGS);

/**
 * A check of one function leaves these to the outside world, which gives them many behaviours and
 * records each call. That tests more than an empty input, or one sequence from `rand`, would.
 */
const IN_PROGRAMS = byName(
  INPUT,
  TOKENS,
  CHARACTER_TABLES,
  MORE_NUMBERS,
  MORE_MATH,
  SORTING,
  RANDOM_NUMBERS,
  ERRORS,
  EXIT_HANDLERS,
  TIME,
  ENVIRONMENT,
  CPP_RUNTIME,
);

/** The standard name of what a header has renamed: `__isoc23_sscanf`, `\01_fputs`, `putc_unlocked`. */
function standardName(symbol: string): string {
  const name = symbol.startsWith('\x01') ? symbol.slice(1).replace(/^_/, '') : symbol;
  return name.replace(/^__isoc(99|23)_|^_IO_(?=(get|put)c$)|_unlocked$/, '');
}

/** The function of the C library that `callee` is, if the call has the shape that it should. */
export function libraryFunction(callee: IRFunction, signature: Signature): Builtin | undefined {
  const name = standardName(callee.name);
  const row = ANYWHERE.get(name) ?? IN_PROGRAMS.get(name);
  if (!row) return fortifiedFunction(callee, signature) ?? mathFunction(callee, signature);
  const builtin = builtinOfRow(name, row, signature);
  return ANYWHERE.has(name) ? builtin : onlyInPrograms(callee, builtin);
}

function onlyInPrograms(callee: IRFunction, builtin: Builtin | undefined): Builtin | undefined {
  if (!builtin) return undefined;
  return (machine, args, call) =>
    machine.process ? builtin(machine, args, call) : machine.outside.call(call, callee, args);
}

function builtinOfRow(name: string, row: Row, signature: Signature): Builtin | undefined {
  const [, shape, body] = row;
  const { result, operands } = signature;
  const [wantedResult, wanted] = shape.split(' ');
  const given = operands.map(({ kind }) => kind[0]).join('');
  const isResultRight =
    result.kind === 'void' ||
    wantedResult === '*' ||
    (result.kind[0] === wantedResult && !hasMembers(result));
  if (!given.startsWith(wanted) || !isResultRight || operands.some(hasMembers)) return undefined;
  if (name.startsWith('v') && given !== `${wanted}p`) return undefined;
  return (machine, args, call) => {
    return asValue(body(new LibraryCall(machine, call, name, signature, args)), result);
  };
}

function asValue(value: Result, type: Type): ReturnType<Builtin> {
  if (typeof value === 'number' || typeof value === 'bigint') {
    return wrap(BigInt(value), scalarWidth(type));
  }
  if (!value || !('category' in value)) return value;
  return type.kind === 'void' ? undefined : encodeFloat(formatOf(type), value);
}

/** Which arguments `_FORTIFY_SOURCE` adds, as their position and number. Usually it is the last. */
const ADDED_ARGUMENTS: readonly [names: RegExp, position: number, count: number][] = [
  [/^v?printf$/, 0, 1],
  [/^(v?fprintf|fgets|fread)$/, 1, 1],
  [/^v?sprintf$/, 1, 2],
  [/^v?snprintf$/, 2, 2],
  [/^(mem|st[rp])/, -1, 1],
];

/** `__strcpy_chk` and its kin. Every access is checked anyway, so they are the plain functions. */
function fortifiedFunction(callee: IRFunction, signature: Signature): Builtin | undefined {
  const [, name = ''] = /^__(\w+)_chk$/.exec(callee.name) ?? [];
  const row = ANYWHERE.get(name) ?? IN_PROGRAMS.get(name);
  const added = ADDED_ARGUMENTS.find(([names]) => names.test(name));
  if (!row || !added) return undefined;
  const [, position, count] = added;
  const operands = signature.operands.toSpliced(position, count);
  const plain = builtinOfRow(name, row, { ...signature, operands });
  return onlyInPrograms(
    callee,
    plain && ((machine, args, call) => plain(machine, args.toSpliced(position, count), call)),
  );
}
