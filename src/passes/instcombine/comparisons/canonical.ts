/**
 * One way to write each comparison, so that the other rules need to know only that one. After these,
 * a comparison with a constant is an equality or a strict order, and booleans are not compared.
 */
import { constantAggregate, isUndefOrPoison } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { isEqualityPredicate, isTrueWhenEqual } from '../../../core/ir/predicates';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { why } from '../../reason';
import { combine, rules, type Combines } from '../combine';
import { canInvertUsers, invertCompare } from '../shared/invert-users';

export const BOOLEANS = rules(`
  // Read as signed, true is -1, and so the lesser.
  for ($P $B) in (== false) (<=u false) (>=s false) (!= true) (<u true) (>s true):
    a $P $B = ~a
  a == b = ~(a ^ b)    if a is a boolean
  a != b = a ^ b       if a is a boolean
  a <u b = ~a & b      if a is a boolean
  a <s b = ~b & a      if a is a boolean
  a <=u b = ~a | b     if a is a boolean
  a <=s b = ~b | a     if a is a boolean`);

function isLoose(predicate: IntegerPredicate): boolean {
  return !isEqualityPredicate(predicate) && isTrueWhenEqual(predicate);
}

/** Undef plus one could be anything, even the value at which the strict comparison goes wrong. */
const FILL_LANES = combine(['icmp'], (inst, cx) => {
  const { right } = inst;
  if (right.kind !== 'aggregate' || !isLoose(inst.details.predicate)) return false;
  const model = right.operands.find((lane) => lane.kind === 'int');
  if (!model || !right.operands.some(isUndefOrPoison)) return false;
  const lanes = right.operands.map((lane) => (isUndefOrPoison(lane) ? model : lane));
  return cx.change(inst, why`The undefined lanes of ${right} may as well be ${model}`, () =>
    setOperand(inst, 1, constantAggregate(right.type, lanes)),
  );
});

export const STRICT_ORDERS: Combines = [
  FILL_LANES,
  rules(`
    x <=u K = x <u (K + 1)   if K != -1
    x >=u K = x >u (K - 1)   if K != 0
    x <=s K = x <s (K + 1)   if K != MAX
    x >=s K = x >s (K - 1)   if K != MIN`),
];

/** Of a predicate and its inverse, `==` and the strict order are the canonical ones. */
export const INVERT_FOR_USERS = combine(['icmp'], (inst, cx) => {
  const { predicate } = inst.details;
  if ((predicate !== 'ne' && !isLoose(predicate)) || !canInvertUsers(inst)) return false;
  const reason = why`Inverted ${inst} to have a canonical predicate; its users make up for that`;
  return cx.change(inst, reason, () => invertCompare(inst, cx));
});

export const SIGN_TESTS = rules(`
  x >u C = x <s 0    if C == MAX
  x <u C = x >s -1   if C == MIN`);
