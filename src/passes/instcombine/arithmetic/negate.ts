/** Addition commutes and subtraction does not, so `x - y` becomes `x + -y` where `-y` is free. */
import { Flag } from '../../../core/ir/flags';
import { is, type BinaryInstruction } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import { isPowerOfTwo, signedMin, wrap } from '../../../core/numeric/integer';
import { isImmediate, match, uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, flatten, needing, rules, type Combines } from '../combine';
import { freeNegation } from '../shared/negation';

export const ADD_NEGATION = combine(['sub'], (inst, cx) => {
  const { left, right } = inst;
  const savesOne = match(left, '0') !== undefined;
  if (savesOne && isPartOfAbs(inst)) return false;
  const negate = freeNegation(right, { savesOne, cannotOverflow: savesOne && inst.has(Flag.nsw) });
  if (!negate) return false;
  return cx.replace(
    inst,
    why`Moved the minus sign of ${inst} into ${right}, which absorbs it`,
    (builder) => (savesOne ? negate(builder) : builder.binary('add', negate(builder), left)),
  );
});

/** A minus sign that found no place to go stays as it is: the rules for differences pass it by. */
export function exceptOnNegation(combines: Combines): Combines {
  return () =>
    flatten(combines).map((inner) => ({
      ...inner,
      apply: (inst, cx) => !(is(inst, 'sub') && match(inst.left, '0')) && inner.apply(inst, cx),
    }));
}

/** `c ? x : -x` is easier to recognize as it is. */
function isPartOfAbs(negation: BinaryInstruction): boolean {
  return negation.uses.some(
    ({ user, index }) =>
      is(user, 'select') && index > 0 && user.operand(3 - index) === negation.right,
  );
}

/** `x * -8` is `-x * 8`, which is a shift. */
export const NEGATE_FACTOR = combine(['mul'], (inst, cx) => {
  const { left, right } = inst;
  if (!left.hasOneUse || !isImmediate(right)) return false;
  const lanes = (right.kind === 'aggregate' ? right.operands : [right]).filter(
    ({ kind }) => kind !== 'poison',
  );
  const width = scalarWidth(inst.type);
  const powers = lanes.map((lane) => wrap(-(uniformInteger(lane) ?? 0n), width));
  if (!powers.every(isPowerOfTwo)) return false;
  const cannotOverflow = inst.has(Flag.nsw);
  const negate = freeNegation(left, { savesOne: true, cannotOverflow });
  if (!negate) return false;
  const flags = cannotOverflow && !powers.includes(signedMin(width)) ? Flag.nsw : 0;
  return cx.replace(
    inst,
    why`Moved the minus sign of ${right} into ${left}, so that ${inst} multiplies by a power of two`,
    (builder) => builder.binary('mul', negate(builder), builder.negate(right), '', flags),
  );
});

/** `a * -x` is `-a * x`, which is a gain if `-a` is free. */
export const CANCEL_SIGNS = needing(
  ['sub'],
  combine(['mul'], (inst, cx) => {
    const x = match(inst.right, '-x')?.x;
    const negate = x && freeNegation(inst.left, { savesOne: false, cannotOverflow: false });
    if (!negate) return false;
    return cx.replace(
      inst,
      why`Moved the minus sign of ${inst.right} into ${inst.left}, which absorbs it`,
      (builder) => builder.binary('mul', negate(builder), x),
    );
  }),
);

/** `~x` is `-x - 1`, and has the ones that `x` lacks. */
export const ADD_INVERSES = rules(`
  x +[in order] y = -2 - (inverted(x) + inverted(y))    if x is cheaper inverted and y is cheaper inverted
  for $plus in + |[disjoint]:
    {ctpop(x)} $plus K = (K + width(x)) - ctpop(inverted(x))    if x is cheaper inverted
`);

export const SUBTRACT_INVERSES = rules(`
  x - y = inverted(y) - inverted(x)
    if either x is cheaper inverted or y is cheaper inverted
    and x is free to invert and y is free to invert
  K - {ctpop(x)} = ctpop(inverted(x)) + (K - width(x))    if x is cheaper inverted
`);
