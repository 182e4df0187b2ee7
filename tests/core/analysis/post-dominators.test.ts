import fc from 'fast-check';
import { expect, test } from 'vitest';
import { postDominatorTree } from '../../../src/core/analysis/post-dominators';
import type { BasicBlock } from '../../../src/core/ir/block';
import { moduleOf } from '../../support/modules';

const SIZE = 7;
const target = fc.integer({ min: 1, max: SIZE - 1 });
const graphs = fc.array(fc.array(target, { maxLength: 2 }), { minLength: SIZE, maxLength: SIZE });

function functionOf(successors: number[][]) {
  const blocks = successors.map((targets, at) => {
    const labels = targets.map((to) => `label %b${to}`).join(', ');
    return `b${at}: ${['ret void', `br ${labels}`, `br i1 %c, ${labels}`][targets.length]}`;
  });
  return moduleOf(`define void @f(i1 %c) {\n${blocks.join('\n')}\n}`).definitions[0];
}

test('a block post-dominates those that cannot get out without it, endless loops included', () => {
  const property = fc.property(graphs, (successors) => {
    const fn = functionOf(successors);
    const tree = postDominatorTree(fn);
    const getOutWithout = (removed?: BasicBlock) => {
      const found = new Set(tree.ends.filter((end) => end !== removed));
      for (const block of found)
        for (const from of block.predecessors) if (from !== removed) found.add(from);
      return found;
    };
    expect(getOutWithout().size).toBe(SIZE);
    for (const upper of fn.blocks) {
      const free = getOutWithout(upper);
      expect(fn.blocks.map((lower) => tree.dominates(upper, lower))).toEqual(
        fn.blocks.map((lower) => !free.has(lower)),
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
