/**
 * Turns `__builtin_expect` into branch weights, which later passes read, and removes the call,
 * which would hide its value from them.
 *
 *   %e = call i1 @llvm.expect.i1(i1 %c, i1 true)
 *   br i1 %e, label %hot, label %cold       =>      br i1 %c, label %hot, label %cold, !prof !0
 *
 *                                                   !0 = !{!"branch_weights", !"expected", i32 2000, i32 1}
 */
import { isConditional } from '../../core/analysis/block-shape';
import {
  constantInt,
  FALSE,
  integerValue,
  poison,
  type ConstantInt,
} from '../../core/ir/constants';
import { setMetadata } from '../../core/ir/edit';
import {
  intrinsicOf,
  is,
  type CallLike,
  type Instruction,
  type Switch,
} from '../../core/ir/instruction';
import { mdString, ValueAsMetadata } from '../../core/ir/metadata';
import { isEqualityPredicate } from '../../core/ir/predicates';
import { I32, scalarWidth } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { numberOfFloat } from '../../core/numeric/float';
import { toSigned, wrap } from '../../core/numeric/integer';
import { replaceAndErase } from '../../core/transform/dead-code';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';

interface Options {
  readonly likely: number;
  readonly unlikely: number;
}
type Context = PassContext<Options>;

export const lowerExpect = definePass<Options>({
  name: 'lower-expect',
  className: 'LowerExpectIntrinsicPass',
  summary: 'Turn llvm.expect into branch weights',
  whenIdle: 'nothing calls llvm.expect',
  options: {
    likely: {
      default: 2000,
      flag: 'likely-branch-weight',
      summary: 'The weight of an expected edge',
    },
    unlikely: {
      default: 1,
      flag: 'unlikely-branch-weight',
      summary: 'The weight of any other edge',
    },
  },
  run(fn, cx) {
    for (const block of fn.blocks) {
      for (const inst of block.instructions.reverse()) {
        if (is(inst, 'switch')) weighCases(inst, cx);
        else if (isConditional(inst) || is(inst, 'select')) weighCondition(inst, cx);
        else if (isExpect(inst)) removeExpect(inst, cx);
      }
    }
  },
});

function isExpect(value: Value): value is CallLike {
  const name = intrinsicOf(value);
  return name === 'llvm.expect' || name === 'llvm.expect.with.probability';
}

interface Expectation {
  readonly call: CallLike;
  readonly expected: ConstantInt;
  readonly probability: number | undefined;
}

function expectationOf(call: Value): Expectation | undefined {
  if (!isExpect(call)) return undefined;
  const [expected, chance] = [call.operand(1), call.args.at(2)];
  const probability = chance?.kind === 'float' ? numberOfFloat(chance.value) : undefined;
  return expected.kind === 'int' ? { call, expected, probability } : undefined;
}

/** The weights of all edges together stay below 2^31, and none is 0. */
const PROBABILITY_SCALE = 2 ** 31 - 2;

/** Gives the expected edge its weight, and shares the rest among the others. */
function weigh(
  inst: Instruction,
  edge: number,
  { call, expected, probability }: Expectation,
  cx: Context,
): void {
  const count = is(inst, 'switch') ? inst.operandCount - 1 : 2;
  const weights = Array.from({ length: count }, (_, at) => {
    if (probability === undefined) return at === edge ? cx.options.likely : cx.options.unlikely;
    const share = at === edge ? probability : (1 - probability) / (count - 1);
    return Math.ceil(share * PROBABILITY_SCALE + 1);
  });
  const choice = is(inst, 'select') ? inst.operand(edge + 1) : inst.successors[edge];
  const reason = why`${call.operand(0)} is expected to be ${expected}, which makes ${inst} in ${inst.block} choose ${choice}: its weights are ${weights.join(' : ')}`;
  cx.rewrite(reason, () => {
    const numbers = weights.map((weight) => new ValueAsMetadata(constantInt(I32, weight)));
    const operands = [mdString('branch_weights'), mdString('expected'), ...numbers];
    setMetadata(inst, 'prof', inst.fn.module.metadata.tuple(operands));
  });
}

function weighCases(inst: Switch, cx: Context): void {
  const expectation = expectationOf(inst.condition);
  if (expectation) weigh(inst, inst.keys.indexOf(expectation.expected) + 1, expectation, cx);
}

/** The condition is the call itself, or tests it for equality with a constant. */
function weighCondition(inst: Instruction, cx: Context): void {
  const condition = inst.operand(0);
  const { predicate, left, right } = is(condition, 'icmp')
    ? { predicate: condition.details.predicate, left: condition.left, right: condition.right }
    : ({ predicate: 'ne', left: condition, right: FALSE } as const);
  const expectation = expectationOf(left);
  if (!expectation || right.kind !== 'int' || right.type.width > 64) return;
  if (!isEqualityPredicate(predicate)) {
    return cx.missed(
      why`${inst} in ${inst.block} gets no weights: ${condition} is not a test for equality`,
    );
  }
  const isTaken = (expectation.expected === right) === (predicate === 'eq');
  weigh(inst, isTaken ? 0 : 1, expectation, cx);
}

function removeExpect(call: CallLike, cx: Context): void {
  const expectation = expectationOf(call);
  if (expectation) weighPhiEdges(expectation, cx);
  // In code that never runs, a call may be its own argument.
  const value = call.operand(0) === call ? poison(call.type) : call.operand(0);
  cx.rewrite(why`${call} only passes on ${value}, which takes its place`, () =>
    replaceAndErase(call, value),
  );
}

/**
 * `__builtin_expect(a && b, 1)` expects a value of a phi. An edge that brings the phi another
 * constant is then unlikely.
 */
function weighPhiEdges(expectation: Expectation, cx: Context): void {
  const steps = new Set<Instruction>();
  let phi = expectation.call.operand(0);
  for (; isReversibleStep(phi) && !steps.has(phi); phi = phi.operand(0)) steps.add(phi);
  if (!is(phi, 'phi')) return;
  const isLikely = (expectation.probability ?? 1) > 0.5;
  for (const { value, block } of phi.incoming) {
    if (value.kind !== 'int') continue;
    const outcome = [...steps].reduceRight(afterStep, value.value);
    if (isLikely === (outcome === expectation.expected.value)) continue;
    const branch = [block, block.singlePredecessor]
      .map((each) => each?.terminator)
      .find((exit) => exit && isConditional(exit));
    if (!branch) continue;
    const edge = branch.successors.findLastIndex(
      (next) => next === block || (branch.block === block && next === phi.block),
    );
    if (edge >= 0) weigh(branch, isLikely ? 1 - edge : edge, expectation, cx);
  }
}

function isReversibleStep(value: Value): value is Instruction {
  return is(value, 'zext') || is(value, 'sext') || (is(value, 'xor') && value.right.kind === 'int');
}

function afterStep(bits: bigint, step: Instruction): bigint {
  if (is(step, 'xor')) return bits ^ (integerValue(step.right) ?? 0n);
  if (!is(step, 'sext')) return bits;
  return wrap(toSigned(bits, scalarWidth(step.value.type)), scalarWidth(step.type));
}
