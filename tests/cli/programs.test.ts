import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { nodeHost } from '../../src/cli/node-host';
import { runProgram } from '../../src/cli/programs';
import { TOOLS } from '../../src/tools';
import { dispatch } from '../../src/tools/dispatch';

const folder = mkdtempSync(join(tmpdir(), 'irlab-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('arguments reach the program as they are, and the candidate comes last', async () => {
  const script = 'printf "%s|" "$1"; cat "$2"; exit 3';
  const result = await runProgram({
    command: ['sh', '-c', script, 'sh', '$HOME; *'],
    input: 'text',
    seconds: 30,
    takesFile: true,
  });
  expect(result).toEqual({ status: 3, stdout: '$HOME; *|text', stderr: '' });
});

test('bytes that are no text go through a program unchanged', async () => {
  const input = 'BC\udcc0\udcde\0\n';
  expect((await runProgram({ command: ['cat'], input, seconds: 30 })).stdout).toBe(input);
});

test('a program that takes too long is ended, with what it has started', async () => {
  expect(
    (await runProgram({ command: ['sh', '-c', 'sleep 600; true'], input: '', seconds: 0.1 }))
      .status,
  ).toBe('timeout');
});

test('a process that outlives the program, and holds its pipes, is not waited for', async () => {
  const script = `require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' })
    .on('spawn', function () { console.log(this.pid); process.exit(4); });`;
  const { status, stdout } = await runProgram({
    command: [process.execPath, '-e', script],
    input: '',
    seconds: 3,
  });
  expect(Number(stdout)).toBeGreaterThan(1);
  process.kill(Number(stdout));
  expect(status).toBe(4);
});

test('a program that cannot start is named', async () => {
  await expect(
    runProgram({ command: [join(folder, 'absent')], input: '', seconds: 30 }),
  ).rejects.toThrow(/absent.*not exist/);
});

test('a program sees the module without what only a new LLVM can read', async () => {
  const [input, output] = [join(folder, 'in.ll'), join(folder, 'out.ll')];
  writeFileSync(
    input,
    `declare i8 @llvm.umax.i8(i8, i8)
     define i8 @f(ptr nocapture %p) {
       %x = load i8, ptr %p
       %y = call i8 @llvm.umax.i8(i8 %x, i8 1)
       ret i8 %y
     }`,
  );
  const script = 'grep -q "call.*umax" "$0" && grep -q nocapture "$0" && ! grep -q attributes "$0"';
  const words = ['--test=sh', '--test-arg=-c', `--test-arg=${script}`, '-j=2', input, '-o', output];
  const status = await dispatch(TOOLS, ['llvm-reduce', ...words], { ...nodeHost, stderr() {} });
  expect(status).toBe(0);
  expect(readFileSync(output, 'utf8')).toContain('call i8 @llvm.umax.i8(i8 0, i8 0)');
  expect(readdirSync(folder)).toEqual(['in.ll', 'out.ll']);
});
