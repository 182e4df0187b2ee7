/** A cast that keeps values apart, or in order, need not be made for the sake of a comparison. */
import { knownBits } from '../../../core/analysis/values/known-bits';
import { laneWidth, type Query } from '../../../core/analysis/values/query';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { Flag, NO_WRAP } from '../../../core/ir/flags';
import { is, type CastInstruction } from '../../../core/ir/instruction';
import { isEqualityPredicate, isSignedPredicate } from '../../../core/ir/predicates';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { allOnes, type IntegerPredicate } from '../../../core/numeric/integer';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';
import { isCommonWidth, mayChangeWidth } from '../shared/widths';
import { fromEitherSide } from './questions';

function isExtension(value: Value): value is CastInstruction {
  return is(value, 'zext') || is(value, 'sext');
}

function hasGoodWidth({ type }: Value, { layout }: Query): boolean {
  return isCommonWidth(scalarWidth(type)) || layout.nativeWidths.includes(scalarWidth(type));
}

/** A truncation that loses nothing is compared before it, with the other side brought to that width. */
export const LOSSLESS_TRUNCATIONS = needing(
  ['trunc'],
  fromEitherSide((inst, { predicate, left, right }, cx) => {
    if (!is(left, 'trunc') || (!is(right, 'trunc') && !isExtension(right))) return false;
    const [x, y] = [left.value, right.value];
    let flags = left.flags & (isSignedPredicate(predicate) ? Flag.nsw : NO_WRAP);
    let isSigned = right.opcode === 'sext';
    if (right.opcode === 'trunc') {
      flags &= right.flags;
      isSigned = !(left.flags & right.flags & Flag.nuw);
      if (x.type !== y.type && !(left.hasOneUse && right.hasOneUse)) return false;
      if (!hasGoodWidth(x, cx.query) && hasGoodWidth(y, cx.query)) return false;
    } else if (!right.hasOneUse) return false;
    else if (isSigned) flags &= Flag.nsw;
    if (flags === 0 || (hasGoodWidth(left, cx.query) && !hasGoodWidth(x, cx.query))) return false;
    return cx.replace(inst, why`${left} loses nothing, so ${inst} can compare ${x} itself`, (b) =>
      b.compare(predicate, x, b.resize(isSigned ? 'sext' : 'zext', y, x.type)),
    );
  }),
);

/** Where every bit that is cut off is known, the constant can be given those bits too. */
const KNOWN_HIGH_BITS = needing(
  ['trunc'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    const low = integerValue(right);
    if (!is(left, 'trunc') || low === undefined) return false;
    if (!left.hasOneUse && !left.has(Flag.nuw)) return false;
    if (!isEqualityPredicate(details.predicate)) return false;
    const x = left.value;
    const { zero, one, width } = knownBits(x, cx.query);
    const high = allOnes(width) ^ allOnes(scalarWidth(left.type));
    if (((zero | one) & high) !== high) return false;
    return cx.replace(
      inst,
      why`The bits that ${left} cuts off are known, so ${inst} can compare ${x}`,
      (b) => b.compare(details.predicate, x, integerOfType(x.type, (one & high) | low)),
    );
  }),
);

const WIDTHS = {
  phrases: {
    /** Unlike `is as good at the width of`, never for vectors. */
    'is free to move to the width of': {
      test: (from: Value, { layout }: Query, to: Value): boolean =>
        from.type.kind === 'integer' &&
        mayChangeWidth(layout, scalarWidth(from.type), scalarWidth(to.type)),
      hasObject: true,
    },
  },
};

export const TRUNCATION_AGAINST_CONSTANT: Combines = [
  rules(
    `
    for $P in strict:
      t@trunc[nsw](x) $P C = x $P sext(C to x)   if t is free to move to the width of x
    for $P in == != <u >u:
      t@trunc[nuw](x) $P C = x $P zext(C to x)   if t is free to move to the width of x
    trunc((x >>s D) | (-x >>u D)) <s C = x <s 1   if C == 1 and C >s 0 and D == (width(x) - 1)

    for ($P $Q) in (== >=u) (!= <u):
      t@trunc(S << y) $P 0 = y $Q (width(t) - log2(S))   if S is a power of two and log2(S) <u width(t)
    for $P in == !=:
      trunc(S << y) $P C = y $P (log2(zext(C to y)) - log2(S))
        if S is a power of two and C is a power of two and S <=u zext(C to y)
      t@{trunc(x)} $P C = (x & zext(C | -1 to x)) $P zext(C to x)
        if t is free to move to the width of x`,
    WIDTHS,
  ),
  KNOWN_HIGH_BITS,
  rules(`
    for $op in >>u >>s:
      for ($P $Z) in (<s 0) (>s -1):
        t@trunc(x $op D) $P $Z = x $P $Z   if (width(x) - D) == width(t)`),
];

/** A bound at a power of two from either end tests some bits, which a mask can pick without the cast. */
const TRUNCATED_BITS = rules(`
  {trunc(x)} <u C = (x & zext(-C to x)) == 0   if C is a power of two
  {trunc(x)} >u C = (x & zext(~C to x)) != 0   if (C + 1) is a power of two
  {trunc(x)} <u C = (x & M) != M               if C is a high mask where M = zext(C to x)
  {trunc(x)} >u C = (x & M) == M               if (C + 1) is a high mask where M = zext(C + 1 to x)
  {trunc(x)} <s C = (x & zext(C ^ MIN to x)) != 0   if C == 0
  {trunc(x)} >s C = (x & zext(C ^ MAX to x)) == 0   if C == -1
  for ($P $Q $B) in (<s == C) (>s != C+1):
    {trunc(x)} $P C = (x & zext(-(($B) ^ MIN) to x)) $Q zext((C & 0) | MIN to x)
      if (($B) ^ MIN) is a power of two
    {trunc(x)} $P C = (x & zext(($B) ^ MIN to x)) $Q.inverse zext($B to x)
      if (($B) ^ MIN) is a high mask

  // A count of bits fits into a much narrower type.
  for $count in ctlz cttz:
    for $P in == != <u >u:
      {trunc(t@$count(x))} $P C = t $P zext(C to x)   if width(x) <=u zext(C | -1 to x) and t has one use
      {trunc(t@$count(x, true))} $P C = t $P zext(C to x)
        if (width(x) - 1) <=u zext(C | -1 to x) and t has one use`);

const EXTENSIONS = rules(`
  // Both extensions keep unsigned order. Only sext keeps signed order, and zext makes it unsigned.
  for $P in relations:
    zext(x) $P zext(y) = x $P.unsigned y
    sext(x) $P sext(y) = x $P y
  for $P in comparisons:
    zext(x) $P K = x $P.unsigned trunc(K to x)   if trunc(K to x) is nuw
    sext(x) $P K = x $P trunc(K to x)            if trunc(K to x) is nsw
  // The constant lies between the positive values and the negative ones.
  sext(x) <u C = x >s -1   if sext(trunc(C to x) to C) != C unless x is a vector
  sext(x) >u C = x <s 0    if sext(trunc(C to x) to C) != C unless x is a vector
  for $P in == !=:
    zext(a) $P[in order] sext(b) = (a | b) $P false
    sext(a) $P[in order] zext(b) = (a | b) $P false`);

/** Extensions from two widths need to go only as far as the greater. A `zext nneg` is a `sext` too. */
const UNLIKE_EXTENSIONS = combine(['icmp'], (inst, cx) => {
  const { left, right, details } = inst;
  if (!isExtension(left) || !isExtension(right)) return false;
  const isSigned = left.opcode === 'sext' || right.opcode === 'sext';
  if (isSigned && [left, right].some((side) => is(side, 'zext') && !side.has(Flag.nneg)))
    return false;
  const [x, y] = [left.value, right.value];
  if (x.type !== y.type && !left.hasOneUse && !right.hasOneUse) return false;
  const { type } = scalarWidth(x.type) < scalarWidth(y.type) ? y : x;
  const predicate = isSigned
    ? details.predicate
    : (details.predicate.replace(/^s/, 'u') as IntegerPredicate);
  const extension = isSigned ? 'sext' : 'zext';
  return cx.replace(inst, why`${inst} can compare ${x} and ${y} at the width of the wider`, (b) =>
    b.compare(predicate, b.cast(extension, x, type), b.cast(extension, y, type)),
  );
});

const INVERSE_CASTS = { ptrtoint: 'inttoptr', inttoptr: 'ptrtoint' } as const;

/** An address compares in the same way as a pointer and as an integer of its width. */
const ADDRESS_CASTS = combine(['icmp'], (inst, cx) => {
  const { left, right, details } = inst;
  if (!is(left, 'ptrtoint') && !is(left, 'inttoptr')) return false;
  const x = left.value;
  const isAlike = is(right, left.opcode) && right.value.type === x.type;
  if (!isAlike && !isConstant(right)) return false;
  if (laneWidth(x.type, cx.query) !== laneWidth(left.type, cx.query)) return false;
  return cx.replace(inst, why`${left} changes no bit, so ${inst} can compare ${x} itself`, (b) =>
    b.compare(
      details.predicate,
      x,
      isAlike ? right.value : b.cast(INVERSE_CASTS[left.opcode], right, x.type),
    ),
  );
});

const ROUND_TRIP = combine(['icmp'], (inst, cx) => {
  for (const [at, side] of inst.operands.entries()) {
    const number = is(side, 'inttoptr') ? side.value : undefined;
    if (!is(number, 'ptrtoint') || number.value.type !== side.type) continue;
    if (laneWidth(number.type, cx.query) !== laneWidth(side.type, cx.query)) continue;
    const reason = why`${side} has the address of ${number.value}, which is all that ${inst} looks at`;
    return cx.change(inst, reason, () => setOperand(inst, at, number.value));
  }
  return false;
});

export const CASTS: Combines = [
  needing(['inttoptr'], ROUND_TRIP),
  needing(['ptrtoint', 'inttoptr'], ADDRESS_CASTS),
  TRUNCATED_BITS,
  EXTENSIONS,
  needing(['zext', 'sext'], UNLIKE_EXTENSIONS),
];
