/** Comparisons whose invariant parts can be brought together. */
import { queryAt } from '../../../core/analysis/values/query';
import { valueRange } from '../../../core/analysis/values/value-range';
import { setDetails, setFlags, setOperand, takeName } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { is, type Instruction } from '../../../core/ir/instruction';
import { logicalOperands } from '../../../core/pattern/match';
import {
  inverseIntegerPredicate,
  isEqualityPredicate,
  isSignedPredicate,
  swappedPredicate,
} from '../../../core/ir/predicates';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { limitsOf } from '../../../core/numeric/range';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { eraseKeepingDebugInfo, replaceAndErase } from '../../../core/transform/dead-code';
import { variantFirst, type Edit, type Site } from './site';

/** `variant < bound`, or another ordering. */
interface Test {
  readonly inst: Instruction;
  readonly predicate: IntegerPredicate;
  readonly variant: Value;
  readonly bound: Value;
}

function asTest(inst: Value, site: Site): Test | undefined {
  if (!is(inst, 'icmp') || inst.left.type.kind !== 'integer') return undefined;
  const operands = variantFirst(inst, site);
  const { predicate } = inst.details;
  if (!operands || isEqualityPredicate(predicate)) return undefined;
  const [variant, bound] = operands;
  const turned = variant === inst.left ? predicate : swappedPredicate(predicate);
  return { inst, predicate: turned, variant, bound };
}

/** `x + c < d` is `x < d - c`, if neither side can wrap. So too for `x - c` and `c - x`. */
export function moveOffset(inst: Instruction, site: Site): Edit | undefined {
  const test = asTest(inst, site);
  const sum = test?.variant;
  if (!test || !(is(sum, 'add') || is(sum, 'sub')) || !sum.hasOneUse) return undefined;
  const signedness = isSignedPredicate(test.predicate) ? 'signed' : 'unsigned';
  const flag = signedness === 'signed' ? Flag.nsw : Flag.nuw;
  const operands = variantFirst(sum, site);
  if (!operands || !sum.has(flag)) return undefined;
  const [variant, offset] = operands;
  const isNegated = is(sum, 'sub') && variant === sum.right;
  const opcode = is(sum, 'sub') && !isNegated ? 'add' : 'sub';
  const sides = isNegated ? [offset, test.bound] : [test.bound, offset];

  const query = queryAt(site.preheader.terminator);
  const [a, b] = sides.map((side) => valueRange(side, query, signedness).bounds(signedness));
  const [low, high] = opcode === 'add' ? [a[0] + b[0], a[1] + b[1]] : [a[0] - b[1], a[1] - b[0]];
  const [least, greatest] = limitsOf(scalarWidth(sum.type), signedness);
  if (low < least || high > greatest) return undefined;
  return (before) => {
    setOperand(inst, 0, variant);
    setOperand(inst, 1, before.binary(opcode, sides[0], sides[1], 'invariant.op', flag));
    setDetails(inst, { predicate: isNegated ? swappedPredicate(test.predicate) : test.predicate });
    setFlags(inst, 0);
    eraseKeepingDebugInfo(sum);
  };
}

/** `x < c && x < d` is `x < min(c, d)`. */
export function joinBounds(inst: Instruction, site: Site): Edit | undefined {
  const either = logicalOperands(inst, 'or');
  const sides = either ?? logicalOperands(inst, 'and') ?? [];
  const tests = sides.flatMap((side) => (side.hasOneUse && asTest(side, site)) || []);
  if (tests.length !== 2) return undefined;
  const [first, second] = tests;
  if (first.predicate !== second.predicate || first.variant !== second.variant) return undefined;
  const strictest = either ? inverseIntegerPredicate(first.predicate) : first.predicate;
  const name =
    `${strictest[0] === 's' ? 's' : 'u'}${strictest[1] === 'l' ? 'min' : 'max'}` as const;
  return (before, inside) => {
    // A select ignores poison in its second test when the first one decides.
    const other = is(inst, 'select')
      ? before.freeze(second.bound, `${second.bound.name}.fr`)
      : second.bound;
    const extremum = declareIntrinsic(inst.fn.module, `llvm.${name}`, [other.type]);
    const bound = before.call(extremum, [first.bound, other], `invariant.${name}`);
    const joined = inside.compare(first.predicate, first.variant, bound);
    takeName(joined, inst);
    replaceAndErase(inst, joined);
    for (const test of tests) eraseKeepingDebugInfo(test.inst);
  };
}
