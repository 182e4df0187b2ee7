/** `icmp` of integers. By the time these rules run, a constant operand is on the right. */
import { integerOfType, isNullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { foldCast } from '../../ir/fold';
import { is, isBinary, isCast } from '../../ir/instruction';
import { match, uniformInteger, type Bindings } from '../../ir/match';
import { operationOf, operatorOf, type Operation } from '../../ir/operation';
import {
  inverseIntegerPredicate,
  isEqualityPredicate,
  isSignedPredicate,
  isTrueWhenEqual,
} from '../../ir/predicates';
import { pointerSizedType } from '../../ir/type-layout';
import { I1, scalarType, scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { isPowerOfTwo, toSigned, type IntegerPredicate } from '../../numeric/integer';
import { IntegerRange } from '../../numeric/range';
import { resizeRange } from '../../numeric/range-arithmetic';
import { assumedFacts, declaredRange } from '../values/assumptions';
import {
  comparisonOf,
  mirrored,
  predicateImplies,
  withOtherSignedness,
  type Comparison,
} from '../values/comparison';
import { guardOf, impliedComparison, impliedCondition } from '../values/implied';
import { knownBits } from '../values/known-bits';
import { areKnownDifferent, isKnownNonZero } from '../values/non-zero';
import { constantRange, evidentRange } from '../values/value-range';
import type { Context } from './context';
import { firstOf, identities, identity, needing, rule, truth, type Rule } from './rule';

type Decision = (comparison: Comparison, cx: Context) => Value | boolean | undefined;

export function comparisonRule(because: string, decide: Decision): Rule {
  return rule('icmp', because, ({ operands: [left, right], details }: Operation, cx) =>
    decide({ predicate: details.predicate as IntegerPredicate, left, right }, cx),
  );
}

const fromEitherSide =
  (decide: Decision): Decision =>
  (comparison, cx) =>
    decide(comparison, cx) ?? decide(mirrored(comparison), cx);

const isInteger = (value: Value): boolean => scalarType(value.type).kind === 'integer';

/** A boolean is 0 or 1 when read unsigned, and 0 or -1 when read signed. */
const BOOLEANS: readonly Rule[] = [
  ...['!= false', '>u false', '<s false', '== true', '>=u true', '<=s true'].map((test) =>
    identity(`x ${test} = x`),
  ),
  ...['== false', '<=u false', '>=s false', '!= true', '<u true', '>s true'].map((test) =>
    identity(`~x ${test} = x`),
  ),
  comparisonRule(
    'one condition implies the other',
    fromEitherSide(({ predicate, left, right }) => {
      if (scalarType(left.type) !== I1 || (predicate !== 'ule' && predicate !== 'sge')) {
        return undefined;
      }
      return impliedCondition(left, true, right) || undefined;
    }),
  ),
];

function againstZero({ predicate, left, right }: Comparison, cx: Context): boolean | undefined {
  if (!isNullValue(right) && uniformInteger(right) !== 0n) return undefined;
  if (predicate === 'ult' || predicate === 'uge') return predicate === 'uge';
  if (!isSignedPredicate(predicate)) {
    return isKnownNonZero(left, cx) ? !isTrueWhenEqual(predicate) : undefined;
  }
  const bits = knownBits(left, cx);
  if (bits.isNegative) return predicate[1] === 'l';
  const isSettled = predicate === 'slt' || predicate === 'sge' || isKnownNonZero(left, cx);
  return bits.isNonNegative && isSettled ? predicate[1] === 'g' : undefined;
}

const byRange: Rule = {
  operators: ['icmp'],
  apply({ type, operands: [left, right], details }, cx) {
    if (!isInteger(left)) return undefined;
    const constant = uniformInteger(right);
    const bound = constant === undefined ? declaredRange(right) : constantRange(right);
    const range = bound && (constant === undefined ? declaredRange(left) : evidentRange(left, cx));
    const answer = bound && range?.compare(details.predicate as IntegerPredicate, bound);
    if (answer === undefined || !range) return undefined;
    const because = range.isFull
      ? 'that is the answer for every value of the type'
      : `the value it compares is ${range.toString()}`;
    return { value: integerOfType(type, answer), because };
  },
};

/** Compares what was extended, or cast from a pointer, in place of the results. */
function beforeCasts(
  { predicate, left, right }: Comparison,
  cx: Context,
): Value | boolean | undefined {
  if (!isCast(left)) return undefined;
  const { opcode, value: source } = left;
  const other = isCast(right) && right.value.type === source.type ? right : undefined;
  if (opcode === 'ptrtoint' && left.type === pointerSizedType(cx.layout, source.type)) {
    const cast: Operation = {
      opcode: 'inttoptr',
      type: source.type,
      operands: [right],
      flags: 0,
      details: {},
    };
    const pointer = other?.opcode === opcode ? other.value : isConstant(right) && cx.simplify(cast);
    return pointer ? cx.compare(predicate, source, pointer) : undefined;
  }
  if (opcode !== 'zext' && opcode !== 'sext') return undefined;
  const narrow =
    opcode === 'zext' && isSignedPredicate(predicate) ? withOtherSignedness(predicate) : predicate;
  if (other?.opcode === opcode) return cx.compare(narrow, source, other.value);
  if (!isConstant(right) || uniformInteger(right) === undefined) return undefined;
  const truncated = foldCast('trunc', right, source.type);
  if (truncated && foldCast(opcode, truncated, right.type) === right) {
    return cx.compare(narrow, source, truncated);
  }
  const reach = resizeRange(
    opcode,
    IntegerRange.full(scalarWidth(source.type)),
    scalarWidth(left.type),
  );
  const answer = reach.compare(predicate, constantRange(right));
  if (answer !== undefined || opcode === 'zext' || isSignedPredicate(predicate)) return answer;
  // The constant lies in the gap between the extended positive and negative values.
  return cx.compare(predicate[1] === 'g' ? 'slt' : 'sge', source, integerOfType(source.type, 0));
}

/** Whether adding the same to both sides keeps the answer. */
function keepsOrder(sum: Value, predicate: IntegerPredicate): boolean {
  if (!is(sum, 'add')) return false;
  return (
    isEqualityPredicate(predicate) || sum.has(isSignedPredicate(predicate) ? Flag.nsw : Flag.nuw)
  );
}

function withoutCommonTerm({ predicate, left, right }: Comparison, cx: Context): Value | undefined {
  if (!is(left, 'add')) return undefined;
  const isExact = keepsOrder(left, predicate);
  const extra = isExact && match(left, 'x + y', { x: right })?.y;
  if (extra) return cx.compare(predicate, extra, integerOfType(left.type, 0));
  if (!is(right, 'add')) return undefined;
  return firstOf([0, 1], (index) => {
    const [own, rest] = [
      left.operand(1 - index),
      match(right, 'x + y', { x: left.operand(index) })?.y,
    ];
    if (!rest) return undefined;
    const isSafe = isExact
      ? keepsOrder(right, predicate)
      : keepsOrder(right, predicate) && isBetween(own, rest, predicate);
    return isSafe ? cx.compare(predicate, own, rest) : undefined;
  });
}

/** If `x + far` does not overflow, nor does `x + near` for a constant between it and 0. */
function isBetween(near: Value, far: Value, predicate: IntegerPredicate): boolean {
  const [a, b] = [near, far].map(uniformInteger);
  if (a === undefined || b === undefined || !isSignedPredicate(predicate)) return false;
  const [inner, outer] = [a, b].map((bits) => toSigned(bits, scalarWidth(near.type)));
  return (inner >= 0n && inner < outer) || (inner <= 0n && inner > outer);
}

/** `x op z` against `y op z`, where the operation keeps the order of `x` and `y`. */
function withoutCommonOperation(
  { predicate, left, right }: Comparison,
  cx: Context,
): Value | undefined {
  if (!isBinary(left) || !isBinary(right) || left.opcode !== right.opcode) return undefined;
  const both = (flags: number): boolean => left.has(flags) && right.has(flags);
  const isSigned = isSignedPredicate(predicate);
  if (left.opcode === 'shl' && left.left === right.left) {
    const rises = both(Flag.nuw) && (!isSigned || both(Flag.nsw)) && isKnownNonZero(left.left, cx);
    return rises && !isSigned ? cx.compare(predicate, left.right, right.right) : undefined;
  }
  const keeps = {
    udiv: both(Flag.exact) && !isSigned,
    lshr: both(Flag.exact) && !isSigned,
    sdiv: both(Flag.exact) && isEqualityPredicate(predicate),
    ashr: both(Flag.exact),
    shl: both(Flag.nsw) || (both(Flag.nuw) && !isSigned),
  }[left.opcode as string];
  return keeps && left.right === right.right
    ? cx.compare(predicate, left.left, right.left)
    : undefined;
}

/** The value, and operands that it is sure to be at least as large as; or, `upward`, at most. */
function boundsOf(value: Value, upward: boolean, cx: Context): Value[] {
  const operation = operationOf(value);
  if (!operation) return [value];
  const operator = operatorOf(operation);
  const [a, b] = operation.operands;
  if (upward ? operator === 'and' : ['or', 'uadd.sat'].includes(operator)) return [value, a, b];
  if (upward) return ['urem', 'udiv', 'lshr', 'usub.sat'].includes(operator) ? [value, a] : [value];
  if (operator !== 'mul' || !(operation.flags & Flag.nuw)) return [value];
  return [value, ...[a, b].filter((_, at) => isKnownNonZero(operation.operands[1 - at], cx))];
}

function byCommonBound({ predicate, left, right }: Comparison, cx: Context): boolean | undefined {
  if (predicate !== 'uge' && predicate !== 'ult') return undefined;
  const below = boundsOf(left, false, cx);
  const meets = boundsOf(right, true, cx).some(
    (bound) => !isConstant(bound) && below.includes(bound),
  );
  return meets ? predicate === 'uge' : undefined;
}

interface Extreme {
  /** How the result compares with each operand. */
  readonly order: IntegerPredicate;
  readonly operands: readonly Value[];
  readonly condition?: Value;
}

const EXTREMES = new Map<string, IntegerPredicate>([
  ['smax', 'sge'],
  ['smin', 'sle'],
  ['umax', 'uge'],
  ['umin', 'ule'],
]);

/** A minimum or maximum, as an intrinsic or as `a < b ? a : b`. */
function extremeOf(value: Value): Extreme | undefined {
  if (value.kind !== 'instruction') return undefined;
  const order = EXTREMES.get(operatorOf(value));
  if (order) return { order, operands: value.operands.slice(0, 2) };
  if (value.opcode !== 'select') return undefined;
  const test = comparisonOf(value.condition);
  const facing =
    test &&
    [test, mirrored(test)].find(
      ({ left, right }) => left === value.trueValue && right === value.falseValue,
    );
  if (!facing || isEqualityPredicate(facing.predicate)) return undefined;
  const inclusive = facing.predicate.replace('t', 'e') as IntegerPredicate;
  return { order: inclusive, operands: [facing.left, facing.right], condition: value.condition };
}

function againstExtreme(
  { predicate, left, right }: Comparison,
  cx: Context,
): Value | boolean | undefined {
  const extreme = extremeOf(left);
  if (!extreme) return undefined;
  const { order, operands, condition } = extreme;
  const opposite = extremeOf(right);
  if (opposite?.order === mirrored({ predicate: order, left, right }).predicate) {
    if (opposite.operands.some((operand) => operands.includes(operand))) {
      return predicateImplies(order, predicate);
    }
  }
  if (!operands.includes(right)) return undefined;
  const settled = predicateImplies(order, predicate);
  if (settled !== undefined || (!isEqualityPredicate(predicate) && predicate[0] !== order[0])) {
    return settled;
  }
  // `max(a, b) == a` asks whether `a >= b`.
  const other = operands[1 - operands.indexOf(right)];
  const asked = isTrueWhenEqual(predicate) ? order : inverseIntegerPredicate(order);
  const test = condition && comparisonOf(condition);
  const isAsked =
    test &&
    [test, mirrored(test)].some(
      (c) => c.predicate === asked && c.left === right && c.right === other,
    );
  return isAsked ? condition : cx.compare(asked, right, other);
}

const isNotZero = ({ x }: Bindings, cx: Context): boolean => isKnownNonZero(x, cx);
const signsAre =
  (x: boolean | undefined, y: boolean) =>
  (parts: Bindings, cx: Context): boolean => {
    const has = (value: Value, negative: boolean): boolean =>
      knownBits(value, cx)[negative ? 'isNegative' : 'isNonNegative'];
    return has(parts.y, y) && (x === undefined || has(parts.x, x));
  };
const isNegative = (value: Value, cx: Context): boolean => knownBits(value, cx).isNegative;

const TRUTHS: readonly Rule[] = [
  ...[
    '(x | y) >=u x',
    '(x & y) <=u x',
    '(x %u y) <u y',
    '(x %u y) <=u y',
    '(x %u y) != y',
    '(x %u y) <=u x',
    '(x >>u y) <=u x',
    '(x /u y) <=u x',
    'zext(x) <=u sext(x)',
    'zext(x) >=s sext(x)',
    'uadd.sat(x, y) >=u (x + y)',
    'usub.sat(x, y) <=u (x - y)',
  ].flatMap((text) => truth(text)),
  ...truth('(x | y) <s x', 'only y is negative', signsAre(false, true)),
  ...truth('(x | y) >=s x', 'y is not negative', signsAre(undefined, false)),
  ...truth('(x | y) >=s x', 'x is negative', ({ x }, cx) => isNegative(x, cx)),
  ...['<s', '<=s'].flatMap((below) =>
    truth(`(x %u y) ${below} y`, 'y is not negative', signsAre(undefined, false)),
  ),
  ...['<u', '!='].flatMap((below) => [
    ...truth(
      `(x >>u C) ${below} x`,
      'neither is 0',
      (parts, cx) => parts.C > 0n && isNotZero(parts, cx),
    ),
    ...truth(
      `(x /u C) ${below} x`,
      'x is not 0 and C >u 1',
      (parts, cx) => parts.C > 1n && isNotZero(parts, cx),
    ),
  ]),
  ...truth('((x * C) /u D) <=u x', 'C <=u D', ({ C, D }) => C <= D),
  ...truth('((x * C) >>u D) <=u x', 'C <=u 1 << D', ({ C, D }) => C === 0n || (C - 1n) >> D === 0n),
  ...truth('((x << C) /u D) <=u x', '1 << C <=u D', ({ C, D }) => D >> C > 0n),
  ...truth('(C - x) != x', 'C is odd', ({ C }) => C % 2n === 1n),
  ...truth('(x | C) <=u (x | D)', 'D has every bit of C', ({ C, D }) => (C & D) === C),
  ...truth('(x & C) <=u (x & D)', 'D has every bit of C', ({ C, D }) => (C & D) === C),
  ...['|', '&'].flatMap((op) =>
    truth(`(x ${op} C) <=s (x ${op} D)`, 'D has every bit of C, and its sign', ({ x, C, D }) => {
      return (C & D) === C && toSigned(C ^ D, scalarWidth(x.type)) >= 0n;
    }),
  ),
  ...truth(
    '(C << x) != D',
    'C is a power of two and D is none',
    ({ C, D }) => isPowerOfTwo(C) && D !== 0n && !isPowerOfTwo(D),
  ),
  ...truth('(C << x) <=u MIN', 'C is a power of two', ({ C }) => isPowerOfTwo(C)),
  ...truth('(x *[nuw] C) != D', 'C does not divide D', ({ C, D }) => C !== 0n && D % C !== 0n),
  ...truth('(x *[nsw] C) != D', 'C does not divide D', ({ x, C, D }) => {
    const width = scalarWidth(x.type);
    return C !== 0n && toSigned(D, width) % toSigned(C, width) !== 0n;
  }),
];

export const INTEGER_COMPARE_RULES: readonly Rule[] = [
  ...identities(`
    x == undef = undef
    x != undef = undef`),
  comparisonRule('it compares a value with itself', ({ predicate, left, right }) =>
    left === right ? isTrueWhenEqual(predicate) : undefined,
  ),
  comparisonRule('undef may be taken to equal the other side', ({ predicate, right }, cx) =>
    right.kind === 'undef' && cx.mayChooseUndef ? isTrueWhenEqual(predicate) : undefined,
  ),
  ...BOOLEANS,
  comparisonRule('it is known how the value compares with zero', againstZero),
  ...truth('x >=u 1', 'x is not 0', isNotZero),
  byRange,
  needing(
    'zext sext ptrtoint',
    comparisonRule('that is the answer for the values before they were cast', beforeCasts),
  ),
  needing(
    'add',
    comparisonRule(
      'that is the answer without the term that both sides have',
      fromEitherSide(withoutCommonTerm),
    ),
  ),
  ...TRUTHS,
  needing(
    'sub',
    comparisonRule(
      'the negation of an extended value is not positive',
      ({ predicate, left, right }) => {
        if (!is(left, 'sub') || !match(left, '-zext(x)') || uniformInteger(right) === undefined) {
          return undefined;
        }
        const width = scalarWidth(left.type);
        return IntegerRange.where('sle', 0n, width).compare(predicate, constantRange(right));
      },
    ),
  ),
  needing(
    'shl lshr ashr udiv sdiv',
    comparisonRule(
      'that is the answer without the step that both sides take',
      withoutCommonOperation,
    ),
  ),
  needing(
    'select call',
    comparisonRule('one side is a minimum or maximum of the other', fromEitherSide(againstExtreme)),
  ),
  comparisonRule(
    'one side only grows from a value, and the other only shrinks from it',
    fromEitherSide(byCommonBound),
  ),
  comparisonRule('an assumption settles it', (comparison, cx) => {
    const facts = [comparison.left, comparison.right].flatMap((side) => assumedFacts(side, cx));
    return firstOf(facts, ({ condition, holds }) =>
      impliedComparison(condition, holds, comparison),
    );
  }),
  comparisonRule('the two sides are never equal', ({ predicate, left, right }, cx) => {
    const isAsked = isEqualityPredicate(predicate) && !isNullValue(right);
    return isAsked && areKnownDifferent(left, right, cx) ? predicate === 'ne' : undefined;
  }),
  comparisonRule('the branch that leads here settles it', (comparison, { at }) => {
    const guard = at && guardOf(at);
    return guard && impliedComparison(guard.condition, guard.holds, comparison);
  }),
];
