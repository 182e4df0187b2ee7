// Checks that ten times the input costs the parser, the printer and each pass at most 15 times the
// time and 12 times the memory, on every shape of `shapes.mjs`. `growth.mjs` says what is measured.
//
//   node bench/scaling.mjs [--size N] [--runs N] [--no-memory] [WORK | SHAPE]...
//
// WORK is `parse`, `print` or a pass.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'vite';

const TARGETS = { time: 15, memory: 12 };

const NODE_FLAGS = [
  '--expose-gc',
  // Otherwise CPU time includes threads that are still compiling or sweeping for an earlier run.
  '--single-threaded',
  // Otherwise the heap shrinks whenever code that has not run lately is thrown away.
  '--no-flush-bytecode',
  // Otherwise a run pays, by chance, for collecting what was made before it.
  '--min-semi-space-size=128',
  '--max-semi-space-size=128',
];

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/**
 * Gives a row `{ work, shape, milliseconds, time, memory, isMet }` for each pair, and tells `onRow`
 * of each as it comes. `time` and `memory` are ratios. `only` lists works and shapes to keep to.
 */
export async function measureScaling(settings = {}) {
  const { only = [], size = 1000, runs = 6, withMemory = true, onRow } = settings;
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    build: { ssr: pathOf('growth.mjs'), outDir: pathOf('../dist/bench'), target: 'node20' },
  });
  const job = JSON.stringify({ only, size, runs, withMemory, targets: TARGETS });
  const child = fork(pathOf('../dist/bench/growth.js'), [job], { execArgv: NODE_FLAGS });
  const rows = [];
  child.on('message', (figures) => {
    const isMet = figures.time <= TARGETS.time && (figures.memory ?? 0) <= TARGETS.memory;
    rows.push({ ...figures, isMet });
    onRow?.(rows.at(-1));
  });
  const [status] = await once(child, 'close');
  if (status !== 0) throw new Error('The measurements did not finish');
  return rows;
}

export function printRow({ work, shape, milliseconds: large, time, memory, isMet }) {
  const ratio = (value) => (value === undefined ? '-' : `${value.toFixed(1)} x`).padStart(8);
  const figures = `${large.toFixed(0).padStart(6)} ms  time${ratio(time)}  memory${ratio(memory)}`;
  console.log(`${shape.padEnd(14)}${work.padEnd(18)}${figures}${isMet ? '' : '  OVER'}`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      size: { type: 'string' },
      runs: { type: 'string' },
      'no-memory': { type: 'boolean' },
    },
  });
  const rows = await measureScaling({
    only: positionals,
    size: values.size && Number(values.size),
    runs: values.runs && Number(values.runs),
    withMemory: !values['no-memory'],
    onRow: printRow,
  });
  const met = rows.filter(({ isMet }) => isMet).length;
  console.log(`${met} of ${rows.length} within ${TARGETS.time} x time, ${TARGETS.memory} x memory`);
  process.exitCode = met === rows.length ? 0 : 1;
}
