/** A shift by a constant moves above an operation with a constant, which lets both meet their kin. */
import { rules } from '../combine';

export const SHIFT_BEFORE_OPERATION = rules(`
  for ($shift $op) in (<< +) (<< &) (<< |) (>>u &) (>>u |) (>>s &) (>>s |) (>>s ^):
    {x $op C} $shift D = (x $shift D) $op (C $shift D)
    {c ? {x $op C} : x} $shift D = c ? (t $op (C $shift D)) : t    unless x is a constant where t = x $shift D
    {c ? x : {x $op C}} $shift D = c ? t : (t $op (C $shift D))    unless x is a constant where t = x $shift D
  // A \`not\` would turn into a plain \`xor\`, of which less is known.
  for $shift in << >>u:
    {x ^ C} $shift D = (x $shift D) ^ (C $shift D)    if C != -1
    {c ? {x ^ C} : x} $shift D = c ? (t ^ (C $shift D)) : t    if C != -1 where t = x $shift D
    {c ? x : {x ^ C}} $shift D = c ? t : (t ^ (C $shift D))    if C != -1 where t = x $shift D
`);
