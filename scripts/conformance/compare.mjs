// Runs one case through LLVM and through irlab.
import { spawnSync } from 'node:child_process';
import { llvmProgram } from '../llvm.mjs';

/** Gives nothing if the tool is absent, refuses the input, crashes or hangs. */
export function askLlvm([tool, ...args], input = '') {
  const { status, stdout } = spawnSync(llvmProgram(tool), args, {
    input,
    env: { LLVM_DISABLE_SYMBOLIZATION: '1' },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    timeout: 30_000,
  });
  return status === 0 ? stdout : undefined;
}

/**
 * How many units count, and those of them that differ. Where a pass is measured, a function that
 * both leave as it was does not count: doing nothing would match it.
 */
export async function compare(run, { split, withoutPass }, { text, command }) {
  const reference = askLlvm(command, text);
  if (reference === undefined) return undefined;
  const result = await run(command, { stdin: text });
  const expected = split(reference);
  const actual = result.status === 0 ? split(result.stdout) : new Map();
  const untouched = withoutPass && split((await run(withoutPass(command), { stdin: text })).stdout);

  const units = [...new Set([...expected.keys(), ...actual.keys()])]
    .map((name) => ({ name, expected: expected.get(name), actual: actual.get(name) }))
    .filter((unit) => unit.expected !== unit.actual || unit.actual !== untouched?.get(unit.name));
  const differing = units.filter((unit) => unit.expected !== unit.actual);
  return { total: units.length, differing, errors: result.stderr };
}
