// Some passes take a quicker way in large functions. Their result must still be LLVM's.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SHAPES } from '../../bench/shapes.mjs';
import { llvmProgram } from '../../scripts/llvm.mjs';
import { run } from '../../src/library';

const OPT = llvmProgram('opt');

const ROOTS = `declare double @sqrt(double)
define void @f(double noundef %x) {
${'  call double @sqrt(double %x)\n'.repeat(300)}  ret void
}`;

test.skipIf(!existsSync(OPT)).each([
  ['lcssa', SHAPES['loop-exits'](900)],
  ['simplifycfg', SHAPES['nested-ifs'](1600)],
  ['instsimplify,early-cse', SHAPES.backwards(600)],
  ['libcalls-shrinkwrap', ROOTS],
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
