import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DominanceTree } from '../../../src/core/analysis/dominance';

const SIZE = 9;
const node = fc.nat(SIZE - 1);
const graphs = fc.array(fc.array(node, { maxLength: 3 }), { minLength: SIZE, maxLength: SIZE });

function treeOf(successors: number[][]) {
  const predecessors = successors.map((): number[] => []);
  successors.forEach((targets, from) => targets.forEach((to) => predecessors[to].push(from)));
  return new DominanceTree({
    root: 0,
    successors: (n) => successors[n],
    predecessors: (n) => predecessors[n],
  });
}

/** The definition: A dominates the nodes that cannot be reached without it. */
function reachableWithout(successors: number[][], removed: number) {
  const reached = new Set(removed === 0 ? [] : [0]);
  for (const from of reached)
    for (const to of successors[from]) if (to !== removed) reached.add(to);
  return reached;
}

test('dominance agrees with its definition', () => {
  const property = fc.property(graphs, (successors) => {
    const tree = treeOf(successors);
    for (let a = 0; a < SIZE; a++) {
      const reached = reachableWithout(successors, a);
      const dominated = successors.map((_, b) => tree.dominates(a, b));
      expect(dominated).toEqual(successors.map((_, b) => !reached.has(b)));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a very long chain needs no deep stack', () => {
  const length = 100_000;
  const tree = treeOf(Array.from({ length }, (_, n) => (n + 1 < length ? [n + 1] : [1])));
  expect(tree.depth(length - 1)).toBe(length - 1);
});
