/** The bits of a float or of a vector, read as an integer: the test is moved to before the `bitcast`. */
import type { Builder } from '../../../core/ir/builder';
import {
  constantInt,
  integerOfType,
  integerValue,
  isAllOnes,
  isUndefOrPoison,
  nullValue,
} from '../../../core/ir/constants';
import { createExtractElement } from '../../../core/ir/create';
import { is, type CastInstruction } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import {
  haveSameShape,
  I32,
  I64,
  integerType,
  scalarType,
  scalarWidth,
  withScalarType,
} from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { FloatClass } from '../../../core/numeric/float-class';
import { allOnes, signedMin } from '../../../core/numeric/integer';
import { uniformInteger } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { freeInverse } from '../shared/inversion';
import { isSignTest, type IntegerCompare } from './questions';

/** A conversion to a float keeps zero and the sign. */
const CONVERSIONS = rules(
  `
  for $P in == !=:
    t@bitcast(f@uitofp(x)) $P 0 = x $P 0   if t has the lanes of f
  for ($P $C) in (== 0) (!= 0) (<s 0) (>s 0) (>s -1):
    t@bitcast(f@sitofp(x)) $P $C = x $P $C   if t has the lanes of f
  t@bitcast(f@sitofp(x)) <s 1 = x <=s 0      if t has the lanes of f`,
  {
    phrases: {
      'has the lanes of': {
        test: (value, _, other) => haveSameShape(value.type, other.type),
        hasObject: true,
      },
    },
  },
);

function ofResizedFloat(inst: IntegerCompare, cast: CastInstruction, cx: Combiner): boolean {
  const resized = cast.value;
  if ((!is(resized, 'fpext') && !is(resized, 'fptrunc')) || !isSignTest(inst)) return false;
  const x = resized.value;
  if (!haveSameShape(cast.type, x.type) || [x, resized].some(isPairOfDoubles)) return false;
  const type = withScalarType(x.type, integerType(scalarWidth(x.type)));
  const { predicate } = inst.details;
  return cx.replace(
    inst,
    why`${resized} has the sign of ${x}, which is all that ${inst} tests`,
    (b) =>
      b.compare(
        predicate,
        b.cast('bitcast', x, type),
        integerOfType(type, predicate === 'slt' ? 0 : -1),
      ),
  );
}

function isPairOfDoubles({ type }: Value): boolean {
  const scalar = scalarType(type);
  return scalar.kind === 'float' && scalar.format.name === 'ppc_fp128';
}

/** The classes of the floats whose bits under `mask` are `bits`, if those are whole classes. */
function classesWith(x: Value, mask: bigint | undefined, bits: bigint): number | undefined {
  const scalar = scalarType(x.type);
  if (scalar.kind !== 'float' || /x86|ppc/.test(scalar.format.name)) return undefined;
  const { width, fractionBits } = scalar.format;
  const [sign, exponent] = [signedMin(width), allOnes(width - 1) ^ allOnes(fractionBits)];
  if (mask === undefined) {
    return new Map([
      [0n, FloatClass.positiveZero],
      [sign, FloatClass.negativeZero],
      [exponent, FloatClass.positiveInfinity],
      [sign | exponent, FloatClass.negativeInfinity],
    ]).get(bits);
  }
  if (mask !== exponent) return undefined;
  if (bits === 0n) return FloatClass.zero | FloatClass.subnormal;
  return bits === exponent ? FloatClass.nan | FloatClass.infinity : undefined;
}

export const FLOAT_CLASS_TESTS = needing(
  ['bitcast', 'and'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    const masked = is(left, 'and') ? integerValue(left.right) : undefined;
    const cast = is(left, 'and') && masked !== undefined ? left.left : left;
    if (!is(cast, 'bitcast') || !cast.hasOneUse || !left.hasOneUse) return false;
    const [x, bits] = [cast.value, integerValue(right)];
    if (!isEqualityPredicate(details.predicate) || bits === undefined) return false;
    const classes = haveSameShape(x.type, cast.type) && classesWith(x, masked, bits);
    if (!classes || cx.fn.attributes.fn.has('noimplicitfloat')) return false;
    const C = constantInt(I32, details.predicate === 'eq' ? classes : FloatClass.all ^ classes);
    return cx.replace(inst, why`The bits that ${inst} tests tell the class of ${x}`, (builder) =>
      buildFormula(builder, 'is.fpclass(x, C)', { x, C }),
    );
  }),
);

function ofAllLanes(inst: IntegerCompare, cast: CastInstruction, cx: Combiner): boolean {
  const { right, details } = inst;
  const { predicate } = details;
  const lanes = cast.value;
  if (!isEqualityPredicate(predicate) || scalarType(lanes.type).kind !== 'integer') return false;
  const whole = (builder: Builder, vector: Value): Value => {
    const count = scalarWidth(cast.type) / scalarWidth(lanes.type);
    return builder.cast('bitcast', vector, integerType(count * scalarWidth(vector.type)));
  };
  const isZero = (builder: Builder, vector: Value): Value => {
    const number = whole(builder, vector);
    return builder.compare(predicate, number, nullValue(number.type));
  };
  const inverse = isAllOnes(right) && freeInverse(lanes);
  if (inverse) {
    const reason = why`Every bit of ${lanes} is set when none of its inverse is, which is free to make`;
    return cx.replace(inst, reason, (builder) => isZero(builder, inverse.make(builder)));
  }
  if (uniformInteger(right) !== 0n) return false;
  if (is(lanes, 'zext') || is(lanes, 'sext')) {
    const reason = why`${lanes} is all zeros just when ${lanes.value} is`;
    return cx.replace(inst, reason, (builder) => isZero(builder, lanes.value));
  }
  if (!is(lanes, 'icmp') || lanes.details.predicate !== 'ne' || !lanes.hasOneUse) return false;
  const width = scalarWidth(cast.type) * scalarWidth(lanes.left.type);
  if (!cx.query.layout.nativeWidths.includes(width)) return false;
  const reason = why`No lane of ${lanes.left} and ${lanes.right} differs just when all their bits are equal`;
  return cx.replace(inst, reason, (builder) =>
    builder.compare(predicate, whole(builder, lanes.left), whole(builder, lanes.right)),
  );
}

/** Two numbers that each repeat one digit compare as those digits do. */
function ofRepeatedLane(inst: IntegerCompare, cast: CastInstruction, cx: Combiner): boolean {
  const splat = cast.value;
  const bound = integerValue(inst.right);
  if (!is(splat, 'shufflevector') || bound === undefined) return false;
  const [vector, second] = splat.operands;
  const [lane, ...others] = splat.details.positions;
  const width = scalarWidth(splat.type);
  if (scalarType(splat.type).kind !== 'integer' || !isUndefOrPoison(second)) return false;
  const digit = bound & allOnes(width);
  if (lane < 0 || others.some((position) => position !== lane)) return false;
  if (digit * (allOnes(scalarWidth(cast.type)) / allOnes(width)) !== bound) return false;
  return cx.replace(
    inst,
    why`Both sides of ${inst} repeat one lane, so it compares those lanes`,
    (b) => {
      const element = b.add(createExtractElement(vector, constantInt(I64, lane)));
      return b.compare(inst.details.predicate, element, integerOfType(element.type, digit));
    },
  );
}

export const BITCASTS: Combines = [
  CONVERSIONS,
  needing(
    ['bitcast'],
    combine(['icmp'], (inst, cx) => {
      const { left } = inst;
      if (!is(left, 'bitcast')) return false;
      if (left.hasOneUse && ofResizedFloat(inst, left, cx)) return true;
      if (left.type.kind !== 'integer') return false;
      return (left.hasOneUse && ofAllLanes(inst, left, cx)) || ofRepeatedLane(inst, left, cx);
    }),
  ),
];
