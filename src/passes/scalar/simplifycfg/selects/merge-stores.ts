/**
 * Makes one store of two conditional stores to the same place. Their blocks are then empty, and
 * their branches can become selects.
 *
 *   if (p) *a = 1;
 *   if (q) *a = 2;      =>      if (p | q) *a = q ? 2 : 1;
 */
import { bodyOf, jumpTarget, type ConditionalBranch } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { poison } from '../../../../core/ir/constants';
import { createBranch, createJump, createStore } from '../../../../core/ir/create';
import { erase, setDebugLocation } from '../../../../core/ir/edit';
import { alwaysContinues, isUnorderedAccess, mayTouchMemory } from '../../../../core/ir/effects';
import { is, isBinary, type Instruction, type Store } from '../../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../../core/ir/values';
import { setWeights, weightsOf } from '../../../../core/transform/branch-weights';
import { weightsInSeries } from '../../../../core/transform/conditions';
import { replaceTerminator } from '../../../../core/transform/edges';
import { copyMetadata, mergeMetadata } from '../../../../core/transform/merge-metadata';
import { addPhi } from '../../../../core/transform/phis';
import { splitBlock, splitPredecessors } from '../../../../core/transform/split-blocks';
import { addBlock } from '../../../../core/transform/terminators';
import { costFor } from '../../../shared/costs';
import { why, type Reason } from '../../../reason';
import type { Context } from '../options';
import { isProbe } from '../probes';

/** An if or an if-else. */
interface Fork {
  readonly branch: ConditionalBranch;
  readonly arms: readonly BasicBlock[];
  readonly join: BasicBlock;
}

export function mergeConditionalStores(
  earlier: ConditionalBranch,
  later: ConditionalBranch,
  cx: Context,
): boolean {
  if (!cx.options.mergeStores) return false;
  const [first, second] = [forkAt(earlier), forkAt(later)];
  if (!first || !second || first.join !== later.block || first.join.uses.length !== 2) return false;
  const [a, b] = [onlyStoreIn(first), onlyStoreIn(second)];
  if (!a || !b || a.pointer !== b.pointer || a.value.type !== b.value.type) return false;
  if (!isUnorderedAccess(a) || !isUnorderedAccess(b) || second.join === earlier.block) return false;

  const crossed = [a.block, first.join, ...second.arms].flatMap(bodyOf);
  const passed = crossed.slice(crossed.indexOf(a) + 1).filter((inst) => inst !== b);
  if (passed.some(mayTouchMemory)) return false;
  const isCheap = (arm: BasicBlock): boolean => willFlatten(arm, cx);
  if (!cx.options.mergeStoresAlways && ![...first.arms, ...second.arms].every(isCheap)) {
    return false;
  }
  const both = why`${a} in ${a.block} and ${b} in ${b.block}`;
  const danger = findDanger(a, b, passed);
  if (danger) {
    cx.note(why`Kept ${both} apart, though opt merges them: ${danger}`);
    return false;
  }
  if (b.details.ordering) {
    cx.note(why`The store that replaces ${both} is atomic as they are; opt makes it a plain one`);
  }
  cx.rewrite(why`Merged ${both} into one store that runs if either would have`, () => {
    merge([first, second], [a, b]);
  });
  return true;
}

function forkAt(branch: ConditionalBranch): Fork | undefined {
  const [ifTrue, ifFalse] = branch.successors;
  const join = ifTrue.singleSuccessor === ifFalse ? ifFalse : ifFalse.singleSuccessor;
  const arms = branch.successors.filter((next) => next !== join);
  const isArm = (arm: BasicBlock): boolean => !!arm.singlePredecessor && jumpTarget(arm) === join;
  return join && arms.length > 0 && arms.every(isArm) ? { branch, arms, join } : undefined;
}

function onlyStoreIn({ arms }: Fork): Store | undefined {
  const stores = arms.flatMap(bodyOf).filter((inst) => is(inst, 'store'));
  return stores.length === 1 ? stores[0] : undefined;
}

/** Whether the arm, without its store, is cheap enough to run unconditionally. */
function willFlatten(arm: BasicBlock, cx: Context): boolean {
  const rest = bodyOf(arm).filter((inst) => !is(inst, 'store') && !isProbe(inst));
  if (!rest.every((inst) => isBinary(inst) || is(inst, 'getelementptr'))) return false;
  return rest.reduce((sum, inst) => sum + costFor(inst, cx), 0) <= cx.options.speculationBudget;
}

function findDanger(a: Store, b: Store, passed: readonly Instruction[]): Reason | undefined {
  const exit = passed.find((inst) => !alwaysContinues(inst));
  if (exit) return why`${exit} may not return, and then the first store would be lost`;
  const isAlike =
    a.details.ordering === b.details.ordering && a.details.syncScope === b.details.syncScope;
  return isAlike ? undefined : why`they are not equally atomic`;
}

function merge(forks: readonly Fork[], [a, b]: readonly Store[]): void {
  const { branch, arms } = forks[1];
  let { join } = forks[1];
  if (join.predecessors.length > 2) {
    const sources = arms.length === 2 ? arms.toReversed() : [arms[0], branch.block];
    join = splitPredecessors(join, sources, 'condstore.split');
  }
  const value = valueBelow(b, valueBelow(a));
  const rest = join.firstNonPhi;
  const builder = new Builder({ above: rest });
  const isOnTrueEdge = [a, b].map(({ block }, at) => forks[at].branch.successors[0] === block);
  const [p, q] = forks.map(({ branch: { condition } }, at) =>
    isOnTrueEdge[at] ? condition : builder.not(condition),
  );
  const either = builder.binary('or', p, q);

  const tail = splitBlock(rest);
  const storing = addBlock('', join.fn, tail, createJump(tail));
  const guard = replaceTerminator(join, createBranch(either, storing, tail));
  setDebugLocation(storing.terminator, guard.debugLocation);
  const weights = forks.map((fork) => weightsOf(fork.branch));
  if (weights.every((known) => known !== undefined)) {
    setWeights(
      guard,
      weightsInSeries(
        weights,
        isOnTrueEdge.map((isTrue) => (isTrue ? 0 : 1)),
      ),
    );
  }
  // Only one of the two may have run, so only the weaker alignment is promised.
  const access = { ...b.details, align: Math.min(a.details.align, b.details.align) };
  const store = new Builder(storing.terminator).add(createStore(value, b.pointer, access));
  copyMetadata(store, b, 'tbaa', 'alias.scope', 'noalias');
  mergeMetadata(store, a, true);
  erase(b);
  erase(a);
}

/** The stored value, as seen where the store's fork joins. On the other way it is `otherwise`. */
function valueBelow({ value, block }: Store, otherwise?: Value): Value {
  const [join] = block.successors;
  const others = join.predecessors.filter((source) => source !== block);
  const existing = join.phis.find((phi) => {
    return phi.valueFrom(block) === value && (!otherwise || phi.valueFrom(others[0]) === otherwise);
  });
  if (existing) return existing;
  if (!otherwise && !(isInstruction(value) && value.block === block)) return value;
  const rest = others.map((source) => ({ value: otherwise ?? poison(value.type), block: source }));
  return addPhi(join, value.type, [{ value, block }, ...rest], 'simplifycfg.merge');
}
