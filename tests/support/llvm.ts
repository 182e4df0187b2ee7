import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { quote } from 'shlex';
import { readScript } from '../../src/tools/lit/script';

export const LLVM_BIN = process.env.LLVM_BIN ?? '/usr/lib/llvm-22/bin';

/** Tests that compare with LLVM say so in their names, and use `skipIf(!hasLlvm)`. */
export const hasLlvm = existsSync(join(LLVM_BIN, 'opt'));

export const OLDER_LLVM_BIN = process.env.OLDER_LLVM_BIN ?? '/usr/lib/llvm-19/bin';
export const hasOlderLlvm = existsSync(join(OLDER_LLVM_BIN, 'opt'));

/** Runs one of LLVM 22's own tools. */
export function llvm([tool, ...args]: string[], stdin = '') {
  const { status, stdout, stderr } = spawnSync(join(LLVM_BIN, tool), args, {
    input: stdin,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 30_000,
  });
  return { status, stdout, stderr };
}

/** Runs a file's RUN lines in bash, with LLVM 22's tools first on the path. */
export function runLinesWithLlvm(path: string, text: string) {
  const { runLines, isExpectedToFail } = readScript(text);
  const scratch = mkdtempSync(join(tmpdir(), 'irlab-'));
  const meanings = { s: path, S: dirname(path), p: dirname(path), t: join(scratch, 'out') };
  const script = runLines
    .map(({ command }) => `{ ${command}; }`)
    .join(' &&\n')
    .replace(/%([sSpt%])/g, (_, letter: keyof typeof meanings | '%') => {
      return letter === '%' ? letter : quote(meanings[letter]);
    });
  const { status, stderr } = spawnSync('bash', ['-o', 'pipefail', '-c', script], {
    cwd: scratch,
    env: { PATH: `${LLVM_BIN}:${process.env.PATH}`, LLVM_DISABLE_SYMBOLIZATION: '1' },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 30_000,
  });
  rmSync(scratch, { recursive: true });
  return { isAsExpected: (status === 0) !== isExpectedToFail, stderr };
}
