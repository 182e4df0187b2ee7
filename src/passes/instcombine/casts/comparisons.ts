/** An extended test of one bit needs no comparison: a shift brings the bit to where it is wanted. */
import { knownBits } from '../../../core/analysis/values/known-bits';
import { is } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { scalarType, scalarWidth } from '../../../core/ir/types';
import { bitLength, isPowerOfTwo } from '../../../core/numeric/integer';
import { uniformInteger } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';

/** For a value in which only one bit can be set. */
const EXTEND_ONLY_BIT = combine(['zext', 'sext'], (inst, cx) => {
  const { value: test, type } = inst;
  if (!is(test, 'icmp') || !isEqualityPredicate(test.details.predicate)) return false;
  const [x, compared] = [test.left, uniformInteger(test.right)];
  if (compared === undefined || scalarType(x.type).kind !== 'integer') return false;
  const bit = knownBits(x, cx.query).possibleOnes;
  if (!isPowerOfTwo(bit) || (compared !== 0n && compared !== bit)) return false;
  const isTrueIfSet = (test.details.predicate === 'ne') === (compared === 0n);
  const [place, top] = [BigInt(bitLength(bit) - 1), BigInt(scalarWidth(x.type) - 1)];
  const lowered = place === 0n ? 'x' : '(x >>u C)';
  let formula: string;
  if (is(inst, 'zext')) {
    // A shift, an `xor` and a cast would be one too many.
    const isShort = type === x.type || isTrueIfSet || place === 0n;
    if (compared !== 0n || !isShort || Number(place) + 1 === scalarWidth(type)) return false;
    formula = isTrueIfSet ? lowered : `${lowered} ^ 1`;
  } else {
    if (!test.hasOneUse || test.right.type.kind === 'vector') return false;
    formula = isTrueIfSet ? `${place === top ? 'x' : '(x << D)'} >>s E` : `${lowered} + -1`;
  }
  const reason = why`Only bit ${place} of ${x} can be set, so ${inst} is that bit, moved into place`;
  return cx.replace(inst, reason, (builder) => {
    const moved = buildFormula(builder, formula, { x, C: place, D: top - place, E: top });
    return builder.resize(inst.opcode, moved, type);
  });
});

export const EXTEND_COMPARISON: Combines = [
  rules(`
    zext(x <s 0) = zfit(x >>u (width(x) - 1))    if x is an integer
    sext(x <s 0) = sfit(x >>s (width(x) - 1))    if x is an integer
  `),
  needing(['icmp'], EXTEND_ONLY_BIT),
  rules(`
    zext({{x & (1 << n)} != 0}) = zfit((x >>u n) & 1)
    zext({{x & (1 << n)} == 0}) = (~x >>u n) & 1
    zext({{x & {1 << n}} == 0}) = zfit((~x >>u n) & 1)
  `),
];
