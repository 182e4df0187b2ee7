/** Ways in which programs test for overflow. Each becomes the intrinsic that says so. */
import { signBitCount } from '../../../core/analysis/values/sign-bits';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { replaceAllUses, setOperand } from '../../../core/ir/edit';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { integerType, scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { allOnes, bitLength, powerOfTwo } from '../../../core/numeric/integer';
import { match } from '../../../core/pattern/match';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';
import { fromEitherSide } from './questions';

type Checked = 'sadd' | 'smul' | 'umul';

function callChecked(
  builder: Builder,
  name: Checked,
  x: Value,
  y: Value,
  label: string = name,
): Value {
  const callee = declareIntrinsic(builder.fn.module, `llvm.${name}.with.overflow`, [x.type]);
  return builder.call(callee, [x, y], label);
}

function otherUsers(value: Value, known: Value): Value[] {
  return value.users.filter((user) => user !== known);
}

/** `(x + y) + 128 >u 255`, of two extended bytes, asks whether their sum fits into a byte. */
export const WIDENED_SIGNED_SUM = needing(
  ['add'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    if (details.predicate !== 'ugt' || right.kind !== 'int' || !left.hasOneUse) return false;
    const width = bitLength(right.value);
    const spare = scalarWidth(left.type) - width;
    if (![8, 16, 32].includes(width) || spare === 0 || right.value !== allOnes(width)) return false;
    const parts = match(left, 't@(x + y) + C', { C: powerOfTwo(width - 1) });
    if (!parts || !is(parts.t, 'add')) return false;
    const { t: sum, x, y } = parts;
    if ([x, y].some((term) => signBitCount(term, cx.query) <= spare)) return false;
    const isNarrow = (user: Value): boolean => is(user, 'trunc') && scalarWidth(user.type) <= width;
    if (!otherUsers(sum, left).every(isNarrow)) return false;
    return cx.replace(
      inst,
      why`${inst} asks whether ${sum} overflows ${width} signed bits`,
      (builder) => {
        const early = new Builder(sum);
        const [a, b] = [x, y].map((term) =>
          early.cast('trunc', term, integerType(width), `${term.name}.trunc`),
        );
        const checked = callChecked(early, 'sadd', a, b);
        replaceAllUses(
          sum,
          early.cast('zext', early.extractValue(checked, [0], 'sadd.result'), sum.type),
        );
        cx.worklist.push(sum);
        return builder.extractValue(checked, [1]);
      },
    );
  }),
);

/** `zext(x) * zext(y) >u 255`, of two bytes, asks whether their product fits into a byte. */
const WIDENED_PRODUCT = combine(['icmp'], (inst, cx) => {
  const { left: product, right, details } = inst;
  const parts = right.kind === 'int' && match(product, 'zext(x) *[nuw] zext(y)');
  if (!parts || !is(product, 'mul')) return false;
  const { type } = scalarWidth(parts.x.type) < scalarWidth(parts.y.type) ? parts.y : parts.x;
  const width = scalarWidth(type);
  const limit = { ugt: allOnes(width), ult: powerOfTwo(width) }[details.predicate as string];
  if (integerValue(right) !== limit) return false;
  const users = otherUsers(product, inst);
  const needsLowBitsOnly = (user: Value): user is Instruction =>
    is(user, 'trunc')
      ? scalarWidth(user.type) <= width
      : is(user, 'and') && (integerValue(user.right) ?? Infinity) <= allOnes(width);
  if (!users.every(needsLowBitsOnly)) return false;
  return cx.replace(
    inst,
    why`${inst} asks whether ${product} overflows ${width} bits`,
    (builder) => {
      const early = new Builder(product);
      const [x, y] = [parts.x, parts.y].map((factor) => early.cast('zext', factor, type));
      const checked = callChecked(early, 'umul', x, y);
      const low = users.length > 0 ? early.extractValue(checked, [0], 'umul.value') : product;
      for (const user of users) {
        cx.worklist.pushUsers(user);
        cx.worklist.push(user);
        if (is(user, 'and')) {
          const masked = early.binary(
            'and',
            low,
            integerOfType(type, integerValue(user.right) ?? 0n),
          );
          replaceAllUses(user, early.cast('zext', masked, user.type));
        } else if (user.type === type) replaceAllUses(user, low);
        else setOperand(user, 0, low);
      }
      if (details.predicate === 'ugt') return builder.extractValue(checked, [1]);
      return builder.not(early.extractValue(checked, [1]));
    },
  );
});

/** A product that has overflowed cannot be divided back: `(x * y) / x != y`. */
const DIVIDED_BACK = fromEitherSide((inst, { predicate, left, right: y }, cx) => {
  if ((!is(left, 'udiv') && !is(left, 'sdiv')) || !left.hasOneUse) return false;
  const [product, x] = left.operands;
  if (!isEqualityPredicate(predicate) || !is(product, 'mul') || !match(product, 'x * y', { x, y }))
    return false;
  return cx.replace(inst, why`${inst} asks whether ${product} overflows`, (builder) => {
    const isShared = !product.hasOneUse;
    const at = isShared ? new Builder(product) : builder;
    const checked = callChecked(at, left.opcode === 'udiv' ? 'umul' : 'smul', x, y, 'mul');
    if (isShared) {
      cx.worklist.pushUsers(product);
      cx.worklist.push(product);
      replaceAllUses(product, at.extractValue(checked, [0], 'mul.val'));
    }
    const overflows = at.extractValue(checked, [1], 'mul.ov');
    return predicate === 'ne' ? overflows : at.not(overflows, 'mul.not.ov');
  });
});

export const PRODUCT_OVERFLOWS: Combines = [
  rules(`
    {-1 /u x} <u y = overflow(umul.with.overflow(x, y))
    {-1 /u x} >=u y = ~overflow(umul.with.overflow(x, y))`),
  needing(['udiv', 'sdiv'], DIVIDED_BACK),
];

export const CHECKED_ALREADY: Combines = [
  needing(['mul'], WIDENED_PRODUCT),
  rules(`
    result(t@uadd.with.overflow(x, y)) <u x = overflow(t)
    result(t@uadd.with.overflow(x, 1)) == 0 = overflow(t)
    result(t@uadd.with.overflow(x, -1)) != -1 = overflow(t)`),
];
