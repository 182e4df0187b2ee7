/** The target's answers, each against the pass of `opt` that acts on it. */
import { describe, expect, test } from 'vitest';
import { isLegalAddressingMode } from '../../../src/core/facts/target/addressing';
import {
  hasDivRem,
  hasFastMisalignedAccess,
  hasFastPopcount,
  hasFastSqrt,
  isLegalType,
  prefersRelativeLookupTables,
} from '../../../src/core/facts/target/capabilities';
import {
  areInlineCompatible,
  inliningMultiplier,
  switchLowering,
} from '../../../src/core/facts/target/inlining';
import { unrollPreferences } from '../../../src/core/facts/target/unrolling';
import type { IRFunction } from '../../../src/core/ir/function';
import type { Switch } from '../../../src/core/ir/instruction';
import { I32, I64, vectorType } from '../../../src/core/ir/types';
import { hasLlvm, llvm } from '../../support/llvm';
import { moduleOf } from '../../support/modules';

const X86_64 = 'x86_64-unknown-linux-gnu';
const AARCH64 = 'aarch64-unknown-linux-gnu';
const count = (length: number) => Array.from({ length }, (_, at) => at);

describe.skipIf(!hasLlvm).each([
  ['', ''],
  [X86_64, '"target-cpu"="x86-64" "tune-cpu"="generic"'],
  ['x86_64-apple-macosx14', '"target-cpu"="haswell"'],
  ['i686-unknown-linux-gnu', ''],
  [AARCH64, '"target-cpu"="generic"'],
  [AARCH64, '"target-cpu"="cortex-a55"'],
  [AARCH64, '"target-cpu"="neoverse-v2"'],
  ['wasm32-unknown-wasi', ''],
])('as in LLVM, on %s %s', (triple, attributes) => {
  /** Each function as irlab reads it, and its text after the passes. `#0` is the processor. */
  function afterPasses(passes: string, functions: string[], rest = '') {
    const text = `target triple = "${triple}"\n${functions.join('\n')}\n${rest}
      attributes #0 = { "frame-pointer"="none" ${attributes} }`;
    const { status, stdout, stderr } = llvm(['opt', '-S', `-passes=${passes}`], text);
    expect(status, stderr).toBe(0);
    const bodies = stdout.split('\ndefine ').slice(1);
    return { all: moduleOf(text).definitions.map((fn, at) => ({ fn, after: bodies[at] })), stderr };
  }

  /** The functions in which `opt` leaves the sign, but irlab says no; or the other way round. */
  function disagreements(
    passes: string,
    functions: string[],
    sign: RegExp,
    answer: (fn: IRFunction) => boolean,
    rest = '',
  ) {
    const { all } = afterPasses(passes, functions, rest);
    return all.filter(({ fn, after }) => answer(fn) !== sign.test(after)).map(({ fn }) => fn.name);
  }

  const resultOf = (fn: IRFunction) => fn.functionType.result;

  test('a combined division and remainder', () => {
    const functions = ['i8', 'i32', 'i64', 'i128'].map(
      (t) => `define ${t} @${t}(${t} %a, ${t} %b) #0 {
        %q = sdiv ${t} %a, %b  %r = srem ${t} %a, %b  %s = add ${t} %q, %r  ret ${t} %s }`,
    );
    expect(
      disagreements('div-rem-pairs', functions, /= srem/, (fn) => hasDivRem(fn, resultOf(fn))),
    ).toEqual([]);
  });

  test('a fast square root', () => {
    const members = Object.entries({ sqrtf: 'float', sqrt: 'double', sqrtl: 'fp128' });
    const functions = members.map(
      ([name, t]) => `declare ${t} @${name}(${t})
        define ${t} @${t}(${t} %x) #0 { %r = call ${t} @${name}(${t} %x)  ret ${t} %r }`,
    );
    expect(
      disagreements('partially-inline-libcalls', functions, /= phi/, (fn) =>
        hasFastSqrt(fn, resultOf(fn)),
      ),
    ).toEqual([]);
  });

  test('a fast count of bits', () => {
    const loop = `define i32 @f(i32 %x) #0 {
      entry: %none = icmp eq i32 %x, 0  br i1 %none, label %exit, label %start
      start: br label %loop
      loop:  %n = phi i32 [ 0, %start ], [ %more, %loop ]  %v = phi i32 [ %x, %start ], [ %rest, %loop ]
             %more = add i32 %n, 1  %less = add i32 %v, -1  %rest = and i32 %less, %v
             %done = icmp eq i32 %rest, 0  br i1 %done, label %exit, label %loop
      exit:  %r = phi i32 [ 0, %entry ], [ %more, %loop ]  ret i32 %r }`;
    expect(disagreements('loop-idiom', [loop], /call i32 @llvm.ctpop/, hasFastPopcount)).toEqual(
      [],
    );
  });

  test('legal types, and fast access at any address', () => {
    const functions = [8, 16, 32, 64].map((half) => {
      const [narrow, wide] = [`i${half}`, `i${2 * half}`];
      return `define ${wide} @${wide}(ptr %p) #0 {
        %q = getelementptr ${narrow}, ptr %p, i32 1
        %a = load ${narrow}, ptr %p, align 1  %b = load ${narrow}, ptr %q, align 1
        %low = zext ${narrow} %a to ${wide}  %wide = zext ${narrow} %b to ${wide}
        %high = shl ${wide} %wide, ${half}  %r = or ${wide} %low, %high  ret ${wide} %r }`;
    });
    const isMerged = (fn: IRFunction) =>
      isLegalType(fn, resultOf(fn)) && hasFastMisalignedAccess(fn);
    expect(disagreements('aggressive-instcombine', functions, /^(?![^]*zext)/, isMerged)).toEqual(
      [],
    );
  });

  test('relative lookup tables', () => {
    const lookup = `define ptr @f(i32 %i) #0 {
      %at = getelementptr inbounds [1 x ptr], ptr @table, i32 0, i32 %i  %r = load ptr, ptr %at  ret ptr %r }`;
    const table = `@word = private unnamed_addr constant i8 0
      @table = private unnamed_addr constant [1 x ptr] [ptr @word]`;
    const pass = 'rel-lookup-table-converter';
    expect(
      disagreements(
        pass,
        [lookup],
        /call ptr @llvm.load.relative/,
        prefersRelativeLookupTables,
        table,
      ),
    ).toEqual([]);
  });

  test('how switches are compiled', () => {
    const shapes = [2, 3, 4, 6, 9, 10, 20].flatMap((cases) =>
      [1, 5, 11].flatMap((step) => [2, cases].map((targets) => ({ cases, step, targets }))),
    );
    const functions = shapes.flatMap(({ cases, step, targets }, n) => [
      `define void @callee${n}(i32 %x) #0 ${n % 5 === 0 ? 'minsize' : ''} {
        switch i32 %x, label %end [ ${count(cases)
          .map((at) => `i32 ${at * step}, label %b${at % targets}`)
          .join(' ')} ]
        ${count(targets)
          .map((at) => `b${at}: br label %end`)
          .join('\n')}
        end: ret void }`,
      `define void @caller${n}(i32 %x) #0 { call void @callee${n}(i32 %x)  ret void }`,
    ]);
    const { all, stderr } = afterPasses('print<inline-cost>', functions);
    const charged = [...stderr.matchAll(/cost delta = (\d+).*\n\s+switch/g)].map(
      ([, n]) => Number(n) / 5,
    );
    // In instructions: the default's test and the table, or a balanced tree of tests.
    const sizeOf = (lowering: ReturnType<typeof switchLowering>) => {
      if (lowering.kind === 'jump table') return lowering.entries + 5;
      const { clusters } = lowering;
      return 1 + 2 * (clusters <= 3 ? clusters : Math.floor((3 * clusters) / 2) - 1);
    };
    const callees = all.filter(({ fn }) => fn.name.startsWith('callee'));
    expect(callees.map(({ fn }) => sizeOf(switchLowering(fn.entry.terminator as Switch)))).toEqual(
      charged,
    );
  });

  test('how far loops are unrolled', () => {
    const loop = (name: string, work: number, limit: string, call = '', isNested = false) =>
      `define void @${name}(ptr %p, i32 %n, i1 %again) #0 {
        entry: %few = and i32 %n, 3  br label %outer
        outer: br label %loop
        loop: %i = phi i32 [ 0, %outer ], [ %next, %loop ]  ${call}
          ${count(work)
            .map(() => 'store volatile i32 %i, ptr %p')
            .join('\n')}
          %next = add i32 %i, 1  %more = icmp ult i32 %next, ${limit}  br i1 %more, label %loop, label %exit
        exit: ${isNested ? 'br i1 %again, label %outer, label %end\nend:' : ''} ret void }`;
    const functions = [
      ...[1, 6, 7, 12, 13, 14, 23, 24, 73, 74].flatMap((work) => [
        loop(`plain${work}`, work, '1024'),
        loop(`nested${work}`, work, '1024', '', true),
      ]),
      loop('calling', 1, '1024', 'call void %p()'),
      loop('bounded', 1, '%few'),
    ];
    const { all } = afterPasses('loop-unroll<O2;no-runtime>', functions);
    const verdicts = all.map(({ fn, after }) => {
      const { instructions } = fn.blocks[2];
      const wishes = unrollPreferences(fn, instructions, fn.name.startsWith('nested'));
      // Two copies share the phi, the test and the branch.
      const fitsTwice = 2 * (instructions.length - 3) + 2 <= wishes.partialThreshold;
      const ours = fn.name === 'bounded' ? wishes.usesUpperBound : wishes.isPartial && fitsTwice;
      return [ours, /%next\.1|loop\.1|i32 1, ptr/.test(after)].map((is) => `${fn.name} ${is}`);
    });
    expect(verdicts.map(([ours]) => ours)).toEqual(verdicts.map(([, theirs]) => theirs));
  });
});

test.skipIf(!hasLlvm).each([
  ['', ['', '"target-cpu"="a"', '"target-features"="+b"']],
  [
    X86_64,
    [
      '"target-cpu"="x86-64"',
      '"target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87,+cx16"',
      '"target-cpu"="x86-64" "target-features"="+sse4.1"',
      '"target-cpu"="x86-64" "target-features"="+avx2,+aes"',
      '"target-cpu"="x86-64-v3"',
      '"target-cpu"="x86-64-v2"',
    ],
  ],
  [
    AARCH64,
    ['', '"target-features"="+neon"', '"target-features"="+crc"', '"target-features"="+sve,+crc"'],
  ],
  ['wasm32', ['', '"target-features"="+sign-ext"', '"target-features"="+simd128"']],
])('on %s, a callee needs no more than its caller has, as in LLVM', (triple, choices) => {
  const pairs = choices.flatMap((outer) => choices.map((inner) => [outer, inner]));
  const text = `target triple = "${triple}"\n${pairs
    .map(
      (
        [outer, inner],
        n,
      ) => `define void @caller${n}() ${outer} { call void @callee${n}()  ret void }
        define void @callee${n}() ${inner} { ret void }`,
    )
    .join('\n')}`;
  const { stdout } = llvm(['opt', '-S', '-passes=inline'], text);
  const { definitions } = moduleOf(text);
  expect(
    pairs.map((_, n) => areInlineCompatible(definitions[2 * n], definitions[2 * n + 1])),
  ).toEqual(pairs.map((_, n) => !stdout.includes(`call void @callee${n}(`)));
});

const functionOn = (triple: string, attributes = '') =>
  moduleOf(`target triple = "${triple}" define void @f() ${attributes} { ret void }`)
    .definitions[0];

test('a GPU inlines far more', () => {
  const triples = ['amdgcn-amd-amdhsa', 'nvptx64', X86_64];
  expect(triples.map((triple) => inliningMultiplier(functionOn(triple)))).toEqual([11, 11, 1]);
});

test('wide vectors are legal only with the feature that brings them', () => {
  const functions = ['', '"target-features"="+avx2"'].map((each) => functionOn(X86_64, each));
  expect(functions.map((fn) => isLegalType(fn, vectorType(I32, 8)))).toEqual([false, true]);
});

test('AArch64 scales an index only by the size of the access', () => {
  const mode = { offset: 0n, scale: 8n };
  const fn = functionOn(AARCH64);
  expect([I32, I64].map((type) => isLegalAddressingMode(mode, type, fn))).toEqual([false, true]);
});
