/** `memchr` and `memrchr`. A search of a few constant bytes becomes a few comparisons. */
import { constantBytesAt } from '../../../../core/analysis/constant-strings';
import {
  constantInt,
  FALSE,
  integerOfType,
  integerValue,
  nullValue,
  type Constant,
} from '../../../../core/ir/constants';
import type { CallLike } from '../../../../core/ir/instruction';
import { I8, integerType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { bitLength } from '../../../../core/numeric/integer';
import type { DataLayout } from '../../../../core/target/data-layout';
import { why } from '../../../reason';
import {
  characterOf,
  foundAt,
  isNeverZero,
  isOnlyCompared,
  outcome,
  type Fold,
  type Folds,
  type Outcome,
} from './fold';

function byteOf(character: string): Constant {
  return constantInt(I8, character.charCodeAt(0));
}

/** Gives the start if the first byte matches, and otherwise null. `count` may be 0. */
export function matchAtStart(call: CallLike, count: Value | undefined, stem = ''): Outcome {
  const [pointer, sought] = call.args;
  return outcome('only the first byte matters', (b) => {
    const first = b.load(pointer, stem && `${stem}char0`);
    let matches = b.compare('eq', first, b.cast('trunc', sought, I8), `${stem}char0cmp`);
    if (count) matches = b.select(b.compare('ne', count, nullValue(count.type)), matches, FALSE);
    return b.select(matches, pointer, nullValue(call.type), stem && `${stem}sel`);
  });
}

/** The one match that could be the answer is found if the count reaches it. */
function matchIfReached(call: CallLike, index: number, stem: string): Outcome {
  const [pointer, , count] = call.args;
  if (index < 0) return foundAt(call, index, '');
  return outcome(why`the match is at byte ${index}, if the search gets there`, (b) => {
    const isShort = b.compare('ule', count, integerOfType(count.type, index), `${stem}.cmp`);
    const place = b.advance(pointer, index, stem === 'memchr' ? 'memchr.ptr' : 'memrchr.ptr_plus');
    return b.select(isShort, nullValue(call.type), place, stem === 'memchr' ? '' : 'memrchr.sel');
  });
}

/** Where each run of equal bytes starts, as far as the third. */
function runsOf(bytes: string): number[] {
  const starts = [0];
  for (let at = 1; at < bytes.length && starts.length < 3; at++) {
    if (bytes[at] !== bytes[at - 1]) starts.push(at);
  }
  return starts;
}

function matchInRuns(call: CallLike, bytes: string, second: number | undefined): Outcome {
  const [pointer, sought, count] = call.args;
  return outcome('a match can only be where a run of equal bytes starts', (b) => {
    const byte = b.cast('trunc', sought, I8);
    let later: Value = nullValue(call.type);
    if (second !== undefined) {
      const matches = b.compare('eq', byte, byteOf(bytes[second]));
      const isFound = b.binary(
        'and',
        matches,
        b.compare('ugt', count, integerOfType(count.type, second)),
      );
      later = b.select(isFound, b.advance(pointer, second), later, 'memchr.sel1');
    }
    const matches = b.compare('eq', byteOf(bytes[0]), byte);
    const isFound = b.binary('and', b.compare('ne', count, nullValue(count.type)), matches);
    return b.select(isFound, pointer, later, 'memchr.sel2');
  });
}

const MAX_RANGES_TESTED = 2;

/** Whether a byte is in a set is one bit of a constant, or else a test of a range or two. */
function testMembership(
  call: CallLike,
  bytes: string,
  { nativeWidths }: DataLayout,
): Outcome | undefined {
  const sought = call.operand(1);
  const codes = [...new Set(Array.from(bytes, (byte) => byte.charCodeAt(0)))].sort((a, b) => a - b);
  const greatest = codes[codes.length - 1];
  const because = 'it is only asked whether the byte is among them';
  if (!nativeWidths.some((width) => width > greatest)) {
    const ranges = codes.filter((code, at) => code !== codes[at - 1] + 1).length;
    if (ranges > MAX_RANGES_TESTED) return undefined;
    return outcome(because, (b) => {
      const byte = b.cast('trunc', sought, I8);
      const tests = codes.map((code) => b.compare('eq', byte, constantInt(I8, code)));
      return b.cast(
        'inttoptr',
        tests.reduce((any, test) => b.binary('or', any, test)),
        call.type,
      );
    });
  }
  const type = integerType(2 ** bitLength(BigInt(Math.max(greatest, 7))));
  const set = constantInt(
    type,
    codes.reduce((bits, code) => bits | (1n << BigInt(code)), 0n),
  );
  return outcome(because, (b) => {
    const byte = b.binary('and', b.resize('zext', sought, type), constantInt(type, 0xff));
    const isInRange = b.compare('ult', byte, constantInt(type, type.width), 'memchr.bounds');
    const bit = b.binary('and', b.binary('shl', constantInt(type, 1), byte), set);
    const isSet = b.compare('ne', bit, nullValue(type), 'memchr.bits');
    return b.cast('inttoptr', b.select(isInRange, isSet, FALSE, 'memchr'), call.type);
  });
}

const memchr: Fold = (call, cx) => {
  const [pointer, sought, count] = call.args;
  const asksAboutStart = isOnlyCompared(call, pointer);
  if (asksAboutStart && isNeverZero(count, call)) return matchAtStart(call, count);
  const limit = integerValue(count);
  if (limit === 0n) return foundAt(call, -1, '');
  if (limit === 1n) return matchAtStart(call, undefined, 'memchr.');
  const all = constantBytesAt(pointer);
  if (all === undefined) return undefined;
  if (sought.kind === 'int')
    return matchIfReached(call, all.indexOf(characterOf(sought)), 'memchr');
  if (all === '') return foundAt(call, -1, '');
  const bytes = all.slice(0, Number(limit ?? Infinity));
  const runs = runsOf(bytes);
  if (runs.length <= 2) return matchInRuns(call, bytes, runs.at(1));
  if (limit === undefined) return asksAboutStart ? matchAtStart(call, count) : undefined;
  return cx.fn.prefersSmallCode || !isOnlyCompared(call)
    ? undefined
    : testMembership(call, bytes, cx.layout);
};

const memrchr: Fold = (call) => {
  const [pointer, sought, count] = call.args;
  const limit = integerValue(count);
  if (limit === 1n) return matchAtStart(call, undefined, 'memrchr.');
  const all = constantBytesAt(pointer);
  if (limit === 0n || all === '') return foundAt(call, -1, '');
  // A search past the end is left for a sanitizer to report.
  if (all === undefined || (limit ?? 0n) > all.length) return undefined;
  const bytes = all.slice(0, Number(limit ?? Infinity));
  if (sought.kind === 'int') {
    const index = bytes.lastIndexOf(characterOf(sought));
    if (limit !== undefined) return foundAt(call, index, '');
    if (index === bytes.indexOf(characterOf(sought))) return matchIfReached(call, index, 'memrchr');
  }
  if (runsOf(bytes).length > 1) return undefined;
  return outcome('all bytes are alike, so only the last can be the match', (b) => {
    const hasAny = b.compare('ne', count, nullValue(count.type));
    const isFound = b.select(
      hasAny,
      b.compare('eq', byteOf(bytes[0]), b.cast('trunc', sought, I8)),
      FALSE,
    );
    const last = b.advance(
      pointer,
      b.binary('sub', count, integerOfType(count.type, 1)),
      'memrchr.ptr_plus',
    );
    return b.select(isFound, last, nullValue(call.type), 'memrchr.sel');
  });
};

export const MEMORY_SEARCH_FOLDS: Folds = { memchr, memrchr };
