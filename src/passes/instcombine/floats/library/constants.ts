/** Functions that only this pass works out for constants, as they read or write memory, or may. */
import { constantStringAt } from '../../../../core/analysis/constant-strings';
import { intTypeOf } from '../../../../core/facts/library';
import { integerOfType, poison } from '../../../../core/ir/constants';
import { createStore, plainAccess } from '../../../../core/ir/create';
import { abiAlignment } from '../../../../core/ir/type-layout';
import { scalarWidth } from '../../../../core/ir/types';
import { decodeFloat, encodeFloat, FLOAT_FORMATS } from '../../../../core/numeric/float';
import {
  compareFloats,
  computeFloat,
  nearestQuotient,
  QUIET_NAN,
} from '../../../../core/numeric/float-arithmetic';
import { allOnes, fitsSigned } from '../../../../core/numeric/integer';
import { floatValueOf, formatOf, isPairOfDoubles } from '../float-builder';
import { maySetErrno, type MathFold } from './math-call';

/** `nan("0x2a")` is the quiet NaN with that payload. */
export const nanWithPayload: MathFold = (call) => {
  const text = constantStringAt(call.operand(0));
  if (text === undefined || !/^(0x[\da-f]+|0[0-7]*|[1-9]\d*|)$/i.test(text)) return undefined;
  const format = isPairOfDoubles(call) ? FLOAT_FORMATS.double : formatOf(call);
  const payload = BigInt(text.replace(/^0(?=\d)/, '0o')) & allOnes(format.fractionBits);
  return {
    because: 'its payload is a constant',
    make: (b) => b.constant(decodeFloat(format, encodeFloat(format, QUIET_NAN) | payload)),
  };
};

export const positiveDifference: MathFold = (call) => {
  if (maySetErrno(call)) return undefined;
  if (call.args.some(({ kind }) => kind === 'poison'))
    return { because: 'an argument is poison', make: () => poison(call.type) };
  const [x, y] = call.args.map(floatValueOf);
  if (!x || !y) return undefined;
  return {
    because: 'its arguments are constants',
    make: (b) => b.constant(compareFloats('ole', x, y) ? 0 : computeFloat('fsub', x, y)),
  };
};

export const remainderAndQuotient: MathFold = (call, cx) => {
  const [x, y] = call.args.map(floatValueOf);
  const result = x && y && nearestQuotient(x, y);
  const type = intTypeOf(cx.fn.module);
  if (!result || !fitsSigned(result.quotient, scalarWidth(type))) return undefined;
  return {
    because: 'its arguments are constants',
    make(b) {
      const align = Number(
        call.details.attributes.parameter(2).get('align')?.numbers?.[0] ??
          abiAlignment(cx.layout, type),
      );
      b.builder.add(
        createStore(integerOfType(type, result.quotient), call.operand(2), plainAccess(align)),
      );
      return b.constant(result.remainder);
    },
  };
};
