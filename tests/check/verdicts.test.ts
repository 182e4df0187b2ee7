import { describe, expect, test, vi } from 'vitest';
import { prove } from '../../src/check/proof';
import { checkSteps } from '../../src/check/steps';
import { testRefinement } from '../../src/check/testing';
import { setFlags } from '../../src/core/ir/edit';
import { Flag } from '../../src/core/ir/flags';
import { solveInProcess } from '../../src/in-process-solver';
import { Machine } from '../../src/interpreter/machine';
import { run } from '../../src/library';
import { definePass } from '../../src/passes/pass';
import { why } from '../../src/passes/reason';
import { hasLlvm, llvm } from '../support/llvm';
import { moduleOf } from '../support/modules';
import { pipelineOf } from '../support/pipelines';

// The first proof waits for Z3 to start.
vi.setConfig({ testTimeout: 120_000 });

const DECLARATIONS = `declare void @use(i8)\ndeclare i8 @get()\ndeclare void @touch()\ndeclare i8 @pure(i8) memory(none) willreturn nounwind`;

/** `header` has a `@` for the name, and the bodies have `; ` between their lines. */
const pairText = (header: string, source: string, target: string) =>
  [
    ['@src', source],
    ['@tgt', target],
  ]
    .map(
      ([name, body]) =>
        `define ${header.replace('@', name)} {\n${body.replaceAll('; ', '\n')}\n}\n`,
    )
    .join('') + DECLARATIONS;

const check = (stdin: string) => run(['check'], { stdin });
const LOOP =
  'e:; br label %l; l:; %i = phi i8 [0, %e], [%n, %l]; %n = add i8 %i, 1; %c = icmp ult i8 %n, %x; br i1 %c, label %l, label %d; d:; ret i8 %n';

describe('proved', () => {
  test.each([
    ['i8 @(i8 %x)', '%r = add nsw i8 %x, %x; ret i8 %r', '%r = shl i8 %x, 1; ret i8 %r'],
    ['i8 @(i8 noundef %x)', '%r = mul i8 %x, 2; ret i8 %r', '%r = add i8 %x, %x; ret i8 %r'],
    ['i8 @(i8 %x)', 'ret i8 %x', '%r = freeze i8 %x; ret i8 %r'],
    ['i8 @()', '%r = freeze i8 poison; ret i8 %r', 'ret i8 77'],
    ['half @(half %x)', '%n = fneg half %x; %r = fneg half %n; ret half %r', 'ret half %x'],
    [
      'i8 @(i8 %x)',
      '%p = alloca i8; store i8 %x, ptr %p; %r = load i8, ptr %p; ret i8 %r',
      'ret i8 %x',
    ],
    [
      'i8 @(i8 %x)',
      '%a = call i8 @pure(i8 %x); call void @touch(); ret i8 %a',
      'call void @touch(); %a = call i8 @pure(i8 %x); ret i8 %a',
    ],
    [
      'void @(i1 %c)',
      'br i1 %c, label %a, label %b; a:; call void @use(i8 1); ret void; b:; call void @use(i8 0); ret void',
      '%v = zext i1 %c to i8; call void @use(i8 %v); ret void',
    ],
  ])('%s: %s', async (header, source, target) => {
    expect(await check(pairText(header, source, target))).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^@src: proved/),
    });
  });
});

describe('a counterexample, and never a proof', () => {
  test.each([
    [
      'the target is poison',
      'i1 @(i1 %a, i1 %b)',
      '%r = select i1 %a, i1 %b, i1 false; ret i1 %r',
      '%r = and i1 %a, %b; ret i1 %r',
    ],
    [
      'returns undef',
      'i4 @(i4 %x)',
      '%r = mul i4 %x, 2; ret i4 %r',
      '%r = add i4 %x, %x; ret i4 %r',
    ],
    ['returns undef', 'i32 @()', '%r = freeze i32 undef; ret i32 %r', 'ret i32 undef'],
    ['%x = 0', 'i8 @(i8 %x)', 'ret i8 0', '%q = udiv i8 1, %x; ret i8 0'],
    [
      '%x = -0.0',
      'half @(half noundef %x)',
      '%r = fadd nnan half %x, 0.0; ret half %r',
      'ret half %x',
    ],
    [
      '%x = 123456789',
      'i1 @(i32 %x)',
      '%m = mul i32 %x, 3; %r = icmp eq i32 %m, 370370367; ret i1 %r',
      'ret i1 false',
    ],
    [
      'where the source calls @touch()',
      'void @()',
      'call void @touch(); call void @use(i8 1); ret void',
      'call void @use(i8 1); call void @touch(); ret void',
    ],
    [
      '@touch does not return',
      'i8 @(i8 %x)',
      'call void @touch(); %q = udiv i8 1, %x; ret i8 %q',
      '%q = udiv i8 1, %x; call void @touch(); ret i8 %q',
    ],
    [
      '%q = &(*%p)',
      'i8 @(ptr %p, ptr %q)',
      'store i8 1, ptr %p; store i8 2, ptr %q; %r = load i8, ptr %p; ret i8 %r',
      'store i8 1, ptr %p; store i8 2, ptr %q; ret i8 1',
    ],
    [
      'holds 2 in the target and 1 in the source',
      'void @(ptr %p)',
      'store i32 1, ptr %p; ret void',
      'store i32 2, ptr %p; ret void',
    ],
    [
      '@touch(), and writes to *%p',
      'i8 @(ptr dereferenceable(1) %p)',
      'call void @touch(); %r = load i8, ptr %p; ret i8 %r',
      '%r = load i8, ptr %p; call void @touch(); ret i8 %r',
    ],
    ['null pointer', 'void @(ptr %p)', 'ret void', '%v = load i8, ptr %p; ret void'],
    ['%x = 0', 'i8 @(i8 %x)', LOOP, 'ret i8 %x'],
  ])('%s, in %s', async (words, header, source, target) => {
    const text = pairText(header, source, target);
    const { status, stdout } = await check(text);
    expect(stdout).toMatch(/^@src: counterexample/);
    expect([status, stdout]).toEqual([1, expect.stringContaining(words)]);
    // Testing usually gets there first, so the solver is also asked on its own.
    const [first, second] = moduleOf(text).definitions;
    expect((await prove({ source: first, target: second }, solveInProcess)).kind).not.toBe(
      'proved',
    );
  });
});

describe('neither', () => {
  test.each([
    [/bounded: .* 4 turns/, 'i8 @(i8 %x)', LOOP, '%r = call i8 @llvm.umax(i8 %x, i8 1); ret i8 %r'],
    [
      /tested: no difference on \d+ inputs; no proof, because Z3 suspects a difference at a volatile or atomic access/,
      'i8 @(ptr %p)',
      '%r = atomicrmw add ptr %p, i8 0 seq_cst; ret i8 %r',
      '%r = atomicrmw or ptr %p, i8 0 seq_cst; ret i8 %r',
    ],
    [
      /unknown.*fast-math/,
      'float @(float %x)',
      '%r = fdiv arcp float %x, 3.0; ret float %r',
      '%r = fmul arcp float %x, 0x3FD5555560000000; ret float %r',
    ],
    [/unknown.*inline assembly/, 'void @()', 'call void asm "nop", ""(); ret void', 'ret void'],
    [/unknown.*the source never ends/, 'void @()', 'br label %l; l:; br label %l', 'ret void'],
  ])('%s', async (verdict, header, source, target) => {
    const { status, stdout } = await check(pairText(header, source, target));
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(new RegExp(`^@src: ${verdict.source}`)),
    ]);
  });
});

test('a counterexample holds a scenario that runs each side again', () => {
  const [source, target] = moduleOf(
    pairText(
      'i8 @()',
      '%v = call i8 @get(); ret i8 %v',
      '%v = call i8 @get(); %r = udiv i8 %v, %v; ret i8 %v',
    ),
  ).definitions;
  const verdict = testRefinement({ source, target });
  if (verdict.kind !== 'counterexample') throw new Error(verdict.detail);
  expect(new Machine(source, verdict.example.source.scenario).finish().kind).toBe('returned');
  expect(new Machine(target, verdict.example.target.scenario).finish().kind).toBe('undefined');
});

test('the step and the rewrite that go wrong are named', async () => {
  const pass = definePass({
    name: 'hope',
    summary: 'Say that no addition wraps',
    whenIdle: 'nothing is added',
    run(fn, cx) {
      for (const inst of fn.instructions.filter(({ opcode }) => opcode === 'add')) {
        cx.rewrite(why`${inst} cannot wrap`, () => setFlags(inst, Flag.nuw));
      }
    },
  });
  const module = moduleOf(`define i8 @f(i8 %x) {
    %low = and i8 %x, 127
    %safe = add i8 %low, 100
    %risky = add i8 %safe, 100
    %same = add i8 %risky, 0
    ret i8 %same
  }`);
  const progress = [];
  const steps = pipelineOf(pass);
  for await (const one of checkSteps(module, steps, async (pair) => testRefinement(pair)))
    progress.push(one);
  expect(progress[0]).toMatchObject({
    finding: {
      name: '@f',
      step: { number: 1 },
      blame: { number: 2, total: 3, sentence: '%risky cannot wrap' },
    },
  });
});

test.each([
  [['check'], 'there is no @src and @tgt to compare'],
  [['check', 'a', 'b', 'c'], 'expected one file or two'],
  [['check', '-passes=nothing'], 'unknown pass'],
])('%j is refused', async (argv, message) => {
  const { status, stderr } = await run(argv, { stdin: 'define void @f() {\nret void\n}' });
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

const MISCOMPILED = {
  'nary-reassociate': `declare void @note(ptr)
    define ptr @f(ptr %base, i64 %out, i64 %home) {
      %away = getelementptr i16, ptr %base, i64 %out
      call void @note(ptr %away)
      %sum = add i64 %out, %home
      %near = getelementptr inbounds i16, ptr %base, i64 %sum
      ret ptr %near
    }`,
  simplifycfg: `define i8 @f(i8 %key, i8 %maybe) {
    start:
      switch i8 %key, label %rest [ i8 3, label %copy  i8 9, label %five ]
    copy:
      br label %end
    five:
      br label %end
    rest:
      br label %end
    end:
      %r = phi i8 [ %maybe, %copy ], [ 5, %five ], [ undef, %rest ]
      ret i8 %r
    }`,
};

describe.each(Object.entries(MISCOMPILED))('%s', (pass, before) => {
  test.skipIf(!hasLlvm)("LLVM 22's own output has a counterexample", async () => {
    const after = llvm(['opt', '-S', `-passes=${pass}`], before).stdout;
    const { stdout } = await run(['check', 'before', 'after'], { files: { before, after } });
    expect(stdout).toMatch(/^@f: counterexample: the target is poison/);
  });

  test("irlab's output has none", async () => {
    const { stdout } = await run(['check', `-passes=${pass}`], { stdin: before });
    expect(stdout).toMatch(/^@f: (proved|tested)/);
  });
});

test.each([
  [
    'a volatile fill becomes a volatile store',
    'void @(ptr %p)',
    'call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 2, i1 true); ret void',
    'store volatile i16 0, ptr %p, align 1; ret void',
  ],
  [
    'write-only memory is read to no effect',
    'void @(ptr dereferenceable(1) %p) memory(write)',
    'ret void',
    '%unused = load i8, ptr %p; ret void',
  ],
  [
    'a function ignores the sign of zero',
    'half @() "no-signed-zeros-fp-math"="true"',
    'ret half -0.0',
    'ret half 0.0',
  ],
])('testing finds no counterexample where %s', (_, header, before, after) => {
  const [source, target] = moduleOf(pairText(header, before, after)).definitions;
  expect(testRefinement({ source, target }).kind).not.toBe('counterexample');
});
