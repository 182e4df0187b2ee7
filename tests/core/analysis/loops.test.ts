import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findLoopsAgain } from '../../../src/core/analysis/loop-repair';
import { LoopForest, type Loop } from '../../../src/core/analysis/loops';
import { setOperand } from '../../../src/core/ir/edit';
import { moduleOf } from '../../support/modules';

const SIZE = 9;
const target = fc.integer({ min: 1, max: SIZE - 1 });
const graphs = fc.array(fc.array(target, { maxLength: 3 }), { minLength: SIZE, maxLength: SIZE });

function functionOf(successors: number[][]) {
  const blocks = successors.map(
    (targets, n) => `b${n}: indirectbr ptr %p, [${targets.map((to) => `label %b${to}`).join()}]`,
  );
  return moduleOf(`define void @f(ptr %p) {\n${blocks.join('\n')}\n}`).definitions[0];
}

function reached(successors: number[][], start: number, avoided: number) {
  const found = new Set(start === avoided ? [] : [start]);
  for (const from of found) for (const to of successors[from]) if (to !== avoided) found.add(to);
  return found;
}

/** The definition: a header, and what can reach one of its back edges without passing it. */
function plainLoop(successors: number[][], header: number) {
  const live = [...reached(successors, 0, -1)].sort((a, b) => a - b);
  const bypassing = reached(successors, 0, header);
  const latches = live.filter((n) => successors[n].includes(header) && !bypassing.has(n));
  return live.filter((n) =>
    latches.some((latch) => n === header || reached(successors, n, header).has(latch)),
  );
}

test('loops and their nesting agree with the definition', () => {
  const property = fc.property(graphs, (successors) => {
    const fn = functionOf(successors);
    const { blocks } = fn;
    const forest = new LoopForest(fn);
    const loops = forest.innermostFirst();
    blocks.forEach((block, n) => {
      const members = loops.find(({ header }) => header === block)?.blocks ?? [];
      expect([...members].map((b) => blocks.indexOf(b)).sort((a, b) => a - b)).toEqual(
        plainLoop(successors, n),
      );

      const around = loops.filter((loop) => loop.has(block));
      around.sort((a, b) => a.blocks.size - b.blocks.size);
      expect(forest.loopOf(block) === around.at(0)).toBe(true);
      expect(around.every((loop, depth) => loop.parent === around.at(depth + 1))).toBe(true);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

function shapeOf(forest: LoopForest) {
  const describe = ({ header, parent, blocks }: Loop) =>
    `${header.name} in ${parent?.header.name}: ${[...blocks]
      .map((block) => `${block.name}/${forest.loopOf(block)?.header.name}`)
      .sort()
      .join()}`;
  return forest.innermostFirst().map(describe).sort();
}

test('a forest that is repaired after edges have moved is the one that a new search finds', () => {
  const edges = fc.array(target, { minLength: SIZE, maxLength: SIZE });
  const property = fc.property(edges, edges, (before, after) => {
    // The edge to the next block keeps every block reachable.
    const fn = functionOf(before.map((to, n) => [to, Math.min(n + 1, SIZE - 1)]));
    const { blocks } = fn;
    const forest = new LoopForest(fn);
    after.forEach((to, n) => setOperand(blocks[n].terminator, 1, blocks[to]));
    findLoopsAgain(forest, blocks.slice(1), undefined);
    expect(shapeOf(forest)).toEqual(shapeOf(new LoopForest(fn)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
