/**
 * A funnel shift joins two values and takes a window of the pair. With the same value twice it is a
 * rotate. Languages have no operator for either, so programs spell them with two shifts.
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { nearbyUsers } from '../../../core/analysis/values/assumptions';
import { scalarWidth } from '../../../core/ir/types';
import { match } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';

const TWO_SHIFTS = rules(
  `
  {x << S1} | {y >>u S2} = fshl(x, y, S1)      if S1 <u width(x) and S2 == (width(x) - S1)
  {x << K1} | {y >>u K2} = fshl(x, y, K1)      if K1 <u width(x) and K2 == (width(x) - K1)
  {x << z} | {y >>u {C - z}} = fshl(x, y, z)   if C == width(x) and z <u C
  {x << {C - z}} | {y >>u z} = fshr(x, y, z)   if C == width(x) and z <u C

  // Amounts modulo the width: a rotate by 0 is then x | x, where the form above is poison.
  for ($rotate $there $back) in (fshl << >>u) (fshr >>u <<):
    {x $there (z & C)} | {x $back (-z & C)} = $rotate(x, x, z)
      if C is the amount mask of x
    {x $there z} | {x $back (-z & C)} = $rotate(x, x, z)
      if C is the amount mask of x
    {x $there a@zext(z & C)} | {x $back zext(-z & C)} = $rotate(x, x, a)
      if zext(C to x) is the amount mask of x
`,
  {
    phrases: {
      'is the amount mask of': {
        meaning: '((v + 1) == width(w)) & ((v & (v + 1)) == 0)',
        hasObject: true,
      },
    },
  },
);

const MAX_USES_SEARCHED = 16;
const CONCATENATION = '(a@zext(x) << C) | b@zext(y)';

/** Two fields that are already joined in the other order need only a rotate. */
const SWAPPED_FIELDS = combine(['or'], (inst, cx) => {
  const parts = match(inst, CONCATENATION);
  if (!parts || !inst.operands.some((operand) => operand !== parts.b && operand.hasOneUse))
    return false;
  const { a, b, x, y, C } = parts;
  const rest = BigInt(scalarWidth(inst.type)) - C;
  if (C < scalarWidth(y.type) || rest < scalarWidth(x.type)) return false;
  const t = nearbyUsers(a, cx.fn, MAX_USES_SEARCHED).find(
    (other) =>
      match(other, '(b << C) | a', { a, b, C: rest }) &&
      dominatorTree(cx.fn).isAvailableAt(other, inst),
  );
  return (
    t &&
    cx.replace(
      inst,
      why`${inst} is ${t} with its two fields exchanged, which is a rotate`,
      (builder) => buildFormula(builder, 'fshl(t, t, C)', { t, C }),
    )
  );
});

const CONCATENATED_HALVES = rules(`
  for $reverse in bswap bitreverse:
    {zext($reverse(x))} | {{zext($reverse(y))} << C} = $reverse(zext(y to it) | (zext(x to it) << C))
      if C == width(x) and C == width(y) and C == (width(it) - C)

  // The upper half is all copies of the sign bit.
  {zext(x)} | {{zext(x >>s S)} << C} = sext(x)             if S == (width(x) - 1) and C == width(x) and C == (width(it) - C)
  {zext(l@sext(x))} | {{zext(h@sext(x >>s S))} << C} = sext(x)
    if S == (width(x) - 1) and C == width(h) and C == width(l) and C == (width(it) - C)
  {zext(l@sext(x))} | {{zext(l >>s S)} << C} = sext(x)   if S == (width(l) - 1) and C == width(l) and C == (width(it) - C)
`);

export const FUNNEL_SHIFTS: Combines = [
  TWO_SHIFTS,
  needing(['zext'], SWAPPED_FIELDS),
  CONCATENATED_HALVES,
];
