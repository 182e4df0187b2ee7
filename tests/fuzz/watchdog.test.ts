// A bare endless loop needs a thread to be ended, so this runs the command line that was built.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

test('a pass that spins is stopped and reported, and its module is reduced', () => {
  const folder = mkdtempSync(join(tmpdir(), 'irlab-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'pass.ts');
  writeFileSync(
    path,
    `import { definePass } from 'irlab/pass';
     export default definePass({ name: 'spin', run(fn) {
       // Nothing of irlab's runs while this goes on, so no fuel is spent.
       if (fn.instructions.some(({ opcode }) => opcode === 'mul')) /(a+)+b/.test('a'.repeat(99));
     } });`,
  );
  const input = 'define i8 @f(i8 %x) {\n%a = add i8 %x, 2\n%b = mul i8 %a, 3\nret i8 %b\n}';
  const words = ['fuzz', '-passes=spin', `-load-pass-plugin=${path}`, '--timeout=1', '-'];
  const { status, stdout } = spawnSync(process.execPath, ['dist/node/cli.js', ...words], {
    input,
    encoding: 'utf8',
  });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^; timeout: the pipeline was still running after 1 s[^]*= mul /);
  expect(stdout).not.toContain('= add');
});
