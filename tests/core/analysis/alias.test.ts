import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AliasAnalysis, locationOf } from '../../../src/core/analysis/alias';
import { moduleOf } from '../../support/modules';

/** `bytes` bytes at `%p + stride × extension(%i or %j + added) + offset`, with 4-bit indices. */
const access = fc.record({
  index: fc.constantFrom('i', 'j'),
  added: fc.integer({ min: -2, max: 2 }),
  flag: fc.constantFrom('', 'nsw', 'nuw'),
  extension: fc.constantFrom('sext', 'zext'),
  stride: fc.constantFrom(0, 1, 2, 3, 4, 6),
  offset: fc.integer({ min: -8, max: 8 }),
  bytes: fc.constantFrom(1, 2, 4),
});
type Access = typeof access extends fc.Arbitrary<infer Each> ? Each : never;

function textOf(name: string, { index, added, flag, extension, stride, offset, bytes }: Access) {
  return `%${name}.sum = add ${flag} i4 %${index}, ${added}
    %${name}.wide = ${extension} i4 %${name}.sum to i64
    %${name}.row = getelementptr inbounds [${stride} x i8], ptr %p, i64 %${name}.wide
    %${name}.at = getelementptr inbounds i8, ptr %${name}.row, i64 ${offset}
    %${name} = load i${8 * bytes}, ptr %${name}.at`;
}

/** Nothing where the sum breaks its promise. */
function startOf({ index, added, flag, extension, stride, offset }: Access, i: number, j: number) {
  const signed = index === 'i' ? i : j;
  const sum = (signed + added) & 15;
  const signedSum = sum < 8 ? sum : sum - 16;
  if (flag === 'nsw' && signedSum !== signed + added) return undefined;
  if (flag === 'nuw' && (signed & 15) + (added & 15) > 15) return undefined;
  return stride * (extension === 'sext' ? signedSum : sum) + offset;
}

test('what is said of two addresses holds for every value of their indices', () => {
  const indices = Array.from({ length: 16 }, (_, at) => at - 8);
  const answers = new Set<string>();
  const holds = fc.property(access, access, (a, b) => {
    const body = `${textOf('a', a)}\n${textOf('b', b)}\nret void`;
    const [fn] = moduleOf(`define void @f(ptr %p, i4 %i, i4 %j) {\n${body}\n}`).functions;
    const [first, second] = fn.instructions.filter((inst) => inst.opcode === 'load');
    const answer = new AliasAnalysis(fn).overlap(locationOf(first), locationOf(second));
    answers.add(answer);
    const isRight = (i: number, j: number) => {
      const [x, y] = [startOf(a, i, j), startOf(b, i, j)];
      if (x === undefined || y === undefined) return true;
      const meet = x < y + b.bytes && y < x + a.bytes;
      return { no: !meet, may: true, partial: meet, must: x === y }[answer];
    };
    return indices.every((i) => indices.every((j) => isRight(i, j)));
  });
  fc.assert(holds, { seed: 1, numRuns: 1500 });
  expect([...answers]).toEqual(expect.arrayContaining(['no', 'may', 'partial']));
});
