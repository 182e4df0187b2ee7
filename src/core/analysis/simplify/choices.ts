/** Choices: `select`, `phi` and `freeze`. */
import { isWellDefinedAt } from '../branched-on';
import { constantAggregate, isUndefOrPoison, membersOf, poison, undef } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { is, isBinary } from '../../ir/instruction';
import { match, uniformInteger } from '../../pattern/match';
import type { Operation } from '../../ir/operation';
import { scalarType, scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { allOnes, isPowerOfTwo } from '../../numeric/integer';
import { inBoundsBase } from '../pointers';
import { impliesPoison, isNeverPoison, isNeverUndefOrPoison } from '../poison';
import { bitTestOf } from '../values/bit-test';
import { comparisonOf } from '../values/comparison';
import { isEqualOnlyToItself, saysEqual } from '../values/float-classes';
import { guardOf } from '../values/assumptions';
import { impliedCondition } from '../values/implied';
import { settledByFirst } from './conditions';
import type { Context } from './context';
import { isAvailableBefore } from './regroup';
import { firstOf, identities, identity, rule, type Rule } from './rule';
import { substitute } from './substitute';

/** Clearing bits that are clear, or setting a bit that is set, changes nothing. */
function byBitTest({ operands: [condition, ifTrue, ifFalse] }: Operation): Value | undefined {
  const test = bitTestOf(condition);
  if (test?.expected !== 0n) return undefined;
  const { subject: x, mask } = test;
  const [ifClear, ifSet] = test.isEqual ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  if (ifClear !== x && ifSet !== x) return undefined;
  const changed = ifClear === x ? ifSet : ifClear;
  // A mask with a poison lane would spoil that lane where the select chooses `x`.
  if (!isBinary(changed) || changed.operands.some(({ kind }) => kind === 'aggregate')) {
    return undefined;
  }
  if (match(changed, 'x & C', { x, C: allOnes(scalarWidth(x.type)) ^ mask })) return ifSet;
  if (!isPowerOfTwo(mask) || !match(changed, 'x | C', { x, C: mask })) return undefined;
  // Where the bit is set already, `or disjoint` is poison.
  return ifClear === changed && changed.has(Flag.disjoint) ? undefined : ifClear;
}

/** The pairs of values that are equal when the condition has this outcome. */
function equalitiesUnder(condition: Value, outcome: boolean): Map<Value, Value>[] {
  if (is(condition, 'fcmp') && saysEqual(condition, outcome)) {
    const { left, right } = condition;
    return isEqualOnlyToItself(right) ? [new Map([[left, right]])] : [];
  }
  const comparison = comparisonOf(condition, outcome);
  if (comparison?.predicate !== 'eq') return [];
  const { left, right } = comparison;
  const pairs: [Value, Value][] = [
    [left, right],
    [right, left],
  ];
  // Equal addresses may still belong to different objects.
  const mayReplace = ([from, to]: [Value, Value]): boolean =>
    scalarType(from.type).kind !== 'pointer' ||
    to.kind === 'zero' ||
    inBoundsBase(from) === inBoundsBase(to);
  const maps = pairs.filter(mayReplace).map((pair) => new Map([pair]));
  const parts =
    match(condition, outcome ? '(x | y) == 0' : '(x | y) != 0') ??
    match(condition, outcome ? '(x & y) == -1' : '(x & y) != -1');
  if (parts) maps.push(new Map<Value, Value>().set(parts.x, right).set(parts.y, right));
  return maps;
}

/** `x == y ? a : b` is `b`, if `b` comes to the same as `a` whenever `x` is `y`. */
function byEquality(
  { operands: [condition, ifTrue, ifFalse] }: Operation,
  cx: Context,
): Value | undefined {
  return firstOf([true, false], (outcome) => {
    const [special, general] = outcome ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
    const agrees = equalitiesUnder(condition, outcome).some((replacements) => {
      const kept =
        substitute(general, { replacements, exact: true }, cx.withoutChoosingUndef()) ?? general;
      return kept === (substitute(special, { replacements, exact: false }, cx) ?? special);
    });
    return agrees ? general : undefined;
  });
}

/** Lane by lane, where one of two constant vectors leaves the lane open. */
function mergeConstantArms(
  { type, operands: [, a, b] }: Operation,
  cx: Context,
): Value | undefined {
  if (type.kind !== 'vector' || !isConstant(a) || !isConstant(b)) return undefined;
  const others = membersOf(b);
  const lanes =
    others &&
    membersOf(a)?.map((lane, at) => {
      if (lane === others[at]) return lane;
      const [open, other] = isUndefOrPoison(lane) ? [lane, others[at]] : [others[at], lane];
      const givesWay =
        open.kind === 'poison' ||
        (open.kind === 'undef' && cx.mayChooseUndef && isNeverPoison(other));
      return givesWay ? other : undefined;
    });
  return lanes?.every((lane) => lane !== undefined) ? constantAggregate(type, lanes) : undefined;
}

/** For a select that is `a && b` or `a || b`. */
function byImplication({
  type,
  operands: [condition, ifTrue, ifFalse],
}: Operation): Value | undefined {
  if (condition.type !== type) return undefined;
  if (uniformInteger(ifFalse) === 0n) return settledByFirst('and', condition, ifTrue);
  return uniformInteger(ifTrue) === 1n ? settledByFirst('or', condition, ifFalse) : undefined;
}

/** `a == b ? a : b` is `b`, if the sign of a zero does not matter. */
function byEqualFloats({ operands: [condition, a, b], flags }: Operation): Value | undefined {
  if (!is(condition, 'fcmp') || !(flags & Flag.nsz)) return undefined;
  const { left, right, details } = condition;
  if (!(left === a && right === b) && !(left === b && right === a)) return undefined;
  if (details.predicate === 'oeq') return b;
  return details.predicate === 'une' ? a : undefined;
}

function byGuard({ operands: [condition, a, b] }: Operation, { at }: Context): Value | undefined {
  const guard = at && guardOf(at);
  const outcome = guard && impliedCondition(guard.condition, guard.holds, condition);
  if (outcome === undefined) return undefined;
  return outcome ? a : b;
}

/** `x > y ? x : max(x, y)`: the comparison repeats what the maximum does. */
function extremeRules(s: 'u' | 's'): Rule[] {
  return [
    ['max', '>', '<'],
    ['min', '<', '>'],
  ].flatMap(([name, wins, loses]) => {
    const extreme = `${s}${name}(x, y)`;
    return ['', '='].flatMap((orEqual) =>
      identities(`
      (x ${wins}${orEqual}${s} y) ? x : ${extreme} = ${extreme}
      (x ${loses}${orEqual}${s} y) ? ${extreme} : x = ${extreme}
      (x ${loses}${orEqual}${s} y) ? x : ${extreme} = x
      (x ${wins}${orEqual}${s} y) ? ${extreme} : x = x`),
    );
  });
}

const SELECT: readonly Rule[] = [
  ...identities(`
    poison ? x : y = poison
    true ? x : y = x
    false ? x : y = y
    c ? x : x = x
    c ? x : poison = x
    c ? poison : x = x
    c ? true : false = c
    c ? c : false = c
    c ? true : c = c
    c ? c : true = true
    c ? false : c = false
    (x && y) ? x : y = y
    (x || y) ? x : y = x
    x && ~x = false
    (x || y) ? false : x = false
    (x && y) ? x : true = true
    (x || y) && x = x
    ~(x || y) && x = false
    (x || ~y) && (x || y) = x
    (x && y) || x = x
    ~(x && y) || x = true
    (x && ~y) || (x && y) = x
    (z == 0) ? fshl(x, y, z) : x = x
    (z == 0) ? fshr(x, y, z) : y = y
    (z != 0) ? x : fshl(x, y, z) = x
    (z != 0) ? y : fshr(x, y, z) = y
    (z == 0) ? x : fshl(x, x, z) = fshl(x, x, z)
    (z == 0) ? x : fshr(x, x, z) = fshr(x, x, z)
    (z != 0) ? fshl(x, x, z) : x = fshl(x, x, z)
    (z != 0) ? fshr(x, x, z) : x = fshr(x, x, z)
    (x == 0) ? abs(x) : -abs(x) = -abs(x)
    (x == 0) ? -abs(x) : abs(x) = abs(x)
    (x != 0) ? -abs(x) : abs(x) = -abs(x)
    (x != 0) ? abs(x) : -abs(x) = abs(x)`),
  rule('select', 'an undef condition may go either way', ({ operands: [c, a, b] }, cx) => {
    if (c.kind !== 'undef' || !cx.mayChooseUndef) return undefined;
    return isConstant(b) ? b : a;
  }),
  ...['c ? x : undef = x', 'c ? undef : x = x'].map((text) =>
    identity(text, 'x is no more poisonous than c', ({ c, x }) => impliesPoison(x, c)),
  ),
  rule('select', 'the two constants agree in every lane that both define', mergeConstantArms),
  rule('select', 'one condition settles the other', byImplication),
  ...extremeRules('u'),
  ...extremeRules('s'),
  rule('select', 'the arms differ only in the bits that the condition tests', byBitTest),
  rule('select', 'the arms agree when the compared values are equal', byEquality),
  rule('select', 'the arms are the floats that were found equal', byEqualFloats),
  rule('select', 'the branch that leads here settles its condition', byGuard),
];

function commonIncoming({ type, operands }: Operation, cx: Context): Value | undefined {
  const phi = is(cx.at, 'phi') ? cx.at : undefined;
  const isOpen = (value: Value): boolean =>
    value.kind === 'poison' || (value.kind === 'undef' && cx.mayChooseUndef);
  const common = operands.find((value) => value !== phi && !isOpen(value));
  if (operands.some((value) => value !== common && value !== phi && !isOpen(value))) {
    return undefined;
  }
  const hasUndef = operands.some((value) => value.kind === 'undef' && isOpen(value));
  if (!common) return hasUndef ? undef(type) : poison(type);
  if (!operands.some(isOpen)) return common;
  // The value must exist on the paths that brought undef too, and must not be worse than undef.
  const isAvailable = phi ? isAvailableBefore(common, phi) : common.kind !== 'instruction';
  if (!isAvailable || !hasUndef) return isAvailable ? common : undefined;
  return (phi ? isWellDefinedAt(common, phi, 'poison') : isNeverPoison(common))
    ? common
    : undefined;
}

export const CHOICE_RULES: readonly Rule[] = [
  ...SELECT,
  rule('phi', 'every path brings that value', commonIncoming),
  identity('freeze(x) = x', 'x is never undef or poison', ({ x }, { at }) =>
    at?.parent ? isWellDefinedAt(x, at, 'undef or poison') : isNeverUndefOrPoison(x),
  ),
];
