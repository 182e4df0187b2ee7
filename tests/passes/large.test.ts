// Some passes take a quicker way in large functions. Their result must still be LLVM's.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SHAPES } from '../../bench/shapes.mjs';
import { llvmProgram } from '../../scripts/llvm.mjs';
import { run } from '../../src/library';

const OPT = llvmProgram('opt');

const repeat = (count: number, each: (id: number) => string) =>
  Array.from({ length: count }, (_, id) => each(id)).join('\n');

/** A way from `%b0` to the block after the last test, which may end early at each of them. */
const ladder = (count: number, test: (id: number) => string) =>
  repeat(
    count,
    (id) => `b${id}: %c${id} = ${test(id)}\nbr i1 %c${id}, label %done, label %b${id + 1}`,
  );

const FAR_POINTER = `define i1 @f(ptr %p0) {
  ${repeat(40, (id) => `%p${id + 1} = getelementptr inbounds i8, ptr %p${id}, i64 1`)}
  %same = icmp eq ptr %p0, %p40
  ret i1 %same
}`;

const FAR_BRANCH = `define i32 @f(i32 %x) {
  %small = icmp ult i32 %x, 256
  br i1 %small, label %b0, label %done
  ${ladder(40, (id) => `icmp eq i32 %x, ${3 * id + 1}`)}
b40:
  %low = and i32 %x, 255
  ret i32 %low
done:
  ret i32 0
}`;

const MANY_ASSUMPTIONS = `define i32 @f(i32 %x) {
  ${repeat(20, (id) => `%c${id} = icmp ne i32 %x, ${3 * id + 1}\ncall void @llvm.assume(i1 %c${id})`)}
  %small = icmp ult i32 %x, 256
  call void @llvm.assume(i1 %small)
  %low = and i32 %x, 255
  ret i32 %low
}`;

const FAR_GUARD = `declare i1 @next()
declare void @use(i1)
define void @f(i32 %n) {
  %positive = icmp sgt i32 %n, 0
  br i1 %positive, label %b0, label %done
  ${ladder(70, () => 'call i1 @next()')}
b70:
  br label %loop
loop:
  %i = phi i32 [ 0, %b70 ], [ %next, %loop ]
  %below = icmp slt i32 %i, %n
  call void @use(i1 %below)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}`;

/** The search gives up on the long path, and the store on the short one still counts. */
const ONE_LONG_PATH = `declare i1 @next() memory(none)
define i32 @f(ptr %p, i1 %c) {
  br i1 %c, label %stored, label %b0
stored:
  store i32 1, ptr %p
  br label %join
  ${ladder(210, () => 'call i1 @next()')}
b210:
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
done:
  ret i32 0
}`;

const ROOTS = `declare double @sqrt(double)
define void @f(double noundef %x) {
${'  call double @sqrt(double %x)\n'.repeat(300)}  ret void
}`;

test.skipIf(!existsSync(OPT)).each([
  ['lcssa', SHAPES['loop-exits'](900)],
  ['simplifycfg', SHAPES['nested-ifs'](1600)],
  ['instsimplify,early-cse', SHAPES.backwards(600)],
  ['libcalls-shrinkwrap', ROOTS],
  ['instsimplify', FAR_POINTER],
  ['instcombine', FAR_BRANCH],
  ['instcombine<no-verify-fixpoint>', MANY_ASSUMPTIONS],
  ['indvars', FAR_GUARD],
  ['gvn', ONE_LONG_PATH],
])('%s prints what LLVM 22 prints', async (passes, input) => {
  const words = ['-S', `-passes=${passes}`];
  const { stdout } = await run(['opt', ...words], { stdin: input });
  expect(stdout).toBe(execFileSync(OPT, words, { input, encoding: 'utf8' }));
});

test('inlining that doubles at each level stops at a limit that it names', async () => {
  const level = (n: number) => {
    const body =
      n === 0 ? '  call void @g()\n'.repeat(7000) : `  call void @f${n - 1}()\n`.repeat(30);
    return `define void @f${n}() alwaysinline {\n${body}  ret void\n}`;
  };
  const stdin = ['declare void @g()', level(0), level(1)].join('\n');
  const { status, stderr } = await run(['opt', '-S', '-passes=always-inline'], { stdin });
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /at most 200,000 instructions into one function, and @f1 would take more\n$/,
  );
});

test('a listing that would run to hundreds of megabytes stops at a limit that it names', async () => {
  const words = ['opt', '-disable-output', '-passes=print<demanded-bits>'];
  const { status, stderr } = await run(words, { stdin: SHAPES['wide-phis'](10_000) });
  expect(status).toBe(1);
  expect(stderr).toMatch(/at most 64 MB for one function\n$/);
});
