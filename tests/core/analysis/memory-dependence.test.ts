import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dependenceInBlock, dependencesAbove } from '../../../src/core/analysis/memory-dependence';
import { moduleOf } from '../../support/modules';

/** `@a` and `@b` are apart, `%p` may be either, and `@anything` may write both. */
const STEPS = {
  'store i32 1, ptr @a': 'exact',
  'load i32, ptr @a': 'exact',
  'store i32 2, ptr %p': 'may',
  'call void @anything()': 'may',
  'store i32 3, ptr @b': undefined,
  'load i32, ptr %p': undefined,
  'call void @reads()': undefined,
};
type Step = keyof typeof STEPS;
interface Block {
  steps: Step[];
  next: number[];
}

const SIZE = 6;
const block = fc.record({
  steps: fc.array(fc.constantFrom(...(Object.keys(STEPS) as Step[])), { maxLength: 2 }),
  next: fc.array(fc.integer({ min: 1, max: SIZE - 1 }), { minLength: 1, maxLength: 2 }),
});
const programs = fc.array(block, { minLength: SIZE, maxLength: SIZE });

function functionOf(program: Block[]) {
  const blocks = program.map(({ steps, next }, n) => {
    const labels = next.map((target) => `label %b${target}`).join(', ');
    return `b${n}:\n${steps.join('\n')}\nbr ${next.length > 1 ? 'i1 %c, ' : ''}${labels}`;
  });
  return moduleOf(`@a = global i32 0
    @b = global i32 0
    declare void @anything()
    declare void @reads() memory(read)
    define void @f(ptr %p, i1 %c) {\n${blocks.join('\n')}\n}`).definitions[0];
}

/** The plain way, reaching definitions: what last touched `@a` flows forward until it settles. */
function lastTouches(program: Block[]) {
  const before = new Map<string, Set<string>>();
  const atStart = new Map([[0, new Set(['b0 start'])]]);
  for (let round = 0; round <= SIZE; round++) {
    for (const [n, start] of atStart) {
      let reaching = start;
      program[n].steps.forEach((step, index) => {
        before.set(`b${n}.${index}`, reaching);
        if (STEPS[step]) reaching = new Set([`b${n}.${index} ${STEPS[step]}`]);
      });
      for (const next of program[n].next) {
        atStart.set(next, new Set([...(atStart.get(next) ?? []), ...reaching]));
      }
    }
  }
  return before;
}

test('a load depends on just the accesses that reach it', () => {
  let loads = 0;
  const property = fc.property(programs, (program) => {
    const expected = lastTouches(program);
    const { instructions } = functionOf(program);
    const places = new Map(
      instructions.map((inst) => [
        inst,
        `${inst.block.name}.${inst.block.instructions.indexOf(inst)}`,
      ]),
    );
    for (const [load, place] of places) {
      const reaching = expected.get(place);
      if (load.opcode !== 'load' || load.pointer.name !== 'a' || !reaching) continue;
      loads++;
      const near = dependenceInBlock(load);
      const found = (near ? [near] : dependencesAbove(load))?.map(({ inst, block, isExact }) =>
        inst ? `${places.get(inst)} ${isExact ? 'exact' : 'may'}` : `${block.name} start`,
      );
      expect(found?.sort()).toEqual([...reaching].sort());
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(loads).toBeGreaterThan(50);
});
