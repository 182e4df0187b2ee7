/** Makes one branch of two in a row that can lead to the same block. */
import { bodyOf, type ConditionalBranch } from '../analysis/block-shape';
import type { BasicBlock } from '../ir/block';
import { Builder } from '../ir/builder';
import { readLocation } from '../ir/debug-nodes';
import {
  insert,
  replaceUsesIf,
  setDebugLocation,
  setDetails,
  setName,
  setOperand,
  takeName,
} from '../ir/edit';
import { is, isCompare, type Compare, type Instruction } from '../ir/instruction';
import type { MDNode } from '../ir/metadata';
import { inversePredicateOf } from '../ir/predicates';
import { isInstruction, type Value } from '../ir/values';
import { setWeights, swapChoices, unlessAllZero, weightsOf } from './branch-weights';
import { joinConditions, weightsInSeries, weightsOfAll } from './conditions';
import { copyRecords, copyWith } from './copying';
import { copyMetadata } from './merge-metadata';
import { addPredecessorLike } from './phis';
import { dropUBImplyingAnnotations } from './drop-annotations';
import { setSuccessor } from './terminators';

/** Whether it can be negated in place, with no new instruction. */
export function isInvertible(condition: Value): condition is Compare {
  return isCompare(condition) && condition.hasOneUse;
}

/** `edges` are those of `earlier` and of `branch` to the block that they share. */
export function joinBranches(
  earlier: ConditionalBranch,
  edges: readonly number[],
  branch: ConditionalBranch,
): void {
  const builder = new Builder(earlier);
  const made: Value[] = [];
  if (edges[0] !== edges[1]) made.push(...invert(earlier, builder));
  const sharedEdge = edges[1];
  const onward = branch.successors[1 - sharedEdge];
  addPredecessorLike(onward, earlier.block, branch.block);

  const weights = weightsOfAll(earlier, branch);
  const combined = unlessAllZero(weights && weightsInSeries(weights, [sharedEdge, sharedEdge]));
  setWeights(earlier, sharedEdge === 0 ? combined : combined?.toReversed());
  setSuccessor(earlier, 1 - sharedEdge, onward);
  if (branch.metadata('llvm.loop')) copyMetadata(earlier, branch, 'llvm.loop');

  const copies = copyBody(branch.block, earlier);
  const sides = [earlier.condition, copies.get(branch.condition) ?? branch.condition];
  const joined = joinConditions(
    builder,
    sharedEdge === 0 ? 'or' : 'and',
    sides,
    'or.cond',
    weightsOf(earlier),
  );
  setOperand(earlier, 0, joined);
  for (const inst of [...made, joined].filter(isInstruction)) {
    copyMetadata(inst, branch, 'annotation');
  }
}

/** Negates the condition and exchanges the successors. Gives the instructions that it made. */
function invert(branch: ConditionalBranch, builder: Builder): Value[] {
  const { condition } = branch;
  swapChoices(branch);
  if (!isInvertible(condition)) {
    setOperand(branch, 0, builder.not(condition, `${condition.name}.not`));
    return [branch.condition];
  }
  setDetails(condition, { predicate: inversePredicateOf(condition) });
  return [];
}

/** The copies take the names, since the originals usually die. */
function copyBody(block: BasicBlock, before: Instruction): Map<Value, Value> {
  const copies = new Map<Value, Value>();
  for (const inst of bodyOf(block)) {
    const copy = insert(copyWith(inst, copies), before);
    if (!isSamePlace(inst.debugLocation, before.debugLocation)) setDebugLocation(copy, undefined);
    dropUBImplyingAnnotations(copy);
    copyRecords(inst, copy, copies);
    takeName(copy, inst);
    setName(inst, `${copy.name}.old`);
    copies.set(inst, copy);
    replaceUsesIf(
      inst,
      copy,
      ({ user, index }) => is(user, 'phi') && user.incomingBlocks[index] !== block,
    );
  }
  copyRecords(block.terminator, before, copies);
  return copies;
}

function isSamePlace(a: MDNode | undefined, b: MDNode | undefined): boolean {
  if (!a || !b) return a === b;
  const [x, y] = [readLocation(a), readLocation(b)];
  return (
    x.line === y.line && x.column === y.column && x.scope === y.scope && x.inlinedAt === y.inlinedAt
  );
}
