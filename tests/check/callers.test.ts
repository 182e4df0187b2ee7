/** Whole modules: internal functions, and functions that have no other half. */
import { expect, test } from 'vitest';
import { tasksBetween, tasksWithin } from '../../src/check/pairs';
import { testRefinement } from '../../src/check/testing';
import { hasLlvm, llvm } from '../support/llvm';
import { moduleOf } from '../support/modules';
import { BUDGET, tested } from './pairs';

async function verdictsOf(tasks: ReturnType<typeof tasksWithin>) {
  const verdicts: Record<string, string> = {};
  for (const task of tasks) {
    const { kind, detail } = await task.verdict(async (pair) => testRefinement(pair, BUDGET));
    verdicts[task.name] = `${kind}: ${detail}`;
  }
  return verdicts;
}

const MAIN = 'define i8 @main() {; %r = call i8 @f(i8 3); ret i8 %r; }';
const internal = (result: string) => `define internal i8 @f(i8 %x) {; ret i8 «%x|${result}»; }`;

test.each([
  [`${internal('3')}; ${MAIN}`, /^tested: .* of @main, which calls/],
  [`${internal('4')}; ${MAIN}`, /^counterexample: called from @main, the target returns 4/],
  [
    'define linkonce_odr i8 @f() {; «ret i8 3|unreachable»; }; define i8 @main() {; %r = «call i8 @f()|add i8 1, 2»; ret i8 %r; }',
    /^tested/,
  ],
  [internal('3'), /^unknown: only its callers[^]*\nsource: /],
  [
    'define internal i8 @f(«i8 %x|») {; ret i8 «%x|3»; }; define i8 @main() {; %r = call i8 @f(«i8 3|»); ret i8 %r; }',
    /^tested/,
  ],
])('an internal function is judged by its callers: %s', (text, verdict) => {
  expect(tested(text)).toMatch(verdict);
});

test('a pass that has not seen the callers must be right on every input', () => {
  expect(tested(`${internal('3')}; ${MAIN}`, true)).toMatch(/^counterexample/);
});

test('a half of a pair that lacks the other is named', async () => {
  const names = ['src_a', 'tgt_a', 'src_b', 'tgt_bb', 'src_c', 'tgr_c'];
  const module = moduleOf(names.map((name) => `define void @${name}() {\nret void\n}`).join('\n'));
  expect(await verdictsOf(tasksWithin(module))).toEqual({
    '@src_a': expect.stringMatching(/^tested/),
    '@src_b': 'unknown: there is no @tgt_b to compare it with; is @tgt_bb meant to be it?',
    '@tgt_bb': 'unknown: there is no @src_bb to compare it with; is @src_b meant to be it?',
    '@src_c': 'unknown: there is no @tgt_c to compare it with; is @tgr_c meant to be it?',
  });
});

test.skipIf(!hasLlvm)('nothing that the interprocedural passes of -O2 do is refuted', async () => {
  const before = String.raw`
    @line = private unnamed_addr constant [6 x i8] c"done\0A\00"
    @calls = internal global i32 0
    @ready = internal global i32 0
    declare i32 @printf(ptr, ...)
    define internal i32 @scale(ptr %from, i32 %by, i32 %unused) noinline {
      store i32 %by, ptr @calls
      %value = load i32, ptr %from
      %r = mul i32 %value, %by
      ret i32 %r
    }
    define internal void @report() {
      store i32 5, ptr @ready
      call i32 (ptr, ...) @printf(ptr @line)
      ret void
    }
    define i32 @main(i32 noundef %count) {
      %cell = alloca i32
      store i32 %count, ptr %cell
      %was = load i32, ptr @ready
      %r = call i32 @scale(ptr %cell, i32 3, i32 %count)
      call void @report()
      %sum = add i32 %r, %was
      ret i32 %sum
    }`;
  const after = llvm(['opt', '-S', '-O2'], before).stdout;
  expect(await verdictsOf(tasksBetween(moduleOf(before), moduleOf(after), BUDGET))).toEqual({
    '@scale': expect.stringMatching(/^tested: .* of @main/),
    '@report': expect.stringMatching(/^tested: the second module does not define it; .* of @main/),
    '@main': expect.stringMatching(/^tested/),
  });
});
