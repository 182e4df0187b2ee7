import { expect, test } from 'vitest';
import { run } from '../../src/library';

const LOOP = `target triple = "x86_64-unknown-linux-gnu"
define void @fill(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i64, ptr %p, i64 %i
  store i64 %i, ptr %place
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`;

const opt = (flags: string[], stdin = LOOP) => run(['opt', '-S', ...flags], { stdin });

test('a pass that is not run is named once, and only where it could have mattered', async () => {
  expect((await opt(['-O2'])).stderr.match(/does not have.*?loop-vectorize/g)).toHaveLength(1);
  expect((await opt(['-O2', '-opt-disable=loop-vectorize'])).stderr).not.toContain(
    'loop-vectorize',
  );
  expect((await opt(['-O2'], 'define void @f() {\n ret void\n}')).stderr).not.toContain(
    'vectorize',
  );
});

test('a preset gives the same when it is written out, but a vectorizer by itself is refused', async () => {
  const printed = await run(['opt', '-O2', '-disable-output', '-print-pipeline-passes']);
  expect(await opt([`-passes=${printed.stdout.trim()}`])).toEqual(await opt(['-O2']));
  expect(await opt(['-passes=sroa,loop-vectorize'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("does not have LLVM's loop-vectorize"),
  });
});

test.each(['-O0', '-O2'])('%s refuses coroutines by name', async (level) => {
  const source = 'define ptr @f() {\n %frame = call ptr @llvm.coro.frame()\n ret ptr %frame\n}';
  const { status, stdout, stderr } = await opt([level], source);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toContain('coroutines (it calls @llvm.coro.frame)');
});

test.each([
  [['-O2', '-O1'], 'cannot go with'],
  [['-O2', '-passes=dce'], 'cannot go with'],
  [['-passes=default<O4>'], 'needs a level'],
  [['-passes=function(default<O2>)'], 'works on a module'],
  [['-aa-pipeline=basic', '-passes=gvn'], 'not an alias analysis'],
])('%j is refused', async (flags, message) => {
  expect(await opt(flags)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('-aa-pipeline decides what the passes know', async () => {
  const source = `define i8 @f(ptr noalias %p, ptr %q) {
    store i8 1, ptr %p
    store i8 2, ptr %q
    %v = load i8, ptr %p
    ret i8 %v
  }`;
  expect((await opt(['-passes=gvn', '-aa-pipeline=basic-aa'], source)).stdout).toContain(
    'ret i8 1',
  );
  expect((await opt(['-passes=gvn', '-aa-pipeline='], source)).stdout).toContain('ret i8 %v');
});
