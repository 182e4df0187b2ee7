/**
 * Turns a chain of comparisons of one value into a switch, or into a test of one range.
 *
 *   br (%x == 4 || %x == 9), label %yes, label %no
 *   =>
 *   switch i8 %x, label %no [ i8 9, label %yes  i8 4, label %yes ]
 */
import type { ConditionalBranch } from '../../../../core/analysis/block-shape';
import { isNeverUndefOrPoison } from '../../../../core/analysis/poison';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { constantInt, integerOfType, type ConstantInt } from '../../../../core/ir/constants';
import { createBranch, createSwitch } from '../../../../core/ir/create';
import { Flag } from '../../../../core/ir/flags';
import { is, type Instruction } from '../../../../core/ir/instruction';
import { complementedValue, logicalOperands, match } from '../../../../core/pattern/match';
import { inverseIntegerPredicate } from '../../../../core/ir/predicates';
import { integerType, scalarWidth } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import {
  allOnes,
  isPowerOfTwo,
  signedMin,
  wrap,
  type IntegerPredicate,
} from '../../../../core/numeric/integer';
import { IntegerRange } from '../../../../core/numeric/range';
import { spendFuel } from '../../../../core/support/fuel';
import { counted } from '../../../../core/support/words';
import { setWeights, weightsOf, type Weights } from '../../../../core/transform/branch-weights';
import { replaceTerminator } from '../../../../core/transform/edges';
import { addPredecessorLike } from '../../../../core/transform/phis';
import { splitBlock } from '../../../../core/transform/split-blocks';
import { swapTerminator } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { Context } from '../options';
import { ascending, asInteger, caseValueOf } from '../../../../core/transform/switch-cases';

/** A comparison with a range counts as that many cases. */
const MAX_RANGE_SIZE = 8n;

/** "`subject` is one of `values`". */
interface Membership {
  readonly subject: Value;
  readonly values: readonly bigint[];
}

export function turnComparesIntoSwitch(branch: ConditionalBranch, cx: Context): boolean {
  const { condition } = branch;
  // `x != 4 && x != 9` is the same chain, with the successors exchanged.
  const isOr = logicalOperands(condition, 'or') !== undefined;
  const terms = termsOf(condition, isOr ? 'or' : 'and');
  if (terms.length < 2) return false;
  const tests = terms.map((term) => membershipOf(term, isOr));
  const subjects = tests.flatMap((test) => test?.subject ?? []);
  const isAbout = (subject: Value): number => subjects.filter((other) => other === subject).length;
  // One term may be about something else. It is then tested first, by a branch of its own.
  const subject = subjects.slice(0, 2).find((one) => isAbout(one) >= Math.max(terms.length - 1, 2));
  if (!subject) return false;
  const extra = terms.find((_, at) => tests[at]?.subject !== subject);
  const found = tests.flatMap((test) => (test?.subject === subject ? test.values : []));
  const values = found.toSorted(ascending).filter((value, at, all) => value !== all[at - 1]);
  if (extra && values.length < 2) return false;

  cx.rewrite(
    why`${condition} asks whether ${subject} is one of ${counted(values.length, 'value')},
      which one test can tell`,
    () => {
      const [hit, miss] = isOr ? branch.successors : branch.successors.toReversed();
      const weights = isOr ? weightsOf(branch) : weightsOf(branch)?.toReversed();
      if (extra) testFirst(extra, branch, isOr);
      dispatchOn({ subject, values }, branch, [hit, miss], weights);
    },
  );
  return true;
}

/** The leaves of a tree of `&&` or of `||`, each once, from left to right. */
function termsOf(root: Value, opcode: 'and' | 'or'): Value[] {
  const terms: Value[] = [];
  const seen = new Set([root]);
  const stack = [root];
  for (let value = stack.pop(); value; value = stack.pop()) {
    spendFuel();
    const sides = logicalOperands(value, opcode);
    if (!sides) terms.push(value);
    for (const side of sides?.toReversed() ?? []) {
      if (!seen.has(side)) stack.push(side);
      seen.add(side);
    }
  }
  return terms;
}

/** The values for which the term has this outcome, if they are few. */
function membershipOf(term: Value, outcome: boolean): Membership | undefined {
  const negated = complementedValue(term);
  const [test, wanted] = negated ? [negated, !outcome] : [term, outcome];
  if (is(test, 'trunc') && test.has(Flag.nuw)) {
    return { subject: test.value, values: [BigInt(wanted)] };
  }
  if (!is(test, 'icmp')) return undefined;
  const bound = caseValueOf(test.right, test.fn.module);
  if (!bound) return undefined;
  const { left, details } = test;
  const predicate = wanted ? details.predicate : inverseIntegerPredicate(details.predicate);
  if (predicate === 'eq') {
    return ignoringOneBit(left, bound) ?? { subject: left, values: [bound.value] };
  }

  const { width } = bound.type;
  const shifted = match(left, 'x + C');
  const range = IntegerRange.where(predicate, bound.value, width).shiftedBy(-(shifted?.C ?? 0n));
  if (range.isEmpty || range.size > MAX_RANGE_SIZE || range.isFull) return undefined;
  const values = Array.from({ length: Number(range.size) }, (_, at) =>
    wrap(range.lower + BigInt(at), width),
  );
  return { subject: shifted?.x ?? left, values };
}

/** `(x & ~32) == 65` and `(x | 32) == 97` both say that x is 65 or 97. */
function ignoringOneBit(left: Value, { value, type }: ConstantInt): Membership | undefined {
  const [cleared, set] = [match(left, 'x & C'), match(left, 'x | C')];
  const bit = cleared ? wrap(~cleared.C, type.width) : (set?.C ?? 0n);
  const subject = (cleared ?? set)?.x;
  if (!subject || !isPowerOfTwo(bit) || (value & bit) !== (cleared ? 0n : bit)) return undefined;
  return { subject, values: [value, value ^ bit] };
}

function testFirst(extra: Value, branch: ConditionalBranch, isOr: boolean): void {
  const head = branch.block;
  const hit = branch.successors[isOr ? 0 : 1];
  const rest = splitBlock(branch, 'switch.early.test');
  // Another term might have decided the chain, and then poison in this one did no harm.
  const safe = isNeverUndefOrPoison(extra) ? extra : new Builder(head.terminator).freeze(extra);
  replaceTerminator(head, isOr ? createBranch(safe, hit, rest) : createBranch(safe, rest, hit));
  addPredecessorLike(hit, head, rest);
}

function dispatchOn(
  { subject, values }: Membership,
  branch: Instruction,
  [hit, miss]: readonly BasicBlock[],
  weights: Weights | undefined,
): void {
  const { block } = branch;
  const builder = new Builder(branch);
  const number = asInteger(builder, subject, block.fn.module);
  const type = integerType(scalarWidth(number.type));
  const range = IntegerRange.between(type.width, values[0], values[values.length - 1]);
  if (range.size === BigInt(values.length)) {
    setWeights(
      swapTerminator(block, createBranch(testRange(builder, number, range), hit, miss)),
      weights,
    );
    return;
  }
  const cases = values
    .toReversed()
    .map((value) => ({ value: constantInt(type, value), block: hit }));
  for (let edge = 1; edge < cases.length; edge++) addPredecessorLike(hit, block, block);
  const inst = swapTerminator(block, createSwitch(number, miss, cases));
  setWeights(inst, weights && [weights[1], ...cases.map(() => weights[0] / BigInt(cases.length))]);
}

/** One comparison that tells whether the value is in the range, with an addition if it must be. */
function testRange(builder: Builder, value: Value, range: IntegerRange): Value {
  const { lower, upper, size, width } = range;
  const compare = (predicate: IntegerPredicate, bound: bigint, left = value): Value =>
    builder.compare(predicate, left, integerOfType(value.type, bound));
  if (range.isFull) return compare('uge', 0n);
  if (size === 1n) return compare('eq', lower);
  if (size === allOnes(width)) return compare('ne', upper);
  if (lower === 0n || lower === signedMin(width)) {
    return compare(lower === 0n ? 'ult' : 'slt', upper);
  }
  if (upper === 0n || upper === signedMin(width)) {
    return compare(upper === 0n ? 'uge' : 'sge', lower);
  }
  return compare('ult', size, builder.binary('add', value, integerOfType(value.type, -lower)));
}
