// What only a whole process shows. These run the command line that `npm run build` made.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { moduleOf } from '../support/modules';

const CLI = 'dist/node/cli.js';
const SAMPLE = 'public/samples/90-reduce-filters.ll';
const folder = mkdtempSync(join(tmpdir(), 'irlab-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('llvm-reduce gives the same result on threads', () => {
  const [alone, shared] = ['1', '3'].map((jobs) => {
    const words = ['llvm-reduce', '--keep-text=icmp', '-j', jobs, SAMPLE, '-o', '-'];
    return spawnSync(process.execPath, [CLI, ...words], { encoding: 'utf8' }).stdout;
  });
  expect(alone).toContain('icmp');
  expect(alone.split('\n').length).toBeLessThan(20);
  expect(shared).toBe(alone);
});

test('Ctrl-C leaves the best result so far', async () => {
  const [script, waiting, output] = ['test.sh', 'waiting', 'out.ll'].map((f) => join(folder, f));
  // The test stalls at the first small candidate, so some progress has been made by then.
  writeFileSync(
    script,
    `grep -q icmp "$2" || exit 1
     if [ "$(wc -l < "$2")" -lt 40 ]; then touch "$1"; sleep 60; fi`,
  );
  const test = ['--test=sh', `--test-arg=${script}`, `--test-arg=${waiting}`];
  const child = spawn(process.execPath, [CLI, 'llvm-reduce', ...test, SAMPLE, '-o', output]);
  await vi.waitUntil(() => existsSync(waiting), { timeout: 50_000 });
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(130);

  const best = readFileSync(output, 'utf8');
  expect(best).toContain('icmp');
  expect(best.length).toBeLessThan(readFileSync(SAMPLE, 'utf8').length / 2);
  expect(moduleOf(best).definitions.length).toBeGreaterThan(0);
});
