import { expect, test } from 'vitest';
import { run } from '../../src/library';

const RUN = '; RUN: opt -S -passes=instsimplify %s | FileCheck %s';

/** Its check of @f is out of date. */
const testWith = (above: string, below = '') => `${RUN}
${above}
@table = constant [2 x i8] c"[[", !note !1

define i8 @f(ptr %p) #0 {
; CHECK-LABEL: @f(
; CHECK: ret i8 7
  %x = load i8, ptr %p, !range !0
  ret i8 %x
}

declare void @g()
attributes #0 = { nounwind }
!named = !{!1}
!0 = !{i8 0, i8 9}
!1 = !{!"one"}
${below}`;

async function updated(text: string) {
  const { files, stdout } = await run(['lit', '--update-tests', 'a.ll'], {
    files: { 'a.ll': text },
  });
  return { text: files['a.ll'], stdout };
}

test.each([
  ['; CHECK: @table = constant [3 x i8]', ''],
  ['; CHECK: global i8', ''],
  ['; CHECK-NOT: @table', ''],
  ['; CHECK: anything else', ''],
  ['', '; CHECK: declare i8 @g'],
  ['', '; CHECK: attributes #0 = { cold }'],
  ['', '; CHECK: !{i8 0, i8 8}'],
  ['', '; CHECK: ![[N:[0-9]+]] =\n; CHECK-SAME: "two"'],
  ['', '; CHECK-LABEL: define void @outlined(\n; CHECK-NEXT: ret void'],
  ['; NOTE: Do not autogenerate', ''],
])('a failure of %j %j is not made to pass', async (above, below) => {
  const { text, stdout } = await updated(testWith(above, below));
  expect(stdout).toContain('Left a.ll as it was');
  expect(text).toBe(testWith(above, below));
});

test('checks outside the functions stay beside the new ones', async () => {
  const kept = ['; CHECK: @table = constant\n; CHECK: Function Attrs: nounwind', '; CHECK: !"one"'];
  const { text, stdout } = await updated(testWith(kept[0], kept[1]));
  expect(stdout).toContain('PASS');
  for (const lines of [...kept, '; CHECK-NEXT:    ret i8 [[X]]']) expect(text).toContain(lines);
});

test.each(['\r\n', '\r'])('a file with the line end %j keeps it', async (end) => {
  const { text } = await updated(testWith('').replaceAll('\n', end));
  expect(text).toBe((await updated(testWith(''))).text.replaceAll('\n', end));
});

const STALE = ';.\n; CHECK: [[RNG0]] = !{i8 0, i8 5}\n;.';

test.each([
  ['--check-globals', ['@table = constant', '#[[ATTR0]] = { nounwind }', '!named', 'i8 0, i8 9']],
  ['--version 5', ['i8 0, i8 9']],
  ['--check-globals smart --check-attributes', ['Function Attrs', 'i8 0, i8 9']],
])('UTC_ARGS: %s writes them anew', async (args, expected) => {
  const { text, stdout } = await updated(testWith(`; UTC_ARGS: ${args}`, STALE));
  expect(stdout).toContain('PASS');
  const checks = text.match(/^; CHECK: .*/gm)?.filter((line) => !line.includes('"one"'));
  expect(checks).toEqual(expected.map((part) => expect.stringContaining(part)));
  // A second time, after another change, nothing piles up.
  expect((await updated(text.replace('ret i8 [[X]]', 'ret i8 0'))).text).toBe(text);
  const changed = text.replace('!0 = !{i8 0, i8 9}', '!0 = !{i8 0, i8 3}');
  expect((await run(['lit', 'a.ll'], { files: { 'a.ll': changed } })).status).toBe(1);
});
