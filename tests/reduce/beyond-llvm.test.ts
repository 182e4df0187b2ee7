import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../src/library';

const read = (name: string) => readFileSync(join(import.meta.dirname, name), 'utf8');
const SHAPES = read('modules/shapes.ll');

async function reduce(input: string, flags: string[], files = {}) {
  const words = ['llvm-reduce', 'in.ll', '--abort-on-invalid-reduction', ...flags];
  const result = await run(words, { files: { 'in.ll': input, ...files } });
  expect(result.stderr).not.toMatch(/warning|error/);
  return result.files['reduced.ll'];
}

test("a rewrite of gvn-sink in clang's output needs at most 20 lines", async () => {
  const reason = 'gvn-sink:Sank * into * as one sext, with a phi for *';
  const text = await reduce(read('two-arms.ll'), ['-passes=gvn-sink', `--keep-rewrite=${reason}`]);
  expect(text.trimEnd().split('\n').length).toBeLessThanOrEqual(20);
  expect(text.match(/= sext/g)).toHaveLength(2);
});

test.each([
  ['narrow-integers', '@llvm.umax', '%most = call i8 @llvm.umax.i8(i8 %sum, i8 %loaded)'],
  ['narrow-integers', 'i16 @llvm.bswap', '%low = zext i8 %most to i16'],
  ['narrow-integers', 'switch', 'i8 2, label %again'],
  ['shorten-vectors', '%sum', '%sum = add <2 x i32> %v, <i32 1, i32 2>'],
  ['shorten-vectors', '%last', '%last = extractelement <2 x float> %floats, i32 1'],
  ['split-aggregates', 'phi i8', '%pair = phi i8 [ 3, %left ], [ %second, %right ]'],
  ['aggregate-memory', '%field', '%field = getelementptr inbounds i8, ptr %local, i64 24'],
  ['aggregate-memory', '%cell', '%cell = getelementptr i16, ptr @origin, i64 %i'],
  ['void-results', '@idle', 'define void @idle()'],
])('%s, keeping %s', async (delta, kept, line) => {
  const flags = [`--delta-passes=${delta}`, '--keep-checks=checks'];
  const checks = `CHECK: {{${kept.replace('phi i8', 'phi (i8|\\{ i32, i8)')}}}`;
  expect(await reduce(SHAPES, flags, { checks })).toContain(line);
});

test('with --test, types and the target stay unless all deltas are asked for', async () => {
  const flags = ['--test=FileCheck', '--test-arg=checks'];
  const files = { checks: 'CHECK: = icmp' };
  expect(await reduce(SHAPES, flags, files)).toMatch(/target triple[^]*icmp slt <8 x i32>/);
  expect(await reduce(SHAPES, [...flags, '--all-deltas'], files)).toMatch(
    /^define[^]*icmp slt <2 x i8>/,
  );
});
