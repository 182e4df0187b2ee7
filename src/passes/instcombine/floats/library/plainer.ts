/** Calls that an intrinsic or an instruction can stand for, and that need not look at a sign. */
import {
  mayFlushSubnormals,
  possibleClasses,
} from '../../../../core/analysis/values/float-classes';
import type { MathName } from '../../../../core/facts/library/math';
import { copyInstruction } from '../../../../core/ir/create';
import { setAttachments, setFlags } from '../../../../core/ir/edit';
import { FAST_MATH, Flag } from '../../../../core/ir/flags';
import { is, type CallLike } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { isFloatZero } from '../../../../core/numeric/float-arithmetic';
import { FloatClass } from '../../../../core/numeric/float-class';
import { match } from '../../../../core/pattern/match';
import type { Combiner } from '../../combiner';
import { floatValueOf } from '../float-builder';
import { mathNameOf, type MathBuilder, type MathFold } from './math-call';

const { infinity, zero, subnormal, belowZero } = FloatClass;

/** For a function that never sets `errno`. */
export function toIntrinsic(name?: string, flags = 0): MathFold {
  return (call) => {
    const intrinsic = name ?? mathNameOf(call) ?? '';
    return {
      because: `llvm.${intrinsic} does the same, and more is known of it`,
      make(b) {
        const made = b.tailLike(b.intrinsic(intrinsic, call.args));
        if (is(made, 'call')) setFlags(made, made.flags | flags);
        return made;
      },
    };
  };
}

function mayBe(classes: number, value: Value, cx: Combiner): boolean {
  const flushed = classes & zero && mayFlushSubnormals(value.type, cx.query) ? subnormal : 0;
  return (possibleClasses(value, cx.query) & (classes | flushed)) !== 0;
}

export const logarithmWithoutErrors: MathFold = (call, cx) => {
  if (!call.has(Flag.nnan | Flag.ninf) && mayBe(belowZero | zero, call.operand(0), cx))
    return undefined;
  return {
    because: 'its argument is positive, so it does not set errno',
    make(b) {
      const made = b.tailLike(b.intrinsic(mathNameOf(call) ?? '', call.args));
      if (is(made, 'call')) setAttachments(made, call.attachments);
      return made;
    },
  };
};

export const remainderWithoutErrors: MathFold = (call, cx) => {
  const [x, y] = call.args;
  if (!call.has(Flag.nnan) && (mayBe(infinity, x, cx) || mayBe(zero, y, cx))) return undefined;
  const isNeverNan = !mayBe(FloatClass.nan, x, cx) && !mayBe(FloatClass.nan, y, cx);
  return {
    because: 'it does not set errno here, and so is frem',
    make: (b) => b.formula(isNeverNan ? 'x frem[nnan] y' : 'x frem y', { x, y }),
  };
};

/** A complex number comes as two arguments, or as an array. */
export const complexMagnitude: MathFold = (call) => {
  const { args } = call;
  const isZero = (part: Value): boolean => {
    const constant = floatValueOf(part);
    return constant !== undefined && isFloatZero(constant);
  };
  const at = args.length === 2 ? args.findIndex(isZero) : -1;
  if (at >= 0) {
    return {
      because: 'one part is zero',
      make: (b) => b.tailLike(b.intrinsic('fabs', [args[1 - at]])),
    };
  }
  if (!call.has(FAST_MATH)) return undefined;
  return {
    because: 'under fast-math, the squares of its parts may be taken not to overflow',
    make(b) {
      const [x, y] =
        args.length === 2 ? args : [0, 1].map((part) => b.builder.extractValue(args[0], [part]));
      return b.tailLike(b.formula('sqrt((x fmul x) fadd (y fmul y))', { x, y }));
    },
  };
};

function calledOn(x: Value, call: CallLike, b: MathBuilder): Value {
  const name = mathNameOf(call) as MathName;
  return call.intrinsic ? b.intrinsic(name, [x]) : b.tailLike(b.library(name, [x]));
}

export const evenFunction: MathFold = (call) => {
  const signed = call.operand(0);
  const negation = call.intrinsic || signed.hasOneUse ? match(signed, 'fneg(x)') : undefined;
  const x = (negation ?? match(signed, 'fabs(x)') ?? match(signed, 'copysign(x, y)'))?.x;
  if (!x) return undefined;
  return {
    because: 'it is an even function, f(-x) = f(x)',
    make: (b) =>
      call.intrinsic
        ? b.builder.add(copyInstruction(call, [x, call.callee]))
        : calledOn(x, call, b),
  };
};

export const oddFunction: MathFold = (call) => {
  const signed = call.operand(0);
  const x = signed.hasOneUse ? match(signed, 'fneg(x)')?.x : undefined;
  if (!x) return undefined;
  return {
    because: 'it is an odd function, f(-x) = -f(x)',
    make: (b) => b.formula('fneg(r)', { r: calledOn(x, call, b) }),
  };
};
