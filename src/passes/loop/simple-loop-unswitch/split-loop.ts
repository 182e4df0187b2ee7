/** Makes the versions of a loop, and the test before them that chooses one. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { findLoopsAgain } from '../../../core/analysis/loop-repair';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { FALSE, TRUE } from '../../../core/ir/constants';
import { copyInstruction, createBranch, createJump } from '../../../core/ir/create';
import { insert, replaceUsesIf, setMetadata, setOperand } from '../../../core/ir/edit';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { copyWith } from '../../../core/transform/copying';
import { eraseDeadBlocks } from '../../../core/transform/dead-blocks';
import { dropLocation } from '../../../core/transform/debug-info/locations';
import { replaceTerminator } from '../../../core/transform/edges';
import { splitInLoop } from '../../../core/transform/loop-edges';
import { removePredecessor } from '../../../core/transform/phis';
import { setSuccessor } from '../../../core/transform/terminators';
import { blocksInOrder } from '../shared/body';
import type { Candidate } from './candidates';
import { conditionOf, frozen, replaceWithHoisted, testLeaves, type Ways } from './conditions';
import { ownsSuccessor } from './cost';
import { addVersion } from './version';

/** Gives the outermost loops of all versions. A version may be no loop, or fall apart into several. */
export function splitLoop(
  candidate: Candidate,
  isSureToRun: boolean,
  loop: Loop,
  forest: LoopForest,
): Loop[] {
  const { test, kind, values, settledEdge } = candidate;
  const { block: from, successors } = test;
  const { exits, parent } = loop;
  const chooser = present(loop.preheader, 'the preheader of a simplified loop');
  // The original stays for the default of a switch, and for the other edge of a branch.
  const retained = is(test, 'switch') ? test.defaultBlock : successors[1 - settledEdge];
  const owners = ownersOf(from, loop, exits);
  const preheader = splitInLoop(chooser.terminator, forest);
  const original = { loop, preheader, exits, from, owners };
  const targets = [...new Set(successors)].filter((next) => next !== retained);
  const versions = new Map(targets.map((next) => [next, addVersion(original, next, forest)]));
  const entranceFor = (next: BasicBlock): BasicBlock => versions.get(next)?.[0] ?? preheader;
  const ways = { settled: entranceFor(targets[0]), open: preheader };

  if (!isSureToRun) setMetadata(test, 'make.implicit', undefined);
  if (kind === 'whole') hoistTest(test, chooser, entranceFor, retained, isSureToRun);
  else if (kind === 'path') testOnce(candidate, chooser, ways);
  else testLeaves(chooser, values, settledEdge === 0 ? 'or' : 'and', ways, test, true);

  const blocks = [...[...versions.values()].flat(), preheader, ...loop.blocks, ...exits];
  const tree = dominatorTree(chooser.fn);
  const dead = new Set(blocks.filter((block) => !tree.isReachable(block)));
  // So may a block be in which two versions of an exit meet.
  for (const block of dead)
    for (const next of block.successors) if (!tree.isReachable(next)) dead.add(next);
  eraseDeadBlocks([...dead]);
  if (is(test, 'br') && kind !== 'path') spreadAnswers(candidate, ways);
  return findLoopsAgain(forest, [...new Set([...blocks, ...dead])], parent);
}

function ownersOf(
  from: BasicBlock,
  loop: Loop,
  exits: readonly BasicBlock[],
): Map<BasicBlock, BasicBlock> {
  const tree = dominatorTree(from.fn);
  const owned = from.successors.filter((next) => next !== loop.header && ownsSuccessor(from, next));
  const owners = new Map(owned.map((next) => [next, next]));
  for (const block of [...blocksInOrder(loop), ...exits]) {
    const parent = tree.parent(block);
    const owner = parent && owners.get(parent);
    if (owner) owners.set(block, owner);
  }
  return owners;
}

function hoistTest(
  test: Instruction,
  chooser: BasicBlock,
  entranceFor: (successor: BasicBlock) => BasicBlock,
  retained: BasicBlock,
  isSureToRun: boolean,
): void {
  const { block: from, successors } = test;
  const builder = new Builder(chooser.terminator);
  builder.debugLocation = undefined;
  const condition = isSureToRun ? conditionOf(test) : frozen(conditionOf(test), builder, chooser);
  const hoisted = copyInstruction(test);
  replaceWithHoisted(chooser, hoisted);
  dropLocation(hoisted);
  setOperand(hoisted, 0, condition);
  successors.forEach((next, edge) => setSuccessor(hoisted, edge, entranceFor(next)));
  for (const next of successors.toSpliced(successors.indexOf(retained), 1)) {
    removePredecessor(next, from, true);
  }
  replaceTerminator(from, createJump(retained));
}

/** Computes the condition as the first iteration will. */
function testOnce(
  { values, settledEdge }: Candidate,
  chooser: BasicBlock,
  { settled, open }: Ways,
): void {
  const copies = new Map<Value, Value>();
  for (const inst of values.filter(isInstruction).toReversed()) {
    copies.set(inst, insert(copyWith(inst, copies), chooser.terminator));
  }
  const condition = present(copies.get(values[0]), 'the copy of the condition');
  const [ifTrue, ifFalse] = settledEdge === 0 ? [settled, open] : [open, settled];
  replaceWithHoisted(chooser, createBranch(condition, ifTrue, ifFalse));
}

/** Each version knows the answer. Of several leaves, though, any one may have settled the test. */
function spreadAnswers({ values, settledEdge }: Candidate, { settled, open }: Ways): void {
  const tree = dominatorTree(open.fn);
  const tell = (value: Value, answer: boolean, top: BasicBlock): void =>
    replaceUsesIf(value, answer ? TRUE : FALSE, ({ user }) => {
      return isInstruction(user) && tree.dominates(top, user.block);
    });
  for (const value of values) tell(value, settledEdge !== 0, open);
  if (values.length === 1) tell(values[0], settledEdge === 0, settled);
}
