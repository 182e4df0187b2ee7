import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dominatorTree, DominatorTree } from '../../../src/core/analysis/dominators';
import type { IRFunction } from '../../../src/core/ir/function';
import { splitEdge } from '../../../src/core/transform/critical-edges';
import { splitPredecessors } from '../../../src/core/transform/split-blocks';
import { runPasses } from '../../support/pipelines';
import { moduleOf } from '../../support/modules';

const SIZE = 7;
const targets = fc.uniqueArray(fc.nat(SIZE - 1), { maxLength: 2 });
const graphs = fc.array(targets, { minLength: SIZE, maxLength: SIZE });

/** Each test is of a value that was tested before, which makes a pass ask about dominance. */
function functionOf(successors: number[][]) {
  const blocks = successors.map(([first, second], n) => {
    if (first === undefined) return `b${n}: ret void`;
    if (second === undefined) return `b${n}: br label %b${first}`;
    return `b${n}: %i${n} = load i8, ptr %p
      %sum${n} = or i8 %i${n}, %x
      %c${n} = icmp eq i8 %sum${n}, 0
      br i1 %c${n}, label %b${first}, label %b${second}`;
  });
  const entry = 'entry: %zero = icmp eq i8 %x, 0\nbr i1 %zero, label %b0, label %b1';
  return moduleOf(`define void @f(ptr %p, i8 %x) {\n${entry}\n${blocks.join('\n')}\n}`)
    .definitions[0];
}

function expectLikeNew(fn: IRFunction) {
  const answersOf = (tree: DominatorTree) =>
    fn.blocks.map((a) => [
      tree.isReachable(a),
      tree.parent(a)?.id,
      new Set([...tree.childrenInAnyOrder(a)].map(({ id }) => id)),
      tree.children(a).map(({ id }) => id),
      fn.blocks.filter((b) => tree.dominates(a, b)).map(({ id }) => id),
    ]);
  expect(answersOf(dominatorTree(fn))).toEqual(answersOf(new DominatorTree(fn)));
}

test('a tree that is kept while edges are split answers as a new one does', () => {
  const property = fc.property(graphs, fc.array(fc.nat(), { maxLength: 8 }), (graph, picks) => {
    const fn = functionOf(graph);
    const tree = dominatorTree(fn);
    for (const pick of picks) {
      const edges = fn.blocks.flatMap((from) => from.successors.map((to) => ({ from, to })));
      const { from, to } = edges[pick % edges.length];
      splitEdge(from, to);
    }
    expect(dominatorTree(fn)).toBe(tree);
    expectLikeNew(fn);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('so does one that is kept while edges are gathered', () => {
  const picks = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 8 });
  const property = fc.property(graphs, picks, (graph, choices) => {
    const fn = functionOf(graph);
    const tree = dominatorTree(fn);
    for (const [pick, mask] of choices) {
      const block = fn.blocks[pick % fn.blocks.length];
      const sources = block.predecessors.filter((_, at) => (mask >> at) & 1);
      if (sources.length > 0) splitPredecessors(block, sources, '.meet');
    }
    expect(dominatorTree(fn)).toBe(tree);
    expectLikeNew(fn);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('so does one that is kept while loops are rotated', () => {
  const property = fc.property(graphs, (graph) => {
    const fn = functionOf(graph);
    expect(runPasses(fn.module, 'loop-rotate').failure).toBeUndefined();
    expectLikeNew(fn);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
