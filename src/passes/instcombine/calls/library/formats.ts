/** `sprintf` and `snprintf`, where the format is plain text, `%c` or `%s`. */
import { constantStringAt, knownStringLength } from '../../../../core/analysis/constant-strings';
import { canEmit } from '../../../../core/facts/library';
import type { CallLike } from '../../../../core/ir/instruction';
import { I64, I8, scalarWidth } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { signedMax } from '../../../../core/numeric/integer';
import { delegate, outcome, type Fold, type Folds, type Outcome } from './fold';
import { orSmallerVersion } from './output';

const KNOWN_TEXT = 'the length of what it writes is known';

function formatCharacter(target: Value, character: Value): Outcome | undefined {
  if (character.type.kind !== 'integer') return undefined;
  return outcome('it writes one character', (b) => {
    b.store(b.resize('zext', character, I8, 'char'), target);
    b.terminate(b.advance(target, 1, 'nul'));
    return b.result(1);
  });
}

function copyWhole(target: Value, source: Value, length: bigint | number): Outcome {
  return outcome(KNOWN_TEXT, (b) => {
    b.copy(target, source, BigInt(length) + 1n);
    return b.result(length);
  });
}

function formatString(call: CallLike, target: Value, source: Value): Outcome | undefined {
  if (!call.hasUses) return delegate(call, 'strcpy', () => [target, source]);
  const length = knownStringLength(source);
  if (length !== undefined) return copyWhole(target, source, length);
  const because = 'it copies a string and gives its length';
  if (canEmit('stpcpy', call.fn)) {
    return outcome(because, (b) => {
      const ends = [b.library('stpcpy', [target, source]), target];
      const [end, start] = ends.map((pointer) => b.cast('ptrtoint', pointer, I64));
      return b.resize('zext', b.binary('sub', end, start), call.type);
    });
  }
  if (call.fn.prefersSmallCode || !canEmit('strlen', call.fn)) return undefined;
  return outcome(because, (b) => {
    const measured = b.library('strlen', [source]);
    b.copy(target, source, b.binary('add', measured, b.size(1), 'leninc'));
    return b.resize('zext', measured, call.type);
  });
}

const sprintf: Fold = (call) => {
  const [target, pointer] = call.args;
  const [format, argument] = [constantStringAt(pointer), call.args.at(2)];
  if (format === undefined) return undefined;
  if (!argument)
    return format.includes('%') ? undefined : copyWhole(target, pointer, format.length);
  if (format === '%c') return formatCharacter(target, argument);
  return format === '%s' && argument.type.kind === 'pointer'
    ? formatString(call, target, argument)
    : undefined;
};

/** Writes what fits of a text, ends that, and gives the length of the whole. */
function copyWhatFits(target: Value, source: Value, length: number, room: number): Outcome {
  return outcome(KNOWN_TEXT, (b) => {
    const count = room > length ? length + 1 : room - 1;
    if (count > 0) b.tailLike(b.copy(target, source, count));
    if (room > 0 && room <= length) b.terminate(b.advance(target, count, 'endptr'));
    return b.result(length);
  });
}

const snprintf: Fold = (call) => {
  const [target, size, pointer] = call.args;
  const [format, argument] = [constantStringAt(pointer), call.args.at(3)];
  // A size or a result that does not fit an `int` is an error.
  const most = signedMax(scalarWidth(call.type));
  if (format === undefined || size.kind !== 'int' || size.value > most || call.argumentCount > 4) {
    return undefined;
  }
  const room = Number(size.value);
  if (argument && format === '%c') {
    return room <= 1 ? copyWhatFits(target, pointer, 1, room) : formatCharacter(target, argument);
  }
  if (argument ? format !== '%s' : format.includes('%')) return undefined;
  const text = argument ? constantStringAt(argument) : format;
  if (text === undefined || text.length > most) return undefined;
  return copyWhatFits(target, argument ?? pointer, text.length, room);
};

export const FORMAT_FOLDS: Folds = {
  sprintf: orSmallerVersion(sprintf, 'siprintf', '__small_sprintf'),
  snprintf,
};
