import { expect, test } from 'vitest';
import { run } from '../../src/library';

const stdin = Array.from({ length: 40 }, (_, n) => `line ${n + 1};\n`).join('');
const files = { checks: 'CHECK: line 20;\nCHECK-NEXT: line 22;' };
const fileCheck = (words: string) =>
  run(['FileCheck', 'checks', ...words.split(' ')], { stdin, files });

test.each([
  ['--dump-input-context=1 --color', 3],
  ['--dump-input-context 0 --dump-input-filter=annotation -vv', 1],
  ['--dump-input-filter=all', 40],
  ['--dump-input=always --dump-input=never', 40],
])('%s prints %d lines of the input, and keeps the verdict', async (words, count) => {
  const { status, stderr } = await fileCheck(words);
  expect([status, stderr.match(/^ +\d+ \|/gm)?.length]).toEqual([1, count]);
});

test.each(['--dump-input-context=-1', '--dump-input-context=few', '--dump-input-filter=some'])(
  '%s is refused',
  async (word) => expect((await fileCheck(word)).stderr).toMatch(/^irlab FileCheck: error: .*\n$/),
);
