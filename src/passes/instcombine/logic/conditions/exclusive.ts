/** The `xor` of two comparisons: exactly one of them holds. */
import { simplifyBinary } from '../../../../core/analysis/simplify';
import { Builder } from '../../../../core/ir/builder';
import { replaceUsesIf, setDetails } from '../../../../core/ir/edit';
import { is } from '../../../../core/ir/instruction';
import { inversePredicateOf } from '../../../../core/ir/predicates';
import { why } from '../../../reason';
import { combine, needing, rules, type Combines } from '../../combine';
import { canInvertUsers } from '../../shared/invert-users';
import { buildRangeTest, directTestFor } from '../../shared/range-test';
import { exactUnion, rangeTestsOf } from './ranges';
import { mergeOutcomes } from './same-operands';

const SAME_OPERANDS = combine(['xor'], (inst, cx) => {
  const { left, right } = inst;
  const merged = mergeOutcomes(left, right, (a, b) => a ^ b);
  return (
    merged &&
    cx.replace(inst, why`Merged ${left} and ${right} in ${inst}: ${merged.because}`, merged.make)
  );
});

const SAME_BIT = rules(`
  p@(x <s 0) ^ q@(y <s 0) = (x ^ y) <s 0                     if either p or q has one use
  p@(x >s -1) ^ q@(y >s -1) = (x ^ y) <s 0                   if either p or q has one use
  p@(x <s 0) ^[in order] q@(y >s -1) = (x ^ y) >s -1         if either p or q has one use
  p@(x >s -1) ^[in order] q@(y <s 0) = (x ^ y) >s -1         if either p or q has one use
  for $P in == !=:
    {(x & m) $P 0} ^ {(y & m) $P 0} = ((x ^ y) & m) != 0     if m is a power of two or zero
    {(x & m) $P 0} ^[in order] {(y & m) $P.inverse 0} = ((x ^ y) & m) == 0
      if m is a power of two or zero
`);

/** What is in one range or the other, and not in both. */
const RANGES = combine(['xor'], (inst, cx) => {
  const { left, right } = inst;
  if (!is(left, 'icmp') || !is(right, 'icmp') || left.left !== right.left) return false;
  const [a, b] = [left, right].map((side) => rangeTestsOf(side, true).at(0)?.range);
  if (!a || !b) return false;
  const [either, notBoth] = [exactUnion(a, b), exactUnion(a.inverse(), b.inverse())];
  const range = either && notBoth && exactUnion(either.inverse(), notBoth.inverse())?.inverse();
  if (!range) return false;
  const dying = Number(left.hasOneUse) + Number(right.hasOneUse);
  const needed = range.isEmpty || range.isFull ? 0 : directTestFor(range) ? 1 : 2;
  if (dying < needed) return false;
  const reason = why`${inst} tests whether ${left.left} is ${range.toString()}`;
  return cx.replace(inst, reason, (builder) => buildRangeTest(builder, left.left, range));
});

/** If `b` implies `a`, then `a ^ b` is `a & ~b`, of which much more is known. */
const ONE_IMPLIES_THE_OTHER = combine(['xor'], (inst, cx) => {
  const { left, right } = inst;
  if (!is(left, 'icmp') || !is(right, 'icmp')) return false;
  const weaker = simplifyBinary('or', left, right, cx.query);
  const stronger = weaker === left ? right : left;
  if (weaker !== left && weaker !== right) return false;
  if (simplifyBinary('and', left, right, cx.query) !== stronger || !canInvertUsers(stronger, inst))
    return false;
  const reason = why`${stronger} implies ${weaker}, so ${inst} holds where only ${weaker} does`;
  return cx.replace(inst, reason, (builder) => {
    setDetails(stronger, { predicate: inversePredicateOf(stronger) });
    if (!stronger.hasOneUse) {
      const not = new Builder(stronger.next ?? inst).not(stronger, `${stronger.name}.not`);
      cx.worklist.pushUsers(stronger);
      replaceUsesIf(stronger, not, ({ user }) => user !== not && user !== inst);
    }
    return builder.binary('and', left, right);
  });
});

export const EXCLUSIVE_COMPARISONS: Combines = [
  needing(['icmp'], SAME_OPERANDS),
  SAME_BIT,
  needing(['icmp'], RANGES),
  needing(['icmp'], ONE_IMPLIES_THE_OTHER),
];
