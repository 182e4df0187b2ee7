/** `strlen`, `strnlen` and `wcslen`. */
import { constantArrayAt, knownStringLength } from '../../../../core/analysis/constant-strings';
import { knownBits } from '../../../../core/analysis/values/known-bits';
import { strideOf } from '../../../../core/ir/address';
import { integerValue, isNullValue, nullValue } from '../../../../core/ir/constants';
import { is, type CallLike } from '../../../../core/ir/instruction';
import { moduleFlag } from '../../../../core/ir/module-flags';
import { integerType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { declareIntrinsic } from '../../../../core/syntax/intrinsic-declarations';
import { why } from '../../../reason';
import type { Combiner } from '../../combiner';
import { stepsOf } from '../../memory/address-form';
import { isNeverZero, isOnlyCompared, outcome, type Folds, type Outcome } from './fold';

/** `strlen(s + i)` is `strlen(s) - i`, if `i` cannot be past the terminator. */
function lengthFromIndex(pointer: Value, width: number, cx: Combiner): Outcome | undefined {
  if (!is(pointer, 'getelementptr')) return undefined;
  const steps = stepsOf(pointer).filter(({ index }) => !isNullValue(index));
  const array = constantArrayAt(pointer.pointer, width);
  const length = knownStringLength(pointer.pointer, width);
  if (steps.length !== 1 || !array || length === undefined || length >= array.length)
    return undefined;
  const [step] = steps;
  if (step.struct || strideOf(cx.layout, step) * 8n !== BigInt(width)) return undefined;
  const fillsObject = pointer.pointer.kind === 'variable' && length === BigInt(array.length - 1);
  if (!fillsObject && knownBits(step.index, cx.query).possibleOnes > length) return undefined;
  return outcome(why`it starts ${step.index} places into a string of ${length}`, (b) => {
    const total = b.result(length);
    return b.binary('sub', total, b.resize('sext', step.index, total.type));
  });
}

function lengthOfChoice(pointer: Value, width: number): Outcome | undefined {
  if (!is(pointer, 'select')) return undefined;
  const [a, b] = [pointer.trueValue, pointer.falseValue].map((arm) =>
    knownStringLength(arm, width),
  );
  if (a === undefined || b === undefined) return undefined;
  return outcome('the lengths of both strings are known', (builder) =>
    builder.select(pointer.condition, builder.result(a), builder.result(b)),
  );
}

/** `width` is that of a character, in bits. */
function foldLength(call: CallLike, width: number, cx: Combiner): Outcome | undefined {
  const [pointer, limit] = [call.operand(0), call.args.at(1)];
  const character = integerType(width);
  if (isOnlyCompared(call) && (!limit || isNeverZero(limit, call))) {
    return outcome('the first character tells whether a string is empty', (b) =>
      b.resize('zext', b.load(pointer, 'char0', character), call.type),
    );
  }
  const most = limit && integerValue(limit);
  if (most === 0n) return outcome('it may read nothing', (b) => b.result(0));
  if (most === 1n) {
    return outcome('it reads one character', (b) => {
      const first = b.load(pointer, 'strnlen.char0', character);
      return b.cast(
        'zext',
        b.compare('ne', first, nullValue(character), 'strnlen.char0cmp'),
        call.type,
      );
    });
  }
  const length = knownStringLength(pointer, width);
  if (length !== undefined) {
    return outcome(why`the string has ${length} characters`, (b) => {
      if (!limit) return b.result(length);
      return b.call(declareIntrinsic(cx.fn.module, 'llvm.umin', [call.type]), [
        b.result(length),
        limit,
      ]);
    });
  }
  return limit
    ? undefined
    : (lengthFromIndex(pointer, width, cx) ?? lengthOfChoice(pointer, width));
}

export const LENGTH_FOLDS: Folds = {
  strlen: (call, cx) => foldLength(call, 8, cx),
  strnlen: (call, cx) => foldLength(call, 8, cx),
  wcslen(call, cx) {
    const bytes = moduleFlag(cx.fn.module, 'wchar_size')?.integerAt(2);
    return bytes ? foldLength(call, 8 * Number(bytes), cx) : undefined;
  },
};
