/**
 * With `_FORTIFY_SOURCE`, a call is also given the size of its target, and aborts if that is too
 * small. Where the check cannot fail, the plain function will do. A size of -1 means "unknown".
 */
import { knownStringLength } from '../../../../core/analysis/constant-strings';
import { canEmit, type LibraryName } from '../../../../core/facts/library';
import { integerValue, isAllOnes, isNullValue } from '../../../../core/ir/constants';
import type { CallLike } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { callLibraryFunction } from '../../../../core/transform/library-calls';
import { blockOperation, endOfString } from './copies';
import { delegate, outcome, type Fold, type Folds } from './fold';

/** The positions of arguments. */
interface Check {
  readonly room: number;
  /** The number of bytes that it writes, or else the string that it copies. */
  readonly count?: number;
  readonly string?: number;
  /** Unless it is 0, it asks for further checks. */
  readonly flag?: number;
}

function cannotFail({ args }: CallLike, { room, count, string, flag }: Check): boolean {
  if (flag !== undefined && !isNullValue(args[flag])) return false;
  if (isAllOnes(args[room]) || (count !== undefined && args[count] === args[room])) return true;
  const available = integerValue(args[room]);
  if (available === undefined) return false;
  if (string !== undefined) return (knownStringLength(args[string]) ?? available) < available;
  return count !== undefined && (integerValue(args[count]) ?? available + 1n) <= available;
}

function unchecked(name: LibraryName, check: Check): Fold {
  const isPlain = (_: Value, index: number): boolean =>
    index !== check.room && index !== check.flag;
  return (call) =>
    cannotFail(call, check) ? delegate(call, name, () => call.args.filter(isPlain)) : undefined;
}

const OF_COUNT = { room: 3, count: 2 };

function uncheckedBlock(fold: Fold): Fold {
  return (call, cx) => (cannotFail(call, OF_COUNT) ? fold(call, cx) : undefined);
}

function checkedCopy(name: 'strcpy' | 'stpcpy'): Fold {
  return (call, cx) => {
    const [target, source, room] = call.args;
    if (name === 'stpcpy' && target === source) return endOfString(call, target);
    const plain = unchecked(name, { room: 2, string: 1 })(call, cx);
    const length = knownStringLength(source);
    if (plain || length === undefined || !canEmit('__memcpy_chk', cx.fn)) return plain;
    return outcome('the length of its source is known', (b) => {
      const copy = callLibraryFunction(
        b,
        '__memcpy_chk',
        [target, source, b.size(length + 1n), room],
        '',
      );
      return name === 'stpcpy' ? b.advance(target, length) : b.tailLike(copy);
    });
  };
}

export const CHECKED_FOLDS: Folds = {
  __memcpy_chk: uncheckedBlock(blockOperation('llvm.memcpy')),
  __memmove_chk: uncheckedBlock(blockOperation('llvm.memmove')),
  __memset_chk: uncheckedBlock(blockOperation('llvm.memset')),
  __mempcpy_chk: uncheckedBlock((call) =>
    canEmit('mempcpy', call.fn)
      ? outcome('mempcpy does the same here', (b) =>
          b.promisingLike(b.library('mempcpy', call.args.slice(0, 3))),
        )
      : undefined,
  ),
  __memccpy_chk: unchecked('memccpy', { room: 4, count: 3 }),
  __strcpy_chk: checkedCopy('strcpy'),
  __stpcpy_chk: checkedCopy('stpcpy'),
  __strncpy_chk: unchecked('strncpy', OF_COUNT),
  __stpncpy_chk: unchecked('stpncpy', OF_COUNT),
  __strlen_chk: unchecked('strlen', { room: 1, string: 0 }),
  __strcat_chk: unchecked('strcat', { room: 2 }),
  __strncat_chk: unchecked('strncat', { room: 3 }),
  __strlcat_chk: unchecked('strlcat', { room: 3 }),
  __strlcpy_chk: unchecked('strlcpy', { room: 3 }),
  __sprintf_chk: unchecked('sprintf', { room: 2, flag: 1 }),
  __vsprintf_chk: unchecked('vsprintf', { room: 2, flag: 1 }),
  __snprintf_chk: unchecked('snprintf', { room: 3, count: 1, flag: 2 }),
  __vsnprintf_chk: unchecked('vsnprintf', { room: 3, count: 1, flag: 2 }),
};
