/**
 * Conversions. C computes in `double` what it then stores as `float`, and often the narrow operation
 * gives the very same result.
 *
 *   fptrunc(fpext(x) + fpext(y))    =>    x + y
 */
import { possibleClasses } from '../../../core/analysis/values/float-classes';
import { knownBits } from '../../../core/analysis/values/known-bits';
import type { Query } from '../../../core/analysis/values/query';
import { operatorsWith } from '../../../core/facts/intrinsics';
import type { Builder } from '../../../core/ir/builder';
import { membersOf, nullValue, splatElement } from '../../../core/ir/constants';
import { FAST_MATH, Flag } from '../../../core/ir/flags';
import { is, isBinary, type CastInstruction } from '../../../core/ir/instruction';
import { floatType, scalarWidth, withScalarType, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { FLOAT_FORMATS, holdsExactly, type FloatFormat } from '../../../core/numeric/float';
import { FloatClass } from '../../../core/numeric/float-class';
import { why } from '../../reason';
import { combine, needing, type Combines } from '../combine';
import { formatOf, isPairOfDoubles, precisionOf } from './float-builder';
import { floatRules } from './vocabulary';

/** Whether every value of `narrow` is one of `wide`. */
function contains(wide: FloatFormat, narrow: FloatFormat): boolean {
  return wide.fractionBits >= narrow.fractionBits && wide.exponentBits >= narrow.exponentBits;
}

/** The narrowest format that is known to hold the value. `least` is the first to try for a constant. */
function narrowestFormat(value: Value, least: FloatFormat): FloatFormat {
  if (is(value, 'fpext')) return formatOf(value.value);
  if (!isConstant(value)) return formatOf(value);
  const lanes =
    value.type.kind === 'vector' ? (membersOf(value) ?? [splatElement(value)]) : [value];
  const holdsAll = (format: FloatFormat): boolean =>
    lanes.every((lane) =>
      lane?.kind === 'float'
        ? holdsExactly(format, lane.value)
        : lane?.kind === 'poison' || lane?.kind === 'undef',
    );
  return [least, FLOAT_FORMATS.float, FLOAT_FORMATS.double].find(holdsAll) ?? formatOf(value);
}

function resized(builder: Builder, value: Value, type: Type): Value {
  return builder.cast(
    scalarWidth(type) > scalarWidth(value.type) ? 'fpext' : 'fptrunc',
    value,
    type,
  );
}

/**
 * Rounding twice is the same as rounding once if the first result is exact, or if it has about
 * twice the bits of the second (Figueroa, "When is double rounding innocuous?", 1995).
 */
const NARROW_ARITHMETIC = combine(['fptrunc'], (cast, cx) => {
  const { value: wide, type } = cast;
  if (!isBinary(wide) || !wide.hasOneUse || isPairOfDoubles(wide)) return false;
  const { opcode } = wide;
  const goal = formatOf(cast);
  const least = goal.name === 'bfloat' ? goal : FLOAT_FORMATS.half;
  const [a, b] = wide.operands.map((operand) => narrowestFormat(operand, least));
  const [bits, goalBits] = [formatOf(wide), goal].map(precisionOf);

  // A remainder is exact in any format that holds its operands.
  const format = opcode !== 'frem' ? goal : contains(a, b) ? a : b;
  if (!contains(format, a) || !contains(format, b) || format === formatOf(wide)) return false;
  const needed = { fmul: precisionOf(a) + precisionOf(b), fdiv: 2 * goalBits, frem: 0 }[
    opcode as string
  ];
  if (bits < (needed ?? 2 * goalBits + 1)) return false;

  // A result that was finite may overflow in the narrow format.
  const mayOverflow = opcode !== 'frem' && !cast.has(Flag.ninf);
  const flags = wide.flags & FAST_MATH & ~(mayOverflow ? Flag.ninf : 0);
  const reason = why`${wide} rounds to the same ${goal.name} if it is computed in ${format.name}`;
  return cx.replace(cast, reason, (builder) => {
    const narrow = withScalarType(type, floatType(format.name));
    const [x, y] = wide.operands.map((operand) => resized(builder, operand, narrow));
    return resized(builder, builder.binary(opcode, x, y, '', flags), type);
  });
});

const TRUNCATE_FIRST = floatRules(`
  // Rounding to nearest treats both signs alike.
  fptrunc(t@{fneg(x)}) = fneg[flags of t it](fptrunc[flags of t it](x))
  fptrunc({fabs(x)}) = fabs(fptrunc[](x))

  fptrunc({c ? fpext(x) : y}) = c ?[] x : fptrunc(y)
  fptrunc({c ? y : fpext(x)}) = c ?[] fptrunc(y) : x

  // The whole number next to a float is a float of the same type.
  for $round in ${operatorsWith('rounding').join(' ')}:
    fptrunc(t@{$round({fpext(x)})}) = $round[flags of t](x)`);

/** Whether a `sitofp` or `uitofp` never rounds. */
function isExact(cast: CastInstruction, query: Query): boolean {
  if (isPairOfDoubles(cast)) return false;
  const { value, opcode } = cast;
  const format = formatOf(cast);
  const precision = precisionOf(format);
  const width = scalarWidth(value.type);
  if (width - Number(opcode === 'sitofp') <= precision) return true;
  // An integer that was a float has no more bits than that had, unless its sign is read otherwise.
  if (
    is(value, opcode === 'sitofp' ? 'fptosi' : 'fptoui') &&
    contains(format, formatOf(value.value))
  )
    return true;
  const { leadingZeros, trailingZeros } = knownBits(value, query);
  const isInRange = width - leadingZeros <= 2 ** (format.exponentBits - 1);
  return isInRange && width - leadingZeros - trailingZeros <= precision;
}

function isFromInteger(value: Value): value is CastInstruction {
  return is(value, 'sitofp') || is(value, 'uitofp');
}

const CONVERT_ONCE = combine(['fpext', 'fptrunc'], (cast, cx) => {
  const { value: first, type } = cast;
  if (!isFromInteger(first) || !isExact(first, cx.query)) return false;
  return cx.replace(
    cast,
    why`${first} is exact, so it can convert straight to ${formatOf(cast).name}`,
    (builder) => builder.cast(first.opcode, first.value, type),
  );
});

const THERE_AND_BACK = combine(['fptosi', 'fptoui'], (cast, cx) => {
  const { value: first, type } = cast;
  if (!isFromInteger(first) || isPairOfDoubles(first)) return false;
  // An integer that was rounded is too large for a narrow result, which is then poison.
  if (scalarWidth(type) > precisionOf(formatOf(first)) && !isExact(first, cx.query)) return false;
  const isSigned = first.opcode === 'sitofp' && cast.opcode === 'fptosi';
  return cx.replace(cast, why`${first.value} comes back from ${first} unchanged`, (builder) =>
    builder.resize(isSigned ? 'sext' : 'zext', first.value, type),
  );
});

/** Any other float is cut off to 0, or is out of range and gives poison. */
const TOO_SMALL = combine(['fptosi', 'fptoui'], (cast, cx) => {
  const counted = cast.opcode === 'fptosi' ? FloatClass.normal : FloatClass.positiveNormal;
  if (possibleClasses(cast.value, cx.query) & counted) return false;
  return cx.replace(cast, why`${cast.value} never converts to an integer other than 0`, () =>
    nullValue(cast.type),
  );
});

const NOT_NEGATIVE = floatRules(`
  sitofp(x) = uitofp[nneg](x)    if x is nowhere negative
  uitofp(x) = uitofp[in place, nneg](x)    if x is nowhere negative unless it has nneg`);

export const FLOAT_CASTS: Combines = [
  NARROW_ARITHMETIC,
  TRUNCATE_FIRST,
  needing(['sitofp', 'uitofp'], CONVERT_ONCE),
  needing(['sitofp', 'uitofp'], THERE_AND_BACK),
  TOO_SMALL,
  NOT_NEGATIVE,
];
