/** Past a few hundred entries, phis and switches are searched through an index. */
import { expect, test } from 'vitest';
import { run } from '../../../src/library';

const CASES = Array.from({ length: 2000 }, (_, index) => index);

async function simplify(body: string[], parameters = '') {
  const stdin = `target triple = "x86_64"\ndefine i32 @f(i32 %x, ptr %p) {\n${body.join('\n')}\n}`;
  const argv = ['opt', '-S', '-verify-each', `-passes=simplifycfg<${parameters}>`];
  const { stdout, stderr } = await run(argv, { stdin });
  expect(stderr).toBe('');
  return stdout;
}

function choosing(condition: string, result: (index: number) => number) {
  return [
    `entry: switch i32 ${condition}, label %join [`,
    ...CASES.map((index) => `i32 ${index}, label %b${index}`),
    ']',
    ...CASES.map((index) => `b${index}: br label %join`),
    'join: %r = phi i32 [ 0, %entry ]',
    ...CASES.map((index) => `, [ ${result(index)}, %b${index} ]`),
    'ret i32 %r',
  ];
}

test('a long switch on a constant leaves the result of its case', async () => {
  expect(await simplify(choosing('1234', (index) => index * 3))).toContain('ret i32 3702');
});

test('a long switch becomes a table with every result in its place', async () => {
  const result = (index: number) => (index * index) % 1009;
  const entries = CASES.map((index) => `i32 ${result(index)}`).join(', ');
  expect(await simplify(choosing('%x', result), 'switch-to-lookup')).toContain(`[${entries}]`);
});

test('the cases of a long switch that lead to unreachable go, and no others', async () => {
  const end = (index: number) => (index % 1000 === 7 ? `ret i32 ${index}` : 'unreachable');
  const output = await simplify([
    'entry: switch i32 %x, label %other [',
    ...CASES.map((index) => `i32 ${index}, label %b${index}`),
    ']',
    ...CASES.map((index) => `b${index}: store i32 0, ptr %p\n${end(index)}`),
    'other: ret i32 0',
  ]);
  expect(output.match(/i32 \d+, label/g)?.toSorted()).toEqual(['i32 1007, label', 'i32 7, label']);
});

test('a chain that is written bottom up is merged in the order it runs', async () => {
  const links = CASES.map((at) => `b${at}: store i32 ${at}, ptr %p\nbr label %b${at + 1}`);
  const output = await simplify([
    'br label %b0',
    `b${CASES.length}: ret i32 0`,
    ...links.toReversed(),
  ]);
  expect(output).not.toContain('br ');
  expect(output.match(/(?<=store i32 )\d+/g)?.map(Number)).toEqual(CASES);
});
