import { describe, expect, test } from 'vitest';
import { run } from '../../../src/library';

const FUNCTION = 'define void @f() {\n  ret void\n}\n';

async function verdictOf(...comments: string[]) {
  const text = comments.map((comment) => `; ${comment}\n`).join('') + FUNCTION;
  const { stdout } = await run(['lit', 'my test.ll'], { files: { 'my test.ll': text } });
  return stdout.split(':')[0];
}

test.each([
  ['PASS', 'RUN: opt -S %s | FileCheck %s', 'CHECK: ret void'],
  ['FAIL', 'RUN: opt -S %s | FileCheck %s', 'CHECK: ret i32'],
  ['FAIL', 'RUN: false | true'],
  ['FAIL', 'RUN: not true'],
  ['FAIL', 'RUN: true', 'RUN: cat %t'],
  ['FAIL', 'RUN: echo a > %t; rm -f %t; cat %t'],
  ['FAIL', 'RUN: echo "unclosed'],
  ['FAIL', 'RUN: true |'],
  ['PASS', 'RUN: true', 'END.', 'RUN: false'],
  ['PASS', 'DEFINE: %{run} = false', 'REDEFINE: %{run} = true', 'RUN: %{run}'],
  ['XFAIL', 'XFAIL: *', 'RUN: false'],
  ['XPASS', 'XFAIL: *', 'RUN: true'],
  ['PASS', 'XFAIL: target={{.*}}-aix{{.*}}, asserts && !(a || b)', 'RUN: true'],
  ['PASS', 'REQUIRES: x86-registered-target', 'RUN: true'],
  ['UNSUPPORTED', 'REQUIRES: asserts', 'RUN: true'],
  ['UNSUPPORTED', 'UNSUPPORTED: !asserts', 'RUN: true'],
  ['UNRESOLVED', 'CHECK: no RUN line'],
  ['UNRESOLVED', 'RUN: true \\'],
])('%s: %s', async (verdict, ...comments) => {
  expect(await verdictOf(...comments)).toBe(verdict);
});

test.each([
  'clang %s',
  'not clang %s',
  'true || clang %s',
  'not opt -S -passes=no-such-pass %s',
  'not opt -S -no-such-flag %s',
  'not opt %s',
  'not llc -mtriple=x86_64 -run-pass=none %s',
  'not opt -S -pass-remarks=a** %s',
  'not --crash opt -S %s',
  'llvm-as < %s | cat',
  'echo $(true)',
  'true &',
  'lit %s',
])('a line that irlab cannot run never passes: %s', async (command) => {
  expect(await verdictOf('RUN: true', `RUN: ${command}`)).toBe('UNSUPPORTED');
  expect(await verdictOf('XFAIL: *', `RUN: ${command}`)).toBe('UNSUPPORTED');
});

test('lines after an unsupported one run, unless they need its files', async () => {
  expect(await verdictOf('RUN: clang %s', 'RUN: false')).toBe('FAIL');
  expect(await verdictOf('RUN: clang %s -o %t', 'RUN: cat %t')).toBe('UNSUPPORTED');
});

test('a folder is searched for tests, which read their inputs and write nothing', async () => {
  const files = {
    'tests/a.ll': '; RUN: opt -S %S/Inputs/f.ll -o %t\n; RUN: echo gone > %s',
    'tests/deeper/b.mir': '# RUN: false',
    'tests/Inputs/f.ll': FUNCTION,
    'tests/notes.txt': '',
  };
  const result = await run(['lit', 'tests'], { files });
  expect(result.stdout).toContain('PASS: tests/a.ll (1 of 2)\nFAIL: tests/deeper/b.mir (2 of 2)');
  expect(result.status).toBe(1);
  expect(result.files).toEqual(files);
});

test('it is no success when no test could run', async () => {
  expect((await run(['lit', 'a.ll'], { files: { 'a.ll': '; RUN: clang' } })).status).toBe(1);
});

describe('options', () => {
  const files = {
    't/Add.ll': '; RUN: true',
    't/mul.ll': '; RUN: false',
    't/sub.ll': '; RUN: false',
  };
  const lit = (...words: string[]) => run(['lit', ...words, 't'], { files });

  test.each([
    [['--filter', 'a\\w+d'], ['Add'], 0],
    [['--filter-out=add|sub', '-j', '4', '-vv'], ['mul'], 1],
    [['--max-failures=1', '--time-tests', '--no-progress-bar'], ['Add', 'mul'], 1],
    [['-svj8', '--max-tests=2'], ['mul'], 1],
    [['--filter=none'], [], 2],
    [['--filter=none', '--allow-empty-runs'], [], 0],
  ])('%j lists %j', async (words, names, status) => {
    const result = await lit(...words);
    expect(result.stdout.match(/\w+(?=\.ll)/g) ?? []).toEqual(names);
    expect(result.status).toBe(status);
  });

  test.each(['-j0', '-j=many', '--filter=(', '--order=best', '--vg'])(
    '%s is refused',
    async (word) => {
      expect(await lit(word)).toMatchObject({ status: 1, stdout: '' });
    },
  );
});
