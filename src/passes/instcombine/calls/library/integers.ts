/** Small functions of integers and characters, and reading a number from a constant string. */
import { constantStringAt } from '../../../../core/analysis/constant-strings';
import type { LibraryName } from '../../../../core/facts/library';
import { integerOfType, isNullValue, nullValue, TRUE } from '../../../../core/ir/constants';
import { scalarWidth } from '../../../../core/ir/types';
import { allOnes, signedMax } from '../../../../core/numeric/integer';
import { buildFormula } from '../../../../core/rules/formula';
import { declareIntrinsic } from '../../../../core/syntax/intrinsic-declarations';
import { why } from '../../../reason';
import { isNeverZero, outcome, type Fold, type Folds } from './fold';

function formula(text: string): Fold {
  return (call) =>
    outcome(`it is ${text}`, (b) => {
      const value = buildFormula(b, text, { x: call.operand(0) });
      return b.resize('zext', value, call.type);
    });
}

const firstSet: Fold = (call) =>
  outcome('it is one more than the number of trailing zeros', (b) => {
    const x = call.operand(0);
    const zeros = b.call(
      declareIntrinsic(call.fn.module, 'llvm.cttz', [x.type]),
      [x, TRUE],
      'cttz',
    );
    const position = b.resize('zext', b.binary('add', zeros, integerOfType(x.type, 1)), call.type);
    return b.select(b.compare('ne', x, nullValue(x.type)), position, b.result(0));
  });

const NUMBER = /^[ \t-\r]*([-+]?)(0x)?([\da-z]+)$/i;

/** Nothing if the text is more than a number, or the number does not fit: that would set `errno`. */
function parseInteger(
  text: string,
  base: bigint,
  width: number,
  isSigned: boolean,
): bigint | undefined {
  const [, sign, prefix, digits] = NUMBER.exec(text) ?? [];
  if (!digits || base < 0n || base === 1n || base > 36n) return undefined;
  if (prefix ? base !== 0n && base !== 16n : /^0x/i.test(digits)) return undefined;
  const radix = base || (prefix ? 16n : digits.startsWith('0') ? 8n : 10n);
  const most = isSigned ? signedMax(width) + BigInt(sign === '-') : allOnes(width);
  let magnitude = 0n;
  for (const character of digits) {
    const digit = BigInt(parseInt(character, 36));
    magnitude = magnitude * radix + digit;
    if (digit >= radix || magnitude > most) return undefined;
  }
  return sign === '-' ? -magnitude : magnitude;
}

function readInteger(isSigned: boolean): Fold {
  return (call) => {
    const [pointer, end, base] = [call.operand(0), call.args.at(1), call.args.at(2)];
    const text = constantStringAt(pointer);
    const wantsEnd = end !== undefined && !isNullValue(end);
    if (text === undefined || (base && base.kind !== 'int')) return undefined;
    if (wantsEnd && !isNeverZero(end, call)) return undefined;
    const value = parseInteger(text, base?.signed ?? 10n, scalarWidth(call.type), isSigned);
    if (value === undefined) return undefined;
    return outcome(why`the string is the number ${value}`, (b) => {
      if (wantsEnd) b.store(b.advance(pointer, text.length, 'endptr'), end);
      return b.result(value);
    });
  };
}

function forEach(names: readonly LibraryName[], fold: Fold): Folds {
  return Object.fromEntries(names.map((name) => [name, fold]));
}

export const INTEGER_FOLDS: Folds = {
  ...forEach(['abs', 'labs', 'llabs'], formula('abs(x, true)')),
  ...forEach(['ffs', 'ffsl', 'ffsll'], firstSet),
  ...forEach(['fls', 'flsl', 'flsll'], formula('width(x) - ctlz(x, false)')),
  isdigit: formula('(x - 48) <u 10'),
  isascii: formula('x <u 128'),
  toascii: formula('x & 127'),
  ...forEach(['atoi', 'atol', 'atoll', 'strtol', 'strtoll'], readInteger(true)),
  ...forEach(['strtoul', 'strtoull'], readInteger(false)),
};
