/** Functions that copy or fill memory. Once the length is known, each is an `llvm.memcpy` or its like. */
import {
  constantArrayAt,
  constantBytesAt,
  constantStringAt,
  knownStringLength,
} from '../../../../core/analysis/constant-strings';
import { canEmit } from '../../../../core/facts/library';
import { integerOfType, integerValue, isNullValue, nullValue } from '../../../../core/ir/constants';
import type { CallLike } from '../../../../core/ir/instruction';
import { I8 } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { lesser } from '../../../../core/numeric/range';
import {
  addArgumentAttributes,
  callMemoryCopy,
  callMemset,
} from '../../../../core/transform/memory-calls';
import { characterOf, delegate, outcome, type Fold, type Folds, type Outcome } from './fold';

const KNOWN_LENGTH = 'the length of its source is known';

export function blockOperation(name: 'llvm.memcpy' | 'llvm.memmove' | 'llvm.memset'): Fold {
  return ({ args }) =>
    outcome(`analyses know ${name} better`, (b) => {
      const [target, source, length] = args;
      b.promisingLike(
        name === 'llvm.memset'
          ? callMemset(b, target, b.cast('trunc', source, I8), length, 1)
          : callMemoryCopy(b, name, args),
      );
      return target;
    });
}

function append(call: CallLike, limit: bigint | undefined): Outcome | undefined {
  const [target, source] = call.args;
  const length = knownStringLength(source);
  if (length === 0n || limit === 0n) return outcome('it adds nothing', () => target);
  if (length === undefined || length > (limit ?? length) || !canEmit('strlen', call.fn))
    return undefined;
  return outcome(KNOWN_LENGTH, (b) => {
    b.copy(b.advance(target, b.library('strlen', [target]), 'endptr'), source, length + 1n);
    return target;
  });
}

export function endOfString(call: CallLike, pointer: Value, name = ''): Outcome | undefined {
  if (!canEmit('strlen', call.fn)) return undefined;
  return outcome('it only finds the end of the string', (b) =>
    b.advance(pointer, b.library('strlen', [pointer]), name),
  );
}

function copyString(call: CallLike, givesEnd: boolean): Outcome | undefined {
  const [target, source] = call.args;
  if (givesEnd && !call.hasUses) return delegate(call, 'strcpy', () => call.args);
  if (target === source) {
    return givesEnd
      ? endOfString(call, target)
      : outcome('it copies a string onto itself', () => target);
  }
  const length = knownStringLength(source);
  if (length === undefined) return undefined;
  return outcome(KNOWN_LENGTH, (b) => {
    const result = givesEnd ? b.advance(target, length) : target;
    b.promisingLike(b.copy(target, source, length + 1n));
    return result;
  });
}

/** Up to this many bytes, the zeros that pad the copy are put in a new constant. */
const MAX_PADDED_LENGTH = 128n;

/** `strncpy` writes exactly so many bytes: the string, and then zeros. */
function copyPadded(call: CallLike, givesEnd: boolean): Outcome | undefined {
  const [target, source, size] = call.args;
  const count = integerValue(size);
  if (count === 0n) return outcome('it writes nothing', () => target);
  if (count === 1n) {
    return outcome('it copies one byte', (b) => {
      const byte = b.load(source, 'stxncpy.char0');
      b.store(byte, target);
      if (!givesEnd) return target;
      const isEmpty = b.compare('eq', byte, nullValue(I8), 'stpncpy.char0cmp');
      return b.select(isEmpty, target, b.advance(target, 1, 'stpncpy.end'), 'stpncpy.sel');
    });
  }
  const length = knownStringLength(source);
  if (length === 0n) {
    return outcome('it writes only zeros', (b) => {
      const fill = b.tailLike(callMemset(b, target, nullValue(I8), size, 1));
      addArgumentAttributes(
        fill,
        0,
        ...call.details.attributes.parameter(0).without('returned').all,
      );
      return target;
    });
  }
  if (length === undefined || count === undefined) return undefined;
  const isPadded = count > length + 1n;
  const text = isPadded && count <= MAX_PADDED_LENGTH ? constantStringAt(source) : undefined;
  if (isPadded && text === undefined) return undefined;
  return outcome(KNOWN_LENGTH, (b) => {
    const bytes = text === undefined ? source : b.string(text.padEnd(Number(count), '\0'));
    b.promisingLike(b.copy(target, bytes, count));
    return givesEnd ? b.advance(target, lesser(length, count), 'endptr') : target;
  });
}

/** `strlcpy` copies what fits, always ends it, and gives the length of the source. */
const copyTruncated: Fold = (call) => {
  const [target, source, size] = call.args;
  const room = integerValue(size);
  if (room === undefined) return undefined;
  if (room <= 1n) {
    return delegate(call, 'strlen', (b) => {
      if (room === 1n) b.terminate(target);
      return [source];
    });
  }
  const [text, array] = [constantStringAt(source), constantArrayAt(source)];
  if (text === undefined || !array) return undefined;
  const length = BigInt(text.length);
  return outcome(KNOWN_LENGTH, (b) => {
    const isWhole = length < room && length < array.length;
    const count = isWhole ? length + 1n : lesser(room - 1n, length);
    if (length > 0n) b.promisingLike(b.copy(target, source, count));
    if (length === 0n) b.terminate(target);
    else if (!isWhole) b.terminate(b.advance(target, count));
    return b.result(length);
  });
};

/** `memccpy` stops after a given byte, and gives the place after it, or null. */
const copyUntil: Fold = (call) => {
  const [target, source, stop, size] = call.args;
  const limit = integerValue(size);
  if (!call.hasUses && target === source)
    return outcome('it copies memory onto itself', () => target);
  if (limit === 0n) return outcome('it copies nothing', () => nullValue(call.type));
  const bytes = constantBytesAt(source);
  if (bytes === undefined || limit === undefined || stop.kind !== 'int') return undefined;
  const end = BigInt(bytes.indexOf(characterOf(stop)) + 1);
  if (end === 0n && limit > bytes.length) return undefined;
  const isFound = end > 0n && end <= limit;
  return outcome('it is known where it stops', (b) => {
    const count = integerOfType(size.type, isFound ? end : limit);
    b.tailLike(b.copy(target, source, count));
    return isFound ? b.advance(target, count) : nullValue(call.type);
  });
};

export const COPY_FOLDS: Folds = {
  memcpy: blockOperation('llvm.memcpy'),
  memmove: blockOperation('llvm.memmove'),
  memset: blockOperation('llvm.memset'),
  mempcpy: ({ args: [target, source, length] }) =>
    outcome('it is a memcpy that gives the end', (b) => {
      b.promisingLike(b.copy(target, source, length));
      return b.advance(target, length);
    }),
  bcopy: ({ args: [source, target, length] }) =>
    outcome(
      'it is a memmove',
      (b) => void b.tailLike(callMemoryCopy(b, 'llvm.memmove', [target, source, length])),
    ),
  memccpy: copyUntil,
  strcpy: (call) => copyString(call, false),
  stpcpy: (call) => copyString(call, true),
  strncpy: (call) => copyPadded(call, false),
  stpncpy: (call) => copyPadded(call, true),
  strlcpy: copyTruncated,
  strcat: (call) => append(call, undefined),
  strncat(call) {
    const limit = integerValue(call.operand(2));
    return limit === undefined ? undefined : append(call, limit);
  },
  strndup(call) {
    const [length, limit] = [knownStringLength(call.operand(0)), integerValue(call.operand(1))];
    const isWhole = length !== undefined && limit !== undefined && length <= limit;
    return isWhole ? delegate(call, 'strdup', () => [call.operand(0)]) : undefined;
  },
  realloc: (call) =>
    isNullValue(call.operand(0)) ? delegate(call, 'malloc', () => [call.operand(1)]) : undefined,
};
