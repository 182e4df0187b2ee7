/** Integer operations on the bits of a float that only touch its sign, or tell its class. */
import { possibleClasses } from '../../../core/analysis/values/float-classes';
import { nullValue } from '../../../core/ir/constants';
import {
  haveSameShape,
  integerType,
  scalarType,
  scalarWidth,
  withScalarType,
} from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { FloatClass } from '../../../core/numeric/float-class';
import { allOnes } from '../../../core/numeric/integer';
import { match } from '../../../core/pattern/match';
import type { Vocabulary } from '../../../core/rules/rule';
import { why } from '../../reason';
import { combine, needing } from '../combine';
import type { Merge } from '../logic/conditions/junction';
import { buildClassTest } from './comparisons/class-tests';
import { formatOf, isPairOfDoubles } from './float-builder';
import { floatRules } from './vocabulary';

/** Whether each lane of `bits` is one lane of `float`, with its sign on top. */
function isBitsOf(bits: Value, float: Value): boolean {
  const isLaneByLane =
    scalarType(float.type).kind === 'float' && haveSameShape(bits.type, float.type);
  return isLaneByLane && scalarType(bits.type).kind === 'integer' && !isPairOfDoubles(float);
}

const WORDS: Vocabulary = {
  phrases: {
    'is the bits of': { test: (bits, _, float) => isBitsOf(bits, float), hasObject: true },
    /** A kernel may forbid float instructions that its source does not ask for. */
    'is free to use floats': { test: (_, { at }) => !at?.fn.attributes.fn.has('noimplicitfloat') },
  },
};

export const SIGN_BIT_LOGIC = floatRules(
  `
  b@bitcast(x) & MAX = bitcast(fabs(x))          if b is the bits of x and it is free to use floats
  b@bitcast(x) ^ MIN = bitcast(fneg(x))          if b is the bits of x and it is free to use floats
  b@bitcast(x) | MIN = bitcast(fneg(fabs(x)))    if b is the bits of x and it is free to use floats`,
  WORDS,
);

export const SIGN_BIT_COPIED = floatRules(
  `
  for $op in | ^:
    bitcast((b@bitcast(x) & MIN) $op y) = copysign(bitcast(y to x), x)
      if b is the bits of x and y >=s 0`,
  WORDS,
);

export const SIGN_BIT_CHOICE = floatRules(
  `
  {b@bitcast(x) <s 0} ?[commuted] F : F1 = copysign[](F1, x)
    if b is the bits of x and F1 has a clear sign bit and bitcast(fneg(F1) to b) == bitcast(F to b)
  {b@bitcast(x) <s 0} ?[commuted] F : F1 = copysign[](F, fneg[](x))
    if b is the bits of x and F has a clear sign bit and bitcast(fneg(F) to b) == bitcast(F1 to b)
  (b@bitcast(x) <s 0) ?[commuted] fneg(x) : x = fabs(x)          if b is the bits of x
  (b@bitcast(x) <s 0) ?[commuted] x : {fneg(x)} = fneg(fabs(x))    if b is the bits of x
  {b@bitcast(x) <s 0} ?[commuted] x : fneg(x) = fneg(fabs(x))    if b is the bits of x`,
  WORDS,
);

export const SIGN_BIT_TESTS = floatRules(
  `
  for ($P $Q) in (oeq ==) (une !=):
    f@{bitcast(x)} $P 0.0 = (x & MAX) $Q 0
      if x is the bits of f and f is of a type with subnormals`,
  WORDS,
);

/** `copysign(1.0, x) < 0.0` is how C asks for the sign bit. */
export const SIGN_OF_COPY = needing(
  ['call'],
  combine(['fcmp'], (inst, cx) => {
    const parts = inst.left.hasOneUse ? match(inst, 'copysign(F, x) olt 0.0') : undefined;
    if (!parts || isPairOfDoubles(parts.x)) return false;
    const { x, F } = parts;
    if (possibleClasses(F, cx.query) & ~(FloatClass.normal | FloatClass.infinity)) return false;
    return cx.replace(inst, why`${inst} only tests the sign bit of ${x}`, (builder) => {
      const type = withScalarType(x.type, integerType(scalarWidth(x.type)));
      return builder.compare('slt', builder.cast('bitcast', x, type), nullValue(type));
    });
  }),
);

/** A float is normal if its exponent is neither all zeros nor all ones. */
export const normalExponent: Merge = ({ isAnd, isLogical, left, right }, cx) => {
  const test = `t@(b@bitcast(x) & C) ${isAnd ? '!=' : '=='} D`;
  const first = match(left, test);
  const second = first && match(right, test, { t: first.t });
  if (!first || !second || isLogical || !isBitsOf(first.b, first.x)) return undefined;
  if (!left.hasOneUse || !right.hasOneUse || cx.fn.attributes.fn.has('noimplicitfloat'))
    return undefined;
  const { x, C: mask } = first;
  const { width, fractionBits, name } = formatOf(x);
  if (name === 'x86_fp80' || mask !== (allOnes(width - 1) ^ allOnes(fractionBits)))
    return undefined;
  if (first.D * second.D !== 0n || first.D + second.D !== mask) return undefined;
  const classes = isAnd ? FloatClass.normal : FloatClass.all ^ FloatClass.normal;
  return {
    because: why`${x} is normal just when its exponent is neither the least nor the greatest`,
    make: (builder) => buildClassTest(builder, { subject: x, classes }),
  };
};
