import { beforeAll, describe, expect, test } from 'vitest';
import { setOperand } from '../../src/core/ir/edit';
import { run } from '../../src/library';
import { PASSES } from '../../src/passes';
import type { FunctionPass, Pass } from '../../src/passes/pass';
import { why } from '../../src/passes/reason';

// Faulty passes, since irlab's own are not known to fail.
beforeAll(() => {
  const faulty = (name: string, run: FunctionPass['run']): Pass => ({
    name,
    unit: 'function',
    summary: '',
    whenIdle: '',
    run,
  });
  const crasher = faulty('crasher', (fn) => {
    if (fn.instructions.some(({ opcode }) => opcode === 'mul')) throw new Error('a product');
    throw new Error('something else');
  });
  const spinner = faulty('spinner', (fn, cx) => {
    while (fn.instructions.some(({ opcode }) => opcode === 'xor')) cx.rewrite(why`again`, () => {});
  });
  const breaker = faulty('breaker', (fn) => {
    for (const inst of fn.instructions) if (inst.opcode === 'xor') setOperand(inst, 0, inst);
  });
  const liar = faulty('liar', (fn) => {
    for (const inst of fn.instructions) if (inst.opcode === 'xor') setOperand(inst, 1, inst.left);
  });
  const table = PASSES as Pass[];
  const { length } = table;
  table.push(crasher, spinner, breaker, liar);
  return () => void table.splice(length);
});

const INPUT = `
@total = global i32 0
declare void @record(i32)

define i32 @work(i1 %c, i32 %x, ptr %p) {
entry:
  %square = mul nsw i32 %x, %x
  call void @record(i32 %square)
  br i1 %c, label %yes, label %no
yes:
  %a = sub i32 %x, %square
  store i32 %a, ptr %p
  br label %join
no:
  %b = sub i32 %x, %x
  store i32 %b, ptr %p
  br label %join
join:
  %mixed = xor i32 %square, 5
  store i32 %mixed, ptr @total
  ret i32 %mixed
}

define void @other() {
  call void @record(i32 3)
  ret void
}
`;

async function reduce(words: string[], input = INPUT, files = {}) {
  const result = await run(['llvm-reduce', 'in.ll', ...words], {
    files: { 'in.ll': input, ...files },
  });
  return { ...result, text: result.files['reduced.ll'] };
}

const opt = (passes: string, stdin: string) => run(['opt', '-S', `-passes=${passes}`], { stdin });

describe('what to keep', () => {
  test('a text', async () => {
    const { text } = await reduce(['--keep-text=xor i32 %', '--tidy-names']);
    expect(text).toBe(
      'define i32 @f1(i32 %a1) {\nentry:\n  %v1 = xor i32 %a1, 0\n  ret i32 %v1\n}\n',
    );
  });

  test('INTERESTING lines, without being asked', async () => {
    const { text } = await reduce([], `; INTERESTING: mul nsw\n; CHECK: absent\n${INPUT}`);
    expect(text).toContain('mul nsw i8 0, 0');
    expect(text).not.toContain('store');
  });

  test('FileCheck, in memory', async () => {
    const words = ['checks', '--check-prefix=A', '--input-file'].map(
      (word) => `--test-arg=${word}`,
    );
    const { text } = await reduce(['--test=FileCheck', ...words], INPUT, { checks: 'A: i32 3)' });
    expect(text).toContain('(i32 3)');
    expect(text).not.toContain('@work');
  });

  test("a text in the pipeline's output, with a shorter pipeline", async () => {
    const passes = '-passes=nary-reassociate,gvn-sink,nary-reassociate';
    const { text, stderr } = await reduce([passes, '--keep-output-text=phi']);
    expect(stderr).toContain("-passes='gvn-sink'");
    expect(text).not.toContain('phi');
    expect((await opt('gvn-sink', text)).stdout).toContain('phi');
  });

  test('a change and a text together', async () => {
    const { text } = await reduce([
      '-passes=gvn-sink',
      '--keep-change=gvn-sink',
      '--keep-text=xor',
    ]);
    expect(text).toContain('xor');
    expect((await opt('gvn-sink', text)).stdout).not.toBe((await opt('', text)).stdout);
  });

  test('a rewrite', async () => {
    const { text } = await reduce(
      ['-passes=simplifycfg', '--keep-rewrite=simplifycfg:jumps straight*condition is'],
      INPUT.replace('br i1 %c', 'br i1 true'),
    );
    expect(text).toMatch(/br i1 (true|false)/);
    expect(text).not.toContain('store');
  });

  test.each([
    ['crasher', 'mul'],
    ['spinner', 'xor'],
    ['breaker', 'xor'],
  ])('the way that %s fails', async (pass, cause) => {
    const { text, stderr } = await reduce([`-passes=gvn-sink,${pass}`, '--keep-failure']);
    expect(text).toContain(cause);
    expect(text).not.toContain('store');
    expect(stderr).toContain(`-passes='${pass}'`);
  });

  test('a miscompilation', async () => {
    const { text, stderr } = await reduce(['-passes=gvn-sink,liar', '--keep-miscompile']);
    expect(stderr).toContain("-passes='liar'");
    expect(text).toMatch(/%mixed\d* = xor/);
    expect(text).not.toMatch(/ mul |null/);
  });

  test('no more undefined behaviour than at the start', async () => {
    const input = 'define i8 @f(ptr %p) {\n%x = load i8, ptr %p\n%q = udiv i8 9, %x\nret i8 %q\n}';
    const words = ['--keep-text=load', '--keep-text=udiv'];
    expect((await reduce(words, input)).text).toMatch(/ptr null.*udiv i8 0, 0/s);
    expect((await reduce([...words, '--keep-defined'], input)).text).toMatch(
      /ptr %p,.*udiv i8 0, 1/s,
    );
  });

  test('a RUN line that fails, which stays in the result', async () => {
    const lines = '; RUN: opt -S < %s | FileCheck %s\n; CHECK: mul\n; CHECK-NOT: xor\n';
    const { text } = await reduce(['--keep-run-failure'], lines + INPUT);
    expect(text).toMatch(/^; RUN: .*\n; CHECK: mul\n; CHECK-NOT: xor\n.*mul.*xor/s);
    expect(text).not.toContain('store');
  });
});

test.each([
  [['--keep-text=udiv'], "the input does not contain 'udiv'"],
  [['-passes=gvn-sink', '--keep-failure'], 'the pipeline finishes'],
  [['-passes=gvn-sink', '--keep-change=simplifycfg'], 'simplifycfg is not in the pipeline'],
  [['-passes=breaker', '--keep-output-text=xor'], 'no output, because breaker made invalid IR'],
  [['--keep-checks=checks'], "fails 'CHECK: udiv'"],
  [['-passes=gvn-sink', '--keep-miscompile'], 'testing finds nothing'],
  [['--keep-run-failure'], 'no RUN line'],
  [['--test=./script.sh'], "only irlab's command line can run"],
  [['--keep-text=xor', '--delta-passes=function'], "did you mean 'functions'"],
  [['--keep-text=xor', '-j=0'], '-j is at least 1'],
  [[], 'say what to keep'],
])('%j is refused with its cause', async (words, cause) => {
  const { status, stderr, text } = await reduce(words, INPUT, { checks: 'CHECK: udiv' });
  expect({ status, text }).toEqual({ status: 1, text: undefined });
  expect(stderr).toContain(cause);
});

test('deltas can be chosen and skipped, and the input overwritten', async () => {
  const deltas = ['--delta-passes=functions,instructions', '--skip-delta-passes=instructions'];
  const { files } = await reduce(['--keep-text=xor', '--in-place', ...deltas]);
  expect(files['in.ll']).toContain('store');
  expect(files['in.ll']).not.toContain('@other');
});

test('new parameters reach matching calls only, before their variadic arguments', async () => {
  const input = `
    @g = global i32 0
    define void @f(i8 %n, ...) {
      store i8 %n, ptr @g
      call void (i8, ...) @f(i8 1, i16 signext 2)
      call void @f(i64 3)
      ret void
    }`;
  const { text } = await reduce(['--keep-text=store', '--delta-passes=operands-to-args'], input);
  expect(text).toContain('define void @f(i8 %n, ptr %g, ...)');
  expect(text).toContain('call void (i8, ptr, ...) @f(i8 1, ptr null, i16 signext 2)');
  expect(text).toContain('call void @f(i64 3)');
});
