/** Equalities of two values that are not constants. Any step that can be undone may change sides. */
import { simplifyBinary } from '../../../core/analysis/simplify';
import { isNeverUndefOrPoison } from '../../../core/analysis/poison';
import type { Query } from '../../../core/analysis/values/query';
import type { Builder } from '../../../core/ir/builder';
import { Flag, NO_WRAP } from '../../../core/ir/flags';
import { foldBinary } from '../../../core/ir/fold';
import { is, isBinary } from '../../../core/ir/instruction';
import type { BinaryOpcode } from '../../../core/ir/opcodes';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';
import { selectLike } from '../shared/into-select';

const DIFFERING_BITS = rules(`
  for $P in == !=:
    // A single bit is in y or in ~y.
    (x & ~y) $P 0 = (x & y) $P.inverse 0   if x is a power of two
    for ($op $ext) in (>>u zext) (>>s sext):
      s@(x $op S) $P e@$ext(a) = (x <s 0) $P[in order] a
        if S == (width(x) - 1) and either s or e has one use

    (x ^ y) $P x = y $P 0
    (x ^ C) $P[in order] {y ^ D} = x $P[in order] (y ^ (C ^ D))
    (x ^ y) $P (x ^ z) = y $P z
    {x & z} $P {y & z} = ((x ^ y) & z) $P 0
    a@(z & K1) $P b@(z & K2) = (z & (K1 ^ K2)) $P 0   if either a or b has one use
    (z & K1) $P (z & K2) = (z & (K1 ^ K2)) $P 0       if (K1 ^ K2) is a high mask
    {x | K} $P {y | K} = ((x ^ y) & ~K) $P 0
    e@zext(x) $P m@(y & C) = x $P[in order] trunc(y to x)
      if C == lowBits(width(x) + (C & 0)) and either e or m has one use
    {x << C} $P {y << C} = ((x ^ y) & (-1 >>u C)) $P 0
    // Where x is needed anyway, a mask of it does for the shift and the truncation.
    {trunc({x >>u D})} $P C = (x & (zext(C | -1 to x) << D)) $P (zext(C to x) << D)
      if zext(C to x) << D is nuw unless x has one use unless x is a vector
  for ($P $Q) in (== <u) (!= >=u):
    for $op in >>u >>s:
      {x $op C} $P {y $op C} = (x ^ y) $Q (1 << C)
    // The high half only repeats the sign of the low one.
    h@trunc(x >>u C) $P s@(trunc(x) >>s D) = (x + (1 << (C - 1))) $Q (1 << C)
      if C == width(h) and (C << 1) == width(x) and D == (width(h) - 1) and either h or s has one use`);

const PERMUTATIONS = rules(`
  for $P in == !=:
    bswap(x) $P bswap(y) = x $P y
    bitreverse(x) $P bitreverse(y) = x $P y
    for $rotate in fshl fshr:
      $rotate(x, x, n) $P $rotate(y, y, n) = x $P y
      {$rotate(x, x, m)} $P[in order] {$rotate(y, y, n)} = y $P $rotate(x, x, m - n)
        if ctpop(width(x)) == 1
      a@$rotate(x, x, K1) $P[in order] b@$rotate(y, y, K2) = y $P $rotate(x, x, (K1 + width(x)) - K2)
        if K1 <u width(x) and K2 <u width(x) and either a or b has one use
    {fshr(x, x, n)} $P x = x $P[in order] fshl(x, x, n)`);

const SINGLE_BITS = rules(`
  for $P in == !=:
    t@(x & y) $P y = t $P.inverse 0   if y is a power of two
    {x ^ K} $P y = (x ^ y) $P K       if y is not a constant
    // Rounding up to a multiple leaves only multiples alone.
    {{x + C} & D} $P x = (x & C) $P 0   if C is a low mask and D == ~C
    // Adding, subtracting or flipping a bit all flip it.
    for $op in + - ^:
      {(x $op y) & y} $P y = (x & y) $P 0   if y is a power of two or zero
      {(x $op y) & y} $P 0 = (x & y) $P y   if y is a power of two or zero`);

/** An operation and an operand with which to undo one step of a value. */
type Undoing = readonly [opcode: BinaryOpcode, operand: Value];

function undoingsOf(value: Value, looksIntoSelect = true): Undoing[] {
  if (value.kind !== 'instruction' || !value.hasOneUse) return [];
  if (is(value, 'select') && looksIntoSelect)
    return [value.trueValue, value.falseValue].flatMap((arm) => undoingsOf(arm, false));
  if (!isBinary(value)) return [];
  const { opcode, left, right } = value;
  if (opcode === 'shl' && isConstant(right) && value.flags & NO_WRAP)
    return [[value.has(Flag.nsw) ? 'ashr' : 'lshr', right]];
  if (opcode === 'sub') return [['add', right]];
  if (opcode !== 'add' && opcode !== 'xor') return [];
  return [right, left].map((operand) => [opcode === 'add' ? 'sub' : 'xor', operand]);
}

function isShifted(value: Value, original: Value, amount: Value): boolean {
  if (isConstant(original) && isConstant(amount))
    return foldBinary('shl', original, amount) === value;
  return is(value, 'shl') && value.left === original && value.right === amount;
}

function undone(
  value: Value,
  [opcode, operand]: Undoing,
  query: Query,
): ((builder: Builder) => Value) | undefined {
  const simplified = (part: Value): Value | undefined => {
    const result = simplifyBinary(opcode, part, operand, query, { mayChooseUndef: false });
    const losesBits =
      (opcode === 'lshr' || opcode === 'ashr') && result && !isShifted(part, result, operand);
    if (losesBits) return undefined;
    // A result that is no simpler could be undone again, for ever.
    return result === part || result?.kind === 'expression' ? undefined : result;
  };
  if (is(value, 'select') && value.hasOneUse) {
    const ifTrue = simplified(value.trueValue);
    const ifFalse = ifTrue && simplified(value.falseValue);
    return ifFalse && ((builder) => selectLike(builder, value, ifTrue, ifFalse));
  }
  const result = simplified(value);
  return result && (() => result);
}

/** `x + 5 == (c ? y + 5 : 7)` is `x == (c ? y : 2)`. */
const COMMON_OFFSET = combine(['icmp'], (inst, cx) => {
  const { left, right, details } = inst;
  if (!isEqualityPredicate(details.predicate)) return false;
  for (const undoing of [...undoingsOf(left), ...undoingsOf(right)]) {
    const makeLeft = undone(left, undoing, cx.query);
    const makeRight = makeLeft && undone(right, undoing, cx.query);
    if (!makeRight || !isNeverUndefOrPoison(undoing[1])) continue;
    const reason = why`Both sides of ${inst} get simpler by ${undoing[0]} with ${undoing[1]}`;
    return cx.replace(inst, reason, (b) => b.compare(details.predicate, makeLeft(b), makeRight(b)));
  }
  return false;
});

/** The exchange took place just if it found what it expected. */
const EXCHANGED = combine(['icmp'], (inst, cx) => {
  const { left, right, details } = inst;
  if (details.predicate !== 'eq' || !is(left, 'extractvalue')) return false;
  const exchange = left.operand(0);
  if (!is(exchange, 'cmpxchg') || exchange.has(Flag.weak) || left.details.positions[0] !== 0)
    return false;
  if (exchange.operand(1) !== right) return false;
  return cx.replace(inst, why`${exchange} already tells whether it found ${right}`, (builder) =>
    builder.extractValue(exchange, [1]),
  );
});

export const EQUALITIES: Combines = [
  DIFFERING_BITS,
  PERMUTATIONS,
  SINGLE_BITS,
  needing(['add', 'sub', 'xor', 'select'], COMMON_OFFSET),
  needing(['extractvalue'], EXCHANGED),
];
