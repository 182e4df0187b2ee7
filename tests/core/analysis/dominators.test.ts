import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dominatorTree, DominatorTree } from '../../../src/core/analysis/dominators';
import { EdgeFollower } from '../../../src/core/analysis/dominators/follower';
import { BasicBlock } from '../../../src/core/ir/block';
import { createJump } from '../../../src/core/ir/create';
import { erase, insert, insertBlock, setUse } from '../../../src/core/ir/edit';
import { editBatches, editEdges, functionOf, graphs } from '../../support/random-cfg';

const ids = (blocks: readonly BasicBlock[]) => blocks.map(({ id }) => id);

test('batches of edge updates give the tree that a rebuild gives', () => {
  const property = fc.property(graphs, editBatches, (graph, batches) => {
    // So long a lead-in that no update is given up for a rebuild.
    const fn = functionOf(graph, 200);
    const leadIn = new Set(fn.blocks.slice(0, 200));
    const follower = EdgeFollower.of(fn, new DominatorTree(fn).snapshot);
    for (const batch of batches) {
      for (const edit of batch) editEdges(fn, edit, leadIn);
      expect(follower?.catchUp()).toBe(true);
      const rebuilt = new DominatorTree(fn);
      const blocks = fn.blocks.slice(199);
      const parents = blocks.map((block) => follower?.tree.parent(block)?.id);
      expect(parents).toEqual(blocks.map((block) => rebuilt.parent(block)?.id));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

function answersOf(tree: DominatorTree, blocks: BasicBlock[]) {
  return [
    blocks.map((a) => [tree.isReachable(a), tree.parent(a)?.id, ids(tree.childrenByAge(a))]),
    blocks.map((a) => ids(blocks.filter((b) => tree.dominates(a, b)))),
    blocks.map((a) => tree.nearestCommonDominator(a, blocks[0]).id),
    blocks.map((a) => ids(tree.children(a))),
    ids(tree.preorder()),
  ];
}

test('a tree that is held during edits answers as a new one does, in the same order', () => {
  const leadIns = fc.constantFrom(1, 12, 100);
  const property = fc.property(graphs, editBatches, leadIns, (graph, batches, length) => {
    const fn = functionOf(graph, length);
    const leadIn = new Set(fn.blocks.slice(0, length));
    const tree = dominatorTree(fn);
    for (const batch of batches) {
      for (const edit of batch) editEdges(fn, edit, leadIn);
      const blocks = fn.blocks.slice(length);
      expect(answersOf(tree, blocks)).toEqual(answersOf(new DominatorTree(fn), blocks));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

/** A function whose tree has begun to follow it, and its two last blocks, which are unreachable. */
function followed() {
  const fn = functionOf([[], [2], []], 30);
  const tree = dominatorTree(fn);
  const [first, second] = fn.blocks.slice(-2);
  tree.isReachable(first);
  setUse(fn.entry.terminator.operandUses[0], fn.blocks[2]);
  tree.isReachable(first);
  return { fn, tree, first, second };
}

test('a question while a block has two terminators does not spoil later answers', () => {
  const { fn, tree, first, second } = followed();
  const old = first.terminator;
  insert(createJump(fn.blocks[1]), old);
  setUse(fn.entry.terminator.operandUses[0], first);
  tree.isReachable(second);
  erase(old);
  expect(tree.isReachable(second)).toBe(false);
  expect(answersOf(tree, fn.blocks)).toEqual(answersOf(new DominatorTree(fn), fn.blocks));
});

test('a new entry block becomes the root', () => {
  const { fn, tree, first } = followed();
  const entry = new BasicBlock();
  insert(createJump(first), entry);
  insertBlock(entry, fn, fn.entry);
  expect(tree.parent(first)).toBe(entry);
  expect(answersOf(tree, fn.blocks)).toEqual(answersOf(new DominatorTree(fn), fn.blocks));
});
