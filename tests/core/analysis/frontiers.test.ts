import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DominanceTree } from '../../../src/core/analysis/dominance';
import { Frontiers } from '../../../src/core/analysis/frontiers';

const NODES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const someNodes = fc.array(fc.constantFrom(...NODES), { minLength: 1, maxLength: 3 });
const graphs = fc.array(someNodes, { minLength: NODES.length, maxLength: NODES.length });

test('frontiers, plain and iterated, agree with their definition', () => {
  const property = fc.property(graphs, someNodes, (edges, definitions) => {
    const successors = (node: number) => edges[node];
    const predecessors = (node: number) => NODES.filter((from) => edges[from].includes(node));
    const tree = new DominanceTree({ root: 0, successors, predecessors });
    const isInFrontier = (of: number, node: number) =>
      !tree.strictlyDominates(of, node) &&
      predecessors(node).some((from) => tree.isReachable(from) && tree.dominates(of, from));

    const sources = new Set(definitions);
    const expected = new Set<number>();
    for (const source of sources) {
      for (const node of NODES.filter((candidate) => isInFrontier(source, candidate))) {
        expected.add(node);
        sources.add(node);
      }
    }
    const frontiers = new Frontiers(tree, successors);
    const own = NODES.filter((node) => isInFrontier(definitions[0], node));
    expect(frontiers.take(definitions[0]).toSorted((a, b) => a - b)).toEqual(own);
    expect(frontiers.take(definitions[0])).toEqual([]);
    expect(frontiers.iterated(definitions)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
