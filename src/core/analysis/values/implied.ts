/** What one condition settles about another: if `x <u 4` is true, so is `x <u 10`. */
import { nullValue, type ConstantFloat } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { intrinsicOf, is, isBinary } from '../../ir/instruction';
import {
  complementedValue,
  logicalOperands,
  match,
  uniformInteger,
  uniformConstant,
} from '../../pattern/match';
import { inverseFloatPredicate, swappedPredicate } from '../../ir/predicates';
import { scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { compareFloats, FLOAT_PREDICATES } from '../../numeric/float-arithmetic';
import { classOfFloat, FloatClass } from '../../numeric/float-class';
import { denormalModes } from '../fold/denormals';
import type { IRFunction } from '../../ir/function';
import { toSigned } from '../../numeric/integer';
import { IntegerRange } from '../../numeric/range';
import { spendFuel } from '../../support/fuel';
import { DEFAULT_LAYOUT } from '../../target/data-layout';
import type { Fact } from './assumptions';
import {
  about,
  comparisonOf,
  FloatOrder,
  floatPredicateGiven,
  mirrored,
  negated,
  predicateImplies,
  withOtherSignedness,
  type Comparison,
} from './comparison';
import { atDepth, MAX_DEPTH, queryAnywhere } from './query';
import { evidentRange } from './evident-range';

/** The value that `asked` must have when `known` has the value `holds`, if that settles it. */
export function impliedCondition(
  known: Value,
  holds: boolean,
  asked: Value,
  depth = 0,
): boolean | undefined {
  if (known === asked) return holds;
  if (known.type !== asked.type || depth >= MAX_DEPTH) return undefined;
  const inverted = complementedValue(asked);
  if (inverted) {
    const answer = impliedCondition(known, holds, inverted, depth + 1);
    return answer === undefined ? undefined : !answer;
  }
  const comparison = claimOf(asked, true);
  if (comparison) return impliedComparison(known, holds, comparison, depth);
  for (const opcode of ['or', 'and'] as const) {
    const decisive = opcode === 'or';
    const sides = logicalOperands(asked, opcode) ?? [];
    if (sides.some((side) => impliedCondition(known, holds, side, depth + 1) === decisive)) {
      return decisive;
    }
  }
  if (!is(asked, 'fcmp')) return undefined;
  return fromParts(known, holds, depth, (fact) => impliedFloatComparison(fact, asked));
}

/** The same, for a comparison that need not exist as an instruction. */
export function impliedComparison(
  known: Value,
  holds: boolean,
  asked: Comparison,
  depth = 0,
): boolean | undefined {
  if ((known.type.kind === 'vector') !== (asked.left.type.kind === 'vector')) return undefined;
  return fromParts(known, holds, depth, (fact) => {
    const comparison = claimOf(fact.condition, fact.holds);
    return comparison && comparisonImplies(comparison, asked);
  });
}

/** Asks each fact that plainly follows from the known one, until one gives an answer. */
function fromParts(
  condition: Value,
  holds: boolean,
  depth: number,
  ask: (fact: Fact) => boolean | undefined,
): boolean | undefined {
  if (depth >= MAX_DEPTH) return undefined;
  spendFuel();
  const inverted = complementedValue(condition);
  if (inverted) return fromParts(inverted, !holds, depth + 1, ask);
  const sides = logicalOperands(condition, holds ? 'and' : 'or');
  if (!sides) return ask({ condition, holds });
  return fromParts(sides[0], holds, depth + 1, ask) ?? fromParts(sides[1], holds, depth + 1, ask);
}

/** `trunc nuw` to `i1` is a test for not being zero. */
function claimOf(condition: Value, holds: boolean): Comparison | undefined {
  if (!is(condition, 'trunc') || !condition.has(Flag.nuw)) return comparisonOf(condition, holds);
  const left = condition.value;
  return { predicate: holds ? 'ne' : 'eq', left, right: nullValue(left.type) };
}

/** The orders that a float can have to `bound`, if its order to `known` is one of `orders`. */
function ordersGiven(
  orders: number,
  known: ConstantFloat,
  bound: ConstantFloat,
  fn: IRFunction,
): number {
  const { equal, greater, less, unordered } = FloatOrder;
  const ordered = equal | greater | less;
  const mayFlush = denormalModes(fn, known.type).input !== 'ieee';
  const isVague = ({ type, value }: ConstantFloat): boolean =>
    (classOfFloat(type.format, value) &
      (FloatClass.nan | (mayFlush ? FloatClass.subnormal : 0))) !==
    0;
  if (isVague(known) || isVague(bound)) return ordered | unordered;
  if (compareFloats('oeq', known.value, bound.value)) return orders;
  const [side, otherSide] = compareFloats('olt', known.value, bound.value)
    ? [less, greater]
    : [greater, less];
  return (orders & unordered) | (orders & otherSide ? ordered : orders & ordered ? side : 0);
}

function impliedFloatComparison({ condition, holds }: Fact, asked: Value): boolean | undefined {
  if (!is(condition, 'fcmp') || !is(asked, 'fcmp')) return undefined;
  let { predicate } = condition.details;
  if (!holds) predicate = inverseFloatPredicate(predicate);
  const [known, bound] = [condition.right, asked.right].map(uniformConstant);
  if (
    condition.left === asked.left &&
    known?.kind === 'float' &&
    bound?.kind === 'float' &&
    known !== bound
  ) {
    const possible = ordersGiven(FLOAT_PREDICATES.indexOf(predicate), known, bound, asked.fn);
    const answer = floatPredicateGiven(asked.details.predicate, possible);
    // Like LLVM, it reasons only about intervals, and all that differs from a number is not one.
    const claim = answer ? asked.details.predicate : inverseFloatPredicate(asked.details.predicate);
    return predicate.endsWith('ne') || claim.endsWith('ne') ? undefined : answer;
  }
  if (condition.left !== asked.left || condition.right !== asked.right) {
    if (condition.left !== asked.right || condition.right !== asked.left) return undefined;
    predicate = swappedPredicate(predicate);
  }
  return floatPredicateGiven(asked.details.predicate, FLOAT_PREDICATES.indexOf(predicate));
}

function comparisonImplies(known: Comparison, asked: Comparison): boolean | undefined {
  if (known.left.type !== asked.left.type) return undefined;
  const shared = [known.left, known.right].find((side) => !isConstant(side) && about(side, asked));
  const [first, second] = shared ? [about(shared, known), about(shared, asked)] : [];
  if (first && second) {
    const answer = impliedByBounds(first, second);
    if (answer !== undefined) return answer;
    if (first.right === second.right) {
      return predicateImplies(first.predicate, second.predicate, known.sameSign || asked.sameSign);
    }
  }
  if (followsByOrder(known, asked)) return true;
  return followsByOrder(known, negated(asked)) ? false : impliedThroughOffset(known, asked);
}

function boundOf(value: Value): IntegerRange {
  return evidentRange(value, atDepth(queryAnywhere(DEFAULT_LAYOUT), MAX_DEPTH - 1));
}

/** Both compare one value, at least one of them with a constant. */
function impliedByBounds(known: Comparison, asked: Comparison): boolean | undefined {
  const hasConstant = [known, asked].some(({ right }) => uniformInteger(right) !== undefined);
  if (!hasConstant) return undefined;
  const readings = ({ predicate, sameSign }: Comparison): Comparison['predicate'][] =>
    sameSign ? [predicate, withOtherSignedness(predicate)] : [predicate];
  for (const knownPredicate of readings(known)) {
    const possible = IntegerRange.whereSome(knownPredicate, boundOf(known.right));
    for (const askedPredicate of readings(asked)) {
      const answer = possible.compare(askedPredicate, boundOf(asked.right));
      if (answer !== undefined) return answer;
    }
  }
  return undefined;
}

/** `x + 1 <u 4` bounds `x` too. */
function impliedThroughOffset(known: Comparison, asked: Comparison): boolean | undefined {
  const [bound, limit] = [uniformInteger(known.right), uniformInteger(asked.right)];
  if (bound === undefined || limit === undefined) return undefined;
  const sum = match(known.left, 'x + C', { x: asked.left });
  if (!sum) return undefined;
  const width = scalarWidth(asked.left.type);
  const possible = IntegerRange.where(known.predicate, bound, width).shiftedBy(-sum.C);
  return possible.compare(asked.predicate, IntegerRange.single(width, limit));
}

function lesserFirst(comparison: Comparison): Comparison {
  return comparison.predicate[1] === 'g' ? mirrored(comparison) : comparison;
}

/** From `a < b` follows `c < d` whenever `c <= a` and `b <= d`. */
function followsByOrder(known: Comparison, asked: Comparison): boolean {
  const first = lesserFirst(known);
  const second = lesserFirst(asked);
  const { predicate } = second;
  if (predicate[1] !== 'l') return false;
  const isSame = first.predicate === predicate;
  if (!isSame && !(first.sameSign && withOtherSignedness(first.predicate) === predicate)) {
    return false;
  }
  const isAtMost = predicate.startsWith('s') ? isAtMostSigned : isAtMostUnsigned;
  return isAtMost(second.left, first.left) && isAtMost(first.right, second.right);
}

function isArithmetic(value: Value): boolean {
  return isBinary(value) || intrinsicOf(value) !== undefined || value.kind === 'expression';
}

function isAtMostUnsigned(x: Value, y: Value): boolean {
  if (x === y) return true;
  if (!isArithmetic(x) && !isArithmetic(y)) return false;
  if (['x +[nuw] z', 'x | z', 'umax(x, z)'].some((shape) => match(y, shape, { x }))) return true;
  const shrinking = ['y >>u z', 'y /u C', 'y & z', 'umin(y, z)'];
  if (shrinking.some((shape) => match(x, shape, { y }))) return true;
  const [low, high] = [x, y].map(
    (side) => match(side, 'z +[nuw] C') ?? match(side, 'z |[disjoint] C'),
  );
  return low !== undefined && low.z === high?.z && low.C <= high.C;
}

function isAtMostSigned(x: Value, y: Value): boolean {
  if (x === y) return true;
  if (!isArithmetic(x) && !isArithmetic(y)) return false;
  if (match(y, 'smax(x, z)', { x }) || match(x, 'smin(y, z)', { y })) return true;
  const width = scalarWidth(x.type);
  const raised = match(y, 'x +[nsw] C', { x }) ?? match(y, 'x | C', { x });
  if (raised) return toSigned(raised.C, width) >= 0n;
  const [low, high] = [x, y].map(
    (side) => match(side, 'z +[nsw] C') ?? match(side, 'z |[disjoint] C'),
  );
  return (
    low !== undefined && low.z === high?.z && toSigned(low.C, width) <= toSigned(high.C, width)
  );
}
