/** The invariant parts of a condition, and the test of them that goes before the loop. */
import { dominatorTree } from '../../../core/analysis/dominators';
import type { Loop } from '../../../core/analysis/loops';
import { isNeverUndefOrPoison } from '../../../core/analysis/poison';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { FALSE, TRUE } from '../../../core/ir/constants';
import { createBranch } from '../../../core/ir/create';
import { setDebugLocation, setMetadata } from '../../../core/ir/edit';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { logicalOperands } from '../../../core/pattern/match';
import { weightsOf } from '../../../core/transform/branch-weights';
import { replaceTerminator } from '../../../core/transform/edges';

export type Junction = 'and' | 'or';

/** `select i1 %c, i1 true, i1 false` is `%c`. Unswitching leaves such selects behind. */
function withoutTrivialSelects(condition: Value): Value {
  let value = condition;
  while (is(value, 'select') && value.trueValue === TRUE && value.falseValue === FALSE) {
    value = value.condition;
  }
  return value;
}

/** Of a conditional branch, a switch or a select. */
export function conditionOf(test: Instruction): Value {
  return is(test, 'switch') ? test.condition : withoutTrivialSelects(test.operand(0));
}

export function junctionOf(condition: Value): Junction | undefined {
  return (['and', 'or'] as const).find((junction) => logicalOperands(condition, junction));
}

/** The invariant leaves of a tree of `and`s, or of `or`s. Any one of them can decide the whole. */
export function invariantLeaves(root: Value, loop: Loop): Value[] {
  const junction = junctionOf(root);
  if (!junction || !isInstruction(root)) return [];
  const leaves: Value[] = [];
  const seen = new Set<Value>([root]);
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const operand of node.operands.filter((value) => !isConstant(value))) {
      const inner = withoutTrivialSelects(operand);
      if (loop.isInvariant(operand)) leaves.push(operand);
      else if (isInstruction(inner) && logicalOperands(inner, junction) && !seen.has(inner)) {
        seen.add(inner);
        pending.push(inner);
      }
    }
  }
  return leaves;
}

/**
 * A branch on poison is undefined behaviour, and the loop might never have made this one.
 * Given the `block` of the new test, an earlier branch on the same value shows that it is no poison.
 */
export function frozen(value: Value, builder: Builder, block?: BasicBlock): Value {
  const isSafe = isNeverUndefOrPoison(value) || (block && wasTestedAbove(value, block));
  return isSafe ? value : builder.freeze(value, `${value.name}.fr`);
}

function wasTestedAbove(value: Value, block: BasicBlock): boolean {
  const tree = dominatorTree(block.fn);
  const isTestAbove = (user: Value): boolean =>
    (is(user, 'br') || is(user, 'switch')) && tree.strictlyDominates(user.block, block);
  return value.users.some(isTestAbove);
}

/** Where a test before the loop goes if it settles the test inside, and where if it does not. */
export interface Ways {
  readonly settled: BasicBlock;
  readonly open: BasicBlock;
}

/** Ends `block` in a test of whether the leaves alone decide the `original` branch. */
export function testLeaves(
  block: BasicBlock,
  leaves: readonly Value[],
  junction: Junction,
  { settled, open }: Ways,
  original: Instruction,
  trustsEarlierTests = false,
): void {
  const builder = new Builder(block.terminator);
  builder.debugLocation = undefined;
  const condition = leaves
    .map((leaf) => frozen(leaf, builder, trustsEarlierTests ? block : undefined))
    .reduce((all, leaf) => builder.binary(junction, all, leaf));
  const [ifTrue, ifFalse] = junction === 'or' ? [settled, open] : [open, settled];
  replaceWithHoisted(block, createBranch(condition, ifTrue, ifFalse));
  if (weightsOf(original)) setMetadata(block.terminator, 'prof', original.metadata('prof'));
}

/** The new terminator keeps its own debug location, or stays without one. */
export function replaceWithHoisted(block: BasicBlock, test: Instruction): void {
  const { debugLocation } = test;
  setDebugLocation(replaceTerminator(block, test), debugLocation);
}
