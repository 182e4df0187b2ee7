import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { Machine } from '../../src/interpreter/machine';
import { run } from '../../src/library';
import { llvm, LLVM_BIN } from '../support/llvm';
import { moduleOf } from '../support/modules';

const PROGRAMS = 'tests/interpreter/c';
const ARGUMENTS = ['Hello', 'world', '--help'];
const folder = mkdtempSync(join(tmpdir(), 'irlab-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

describe.skipIf(!existsSync(join(LLVM_BIN, 'clang')))(
  'a program does what it does natively',
  () => {
    test.each(readdirSync(PROGRAMS))('%s', async (name) => {
      const [path, binary] = [join(PROGRAMS, name), join(folder, name)];
      const stdin = /INPUT: (.*)/.exec(readFileSync(path, 'utf8'))?.[1].replaceAll('\\n', '\n');
      const clang = name.endsWith('.c') ? 'clang' : 'clang++';
      // With optimization, glibc's headers turn many calls into others.
      for (const flags of [['-O0'], ['-O2', '-D_FORTIFY_SOURCE=2', '-D_GNU_SOURCE']]) {
        const ir = llvm([clang, '-w', ...flags, '-S', '-emit-llvm', path, '-o', '-']).stdout;
        expect(llvm([clang, '-w', '-x', 'ir', '-', '-lm', '-o', binary], ir).stderr).toBe('');
        const native = spawnSync(binary, ARGUMENTS, { input: stdin, encoding: 'utf8' });
        const ours = await run(['lli', 'a.ll', ...ARGUMENTS], { stdin, files: { 'a.ll': ir } });
        expect(ours.stderr).toBe(native.stderr);
        expect(ours.stdout).toBe(native.stdout);
        expect(ours.status).toBe(native.status);
      }
    });
  },
);

const DECLARATIONS = `
@number = constant [3 x i8] c"%d\\00"
declare i32 @__isoc23_scanf(ptr, ...)
declare i32 @isdigit(i32)
declare i32 @rand()
declare i64 @time(ptr)
declare ptr @fopen(ptr, ptr)
declare void @qsort(ptr, i64, i64, ptr)`;

const mainOf = (...lines: string[]) =>
  `define i32 @main() {\n${lines.join('\n')}\n}${DECLARATIONS}`;

const READS_A_NUMBER = mainOf(
  '%p = alloca i32',
  'call i32 (ptr, ...) @__isoc23_scanf(ptr @number, ptr %p)',
  '%n = load i32, ptr %p',
  'ret i32 %n',
);

test('the machine waits for input that may go on, and counts the call once', () => {
  const machine = new Machine(moduleOf(READS_A_NUMBER).definitions[0], { args: [], process: {} });
  for (const piece of [' 1', '2', '3\n']) {
    expect(machine.run()).toBeUndefined();
    expect(machine.process?.stdin.isAwaited).toBe(true);
    machine.process?.stdin.feed(piece);
  }
  expect([machine.run(), machine.steps]).toEqual([{ kind: 'returned', value: 123n }, 4]);
});

test.each([
  [READS_A_NUMBER.replace('alloca i32', 'alloca i8'), '@scanf is out of bounds'],
  [mainOf('%r = call i32 @isdigit(i32 900)', 'ret i32 0'), 'neither a character nor EOF'],
  [mainOf('call ptr @fopen(ptr @number, ptr @number)', 'ret i32 0'), 'cannot run files other'],
  [mainOf('call i64 @time(ptr null)', 'ret i32 1'), 'the results of @time were made up'],
  [
    mainOf('%p = alloca i16', 'call void @qsort(ptr %p, i64 2, i64 1, ptr %p)', 'ret i32 0'),
    'argument 4 of @qsort is not a function',
  ],
])('a message names what happened (%#)', async (program, message) => {
  const result = await run(['lli', 'a.ll'], { stdin: '5', files: { 'a.ll': program } });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('a check does not take rand for one fixed sequence', async () => {
  const stdin = `declare i32 @rand()
    define i32 @src() {\n %r = call i32 @rand()\n ret i32 %r\n}
    define i32 @tgt() {\n %r = call i32 @rand()\n ret i32 1804289383\n}`;
  expect((await run(['check'], { stdin })).stdout).toContain('counterexample');
});
