import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { run } from '../dist/node/library.js';

export const IRLAB = [
  process.execPath,
  fileURLToPath(new URL('../dist/node/cli.js', import.meta.url)),
];

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

/** `llvm-reduce` prints every module that it keeps, so by default nobody listens. */
function runProcess([program, ...words], stderr = 'ignore') {
  // Loading extra certificates adds 160 ms to the start of Node, and has nothing to do with irlab.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const result = spawnSync(program, words, { env, stdio: ['ignore', 'ignore', stderr] });
  if (result.status !== 0)
    throw new Error(`${program} failed: ${String(result.error ?? result.stderr ?? result.status)}`);
  return String(result.stderr);
}

/** In seconds on the clock. */
export function timeProcess(command) {
  const started = performance.now();
  runProcess(command);
  return (performance.now() - started) / 1000;
}

/** In megabytes of resident memory, by GNU time. */
export function peakMemory(command) {
  const report = runProcess(['/usr/bin/time', '-f', '%M', ...command], 'pipe');
  return Number(report.trim().split('\n').at(-1)) / 1024;
}

export async function timeLibrary(argv, files) {
  const started = performance.now();
  const result = await run(argv, { files });
  if (result.status !== 0) throw new Error(result.stderr);
  return { seconds: (performance.now() - started) / 1000, files: result.files };
}

/** Runs irlab until the JavaScript engine has compiled it: for some seconds, and 3 times. */
export async function warmUp(argv, files, seconds = 3) {
  for (let runs = 0, spent = 0; runs < 3 || spent < seconds; runs++) {
    spent += (await timeLibrary(argv, files)).seconds;
  }
}

export function report(label, { ours, theirs, ratio, target, unit = 's' }) {
  const isMet = ratio <= target;
  const figures = [ours, theirs].map((value) =>
    `${Number(value.toPrecision(3))} ${unit}`.padStart(10),
  );
  const verdict = `${ratio.toFixed(2).padStart(6)} x  (at most ${target.toFixed(2)})`;
  console.log(`${label.padEnd(62)}${figures.join('')}${verdict}${isMet ? '' : '  OVER'}`);
  return isMet;
}
