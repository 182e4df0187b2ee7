import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const LLVM_BIN = process.env.LLVM_BIN ?? '/usr/lib/llvm-22/bin';

/** Tests that compare with LLVM say so in their names, and use `skipIf(!hasLlvm)`. */
export const hasLlvm = existsSync(join(LLVM_BIN, 'opt'));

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
