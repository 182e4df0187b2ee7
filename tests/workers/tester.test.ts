import { expect, test } from 'vitest';
import { tester } from '../../src/workers/test/tester';

const FUNCTION = 'define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\n';

test('checks stand beside the lines that they matched, or nearly did', async () => {
  const checks = ['CHECK-NOT: x86', 'CHECK: @f', 'CHECK-SAME: %a', 'CHECK: ret i64 %b', 'CHECK: }'];
  const comments = ['RUN: opt -S %s | FileCheck %s', ...checks].map((line) => `; ${line}\n`);
  const view = await tester.run(comments.join('') + FUNCTION);
  const rows = view?.lines[0].rows.map(({ check, output }) => {
    return [check?.pattern, check?.verdict, output?.number, output?.role]
      .filter(Boolean)
      .join(' | ');
  });
  expect(rows).toEqual([
    'x86 | passed',
    '1',
    '2',
    '3',
    '@f | passed | 4 | searched',
    '%a | passed',
    '5 | searched',
    'ret i64 %b | failed | 6 | nearest-miss',
    '7 | searched',
    '} | skipped',
  ]);
});

test('text with no RUN line gets one from the pipeline bar, and then passes', async () => {
  expect(await tester.run(FUNCTION)).toBeUndefined();
  const command = { pipeline: 'simplifycfg<no-keep-loops>, gvn-sink', flags: '' };
  const generated = await tester.generateChecks(FUNCTION, command);
  const text = 'text' in generated ? generated.text : generated.error;
  expect(text).toContain("-passes='simplifycfg<no-keep-loops>,gvn-sink'");
  expect(await tester.run(text)).toMatchObject({ verdict: 'PASS' });
});

test('a line that names a pass as a flag passes, with a warning that LLVM 22 refuses it', async () => {
  const commands = ['opt -dce --gvn -S %s', 'opt -passes=dce -S %s'];
  const view = await tester.run(commands.map((line) => `; RUN: ${line}\n`).join('') + FUNCTION);
  expect(view?.lines.map(({ verdict, warning }) => [verdict, warning])).toEqual([
    ['passed', expect.stringMatching(/LLVM 22 refuses opt -dce --gvn.*-passes=dce,gvn/)],
    ['passed', undefined],
  ]);
});
