/** A shift by the width or more gives poison, so its amount may be taken to be small and not negative. */
import { rules } from '../combine';

export const EXTEND_AMOUNT = rules(`
  for $op in shifts:
    x $op {sext(n)} = x $op zext(n)
`);

export const SIMPLIFY_AMOUNT = rules(`
  // A constant takes the constant part of the amount at once.
  for $plus in +[nuw] |[disjoint]:
    K1 << (n $plus K2) = (K1 << K2) <<[nuw if it has nuw, nsw if it has nsw] n
    for $op in >>u >>s:
      K1 $op (n $plus K2) = (K1 $op K2) $op[exact?] n
  C <<[nuw] (n + D) = (C >>u -D) <<[nuw] n    if C != 0 and D <s 0 and -D <u width(C) and C >>u -D is exact
  C <<[nsw] (n + D) = (C >>u -D) << n         if C != 0 and D <s 0 and -D <u width(C) and C >>u -D is exact
  C >>u[exact] (n + D) = (C << -D) >>u[exact] n    if C != 0 and D <s 0 and -D <u width(C) and C << -D is nuw
  C >>s[exact] (n + D) = (C << -D) >>s[exact] n    if C != 0 and D <s 0 and -D <u width(C) and C << -D is nsw

  for ($op $flags) in (<< nuw?,nsw?) (>>u exact?) (>>s exact?):
    x $op {n %s K} = x $op[in place, $flags] (n & (K - 1))    if K is a power of two
    x $op (n | S) = x $op[in place, $flags] S    if S is the longest shift
`);
