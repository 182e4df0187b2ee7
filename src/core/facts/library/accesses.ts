/**
 * How far a library function reaches through a pointer argument. Whether it reads or writes there
 * is told by its attributes.
 */
import { integerValue } from '../../ir/constants';
import type { CallLike } from '../../ir/instruction';
import { calledLibraryFunction, type LibraryName } from '.';

/** The bytes from the pointer onward. */
export interface Reach {
  /** `undefined` if there is no telling how many. */
  readonly bytes: bigint | undefined;
  /** Whether it may stop short, as a search does. */
  readonly isUpperBound: boolean;
}

/** `length` is the position of the argument that counts the bytes. */
type Rule = { readonly length: number; readonly isUpperBound: boolean } | bigint | 'onward';

const all = (length: number): Rule => ({ length, isUpperBound: false });
const upTo = (length: number): Rule => ({ length, isUpperBound: true });

/** A rule for each of the leading arguments. A `_chk` form may abort before it starts. */
const RULES: Partial<Record<LibraryName, readonly Rule[]>> = {
  memcmp: [all(2), all(2)],
  bcmp: [all(2), all(2)],
  memchr: [upTo(2)],
  memccpy: [upTo(3), upTo(3)],
  __memcpy_chk: [upTo(2), upTo(2)],
  __memset_chk: [upTo(2)],
  memset_pattern4: [all(2), 4n],
  memset_pattern8: [all(2), 8n],
  memset_pattern16: [all(2), 16n],
  strcpy: ['onward', 'onward'],
  strcat: ['onward', 'onward'],
  strncat: ['onward', 'onward'],
  strncpy: [all(2), upTo(2)],
};

/** `undefined` if the call may reach any part of the object, before the pointer too. */
export function reachThrough(call: CallLike, index: number): Reach | undefined {
  const name = calledLibraryFunction(call);
  const rule = name && RULES[name]?.[index];
  if (rule === undefined) return undefined;
  if (rule === 'onward') return { bytes: undefined, isUpperBound: true };
  if (typeof rule === 'bigint') return { bytes: rule, isUpperBound: false };
  return { bytes: integerValue(call.operand(rule.length)), isUpperBound: rule.isUpperBound };
}
