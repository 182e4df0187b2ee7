/** `strchr`, `strstr`, `strspn` and their kin. */
import { constantStringAt, knownStringLength } from '../../../../core/analysis/constant-strings';
import { canEmit } from '../../../../core/facts/library';
import { isNullValue, nullValue, TRUE } from '../../../../core/ir/constants';
import { erase } from '../../../../core/ir/edit';
import { is, type CallLike } from '../../../../core/ir/instruction';
import type { Combiner } from '../../combiner';
import { endOfString } from './copies';
import {
  characterOf,
  delegate,
  foundAt,
  isOnlyCompared,
  outcome,
  type Fold,
  type Folds,
  type Outcome,
} from './fold';
import { matchAtStart } from './memory-searches';

function findCharacter(call: CallLike, character: string): Outcome | undefined {
  return delegate(call, 'strchr', (b) => [call.operand(0), b.int(character.charCodeAt(0))]);
}

const strchr: Fold = (call) => {
  const [pointer, sought] = call.args;
  if (isOnlyCompared(call, pointer)) return matchAtStart(call, undefined);
  if (sought.kind !== 'int') {
    const length = knownStringLength(pointer);
    return length === undefined
      ? undefined
      : delegate(call, 'memchr', (b) => [pointer, sought, b.size(length + 1n)]);
  }
  const character = characterOf(sought);
  if (character === '\0' && isOnlyCompared(call)) {
    return outcome('every string has a terminator', (b) => b.cast('inttoptr', TRUE, call.type));
  }
  const text = constantStringAt(pointer);
  if (text !== undefined) return foundAt(call, `${text}\0`.indexOf(character), 'strchr');
  return character === '\0' ? endOfString(call, pointer, 'strchr') : undefined;
};

const strrchr: Fold = (call) => {
  const [pointer, sought] = call.args;
  const text = constantStringAt(pointer);
  if (text === undefined) return isNullValue(sought) ? findCharacter(call, '\0') : undefined;
  return delegate(call, 'memrchr', (b) => [pointer, sought, b.size(text.length + 1)]);
};

/** `strstr(a, b) == a` asks only whether `a` starts with `b`. */
function testPrefix(call: CallLike, cx: Combiner): Outcome | undefined {
  const [whole, part] = call.args;
  if (!canEmit('strlen', cx.fn) || !canEmit('strncmp', cx.fn)) return undefined;
  return outcome('it is only asked whether the match is at the start', (b) => {
    const order = b.library('strncmp', [whole, part, b.library('strlen', [part])]);
    for (const test of call.users) {
      if (!is(test, 'icmp')) continue;
      cx.replaceUses(test, b.compare(test.details.predicate, order, nullValue(order.type), 'cmp'));
      erase(test);
    }
  });
}

const strstr: Fold = (call, cx) => {
  const [whole, part] = call.args;
  const atStart = outcome('the match is at the start', () => whole);
  if (whole === part) return atStart;
  if (isOnlyCompared(call, whole)) return testPrefix(call, cx);
  const [text, sought] = call.args.map(constantStringAt);
  if (sought === undefined) return undefined;
  if (sought === '') return atStart;
  if (text !== undefined) return foundAt(call, text.indexOf(sought), 'strstr');
  if (sought.length > 1 || !canEmit('strchr', cx.fn)) return undefined;
  return outcome('it looks for one character', (b) =>
    b.library('strchr', [whole, b.int(sought.charCodeAt(0))]),
  );
};

/** How many characters at the start are in the set, or with `inSet` false, are not. */
function spanOf(text: string, set: string, inSet: boolean): number {
  let length = 0;
  while (length < text.length && set.includes(text[length]) === inSet) length++;
  return length;
}

function span(inSet: boolean): Fold {
  return (call) => {
    const [text, set] = call.args.map(constantStringAt);
    if (text === '' || (set === '' && inSet))
      return outcome('no character can count', (b) => b.result(0));
    if (set === undefined) return undefined;
    if (text !== undefined)
      return outcome('both strings are constants', (b) => b.result(spanOf(text, set, inSet)));
    return set === '' ? delegate(call, 'strlen', () => [call.operand(0)]) : undefined;
  };
}

const strpbrk: Fold = (call) => {
  const [text, set] = call.args.map(constantStringAt);
  if (text === '' || set === '') return foundAt(call, -1, '');
  if (set === undefined) return undefined;
  if (text === undefined) return set.length === 1 ? findCharacter(call, set) : undefined;
  const index = spanOf(text, set, false);
  return foundAt(call, index < text.length ? index : -1, 'strpbrk');
};

export const STRING_SEARCH_FOLDS: Folds = {
  strchr,
  strrchr,
  strstr,
  strpbrk,
  strspn: span(true),
  strcspn: span(false),
};
