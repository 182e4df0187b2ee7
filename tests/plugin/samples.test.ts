import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../../src/library';
import { SAMPLE_PASSES } from '../../src/state/sample-passes';

function check(name: string, input?: string) {
  const { pass, source, pipeline } = SAMPLE_PASSES.find((sample) => sample.name === name) ?? {};
  const argv = ['check', '-load-pass-plugin=pass.ts', `-passes=${pipeline}`];
  return run(argv, { stdin: input ?? source, files: { 'pass.ts': `${pass}` }, allowPlugins: true });
}

test('the app offers every example', () => {
  const files = readdirSync('examples/passes').filter((file) => file.endsWith('.ts'));
  expect(SAMPLE_PASSES.map(({ name }) => `${name}.ts`).sort()).toEqual(files.sort());
});

test.each(SAMPLE_PASSES)('$name changes its own input, and rightly', async ({ name }) => {
  const { status, stdout } = await check(name);
  expect(stdout).not.toMatch(/no pass changed it|counterexample|unknown/);
  expect(status).toBe(0);
});

const around = (body: string) => `define i8 @f(i8 %x) {\n${body}\nret i8 %r\n}`;

test.each([
  ['divide-to-shift', '%r = sdiv i8 %x, 2', 'at rewrite 1 of 1: %r divides'],
  ['join-additions', '%t = add nsw i8 %x, 100\n%r = add nsw i8 %t, 100', 'counterexample'],
  [
    'bounds-outward',
    '%t = call i8 @llvm.smax.i8(i8 %x, i8 1)\n%r = call i8 @llvm.smax.i8(i8 %t, i8 2)',
    'bounds-outward did not finish on @f',
  ],
])('%s has its bug', async (name, body, message) => {
  const { status, stdout, stderr } = await check(name, around(body));
  expect(stdout + stderr).toContain(message);
  expect(status).toBe(1);
});

test('the built command line reduces to a bug of a plugin, on threads', () => {
  const plugin = [
    '-load-pass-plugin=examples/passes/divide-to-shift.ts',
    '-passes=divide-to-shift',
  ];
  const argv = [
    'dist/node/cli.js',
    'llvm-reduce',
    ...plugin,
    '--keep-miscompile',
    '-j=2',
    '-o',
    '-',
  ];
  const input = around('%t = xor i8 %x, 5\n%u = sdiv i8 %t, 4\n%r = add i8 %u, 1');
  const { stdout } = spawnSync(process.execPath, argv, { input, encoding: 'utf8' });
  expect(stdout).toContain('sdiv');
  expect(stdout).not.toMatch(/xor|add /);
});
