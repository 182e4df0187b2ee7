// Checks that ten times the input costs the parser, the printer and each pass at most 15 times the
// time and 12 times the memory, on every shape of `shapes.mjs`.
//
//   node bench/scaling.mjs [--size N] [--runs N] [--no-memory] [WORK | SHAPE]...
//
// WORK is `parse`, `print` or a pass. Time is the CPU time of warm runs, as a median. Memory is the
// live heap, with the module: the most that is seen halfway, at the last rewrite, and at the end.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { build } from 'vite';
import { SHAPES } from './shapes.mjs';

const GROWTH = 10;
const TARGETS = { time: 15, memory: 12 };

/** Work that takes less is counted as taking this, since its ratio would be mostly noise. */
const SHORTEST_MILLISECONDS = 2;

/** These show depth as indentation, so for a long chain of blocks the text itself is quadratic. */
const UNBOUNDED_OUTPUT = ['print<domtree>', 'print<postdomtree>'];

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

async function loadEngine() {
  const outDir = pathOf('../dist/bench');
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    build: { ssr: pathOf('engine.mjs'), outDir, target: 'node20' },
  });
  return import(new URL('../dist/bench/engine.js', import.meta.url).href);
}

/** Each kind of work has an untimed `prepare(text)`, and `run(prepared, onRewrite)`. */
function worksOf({ PASSES, SourceText, parseModule, parsePipeline, printModule, runStep }) {
  const parse = (text) => {
    const { module, diagnostics } = parseModule(new SourceText(text), 'shape.ll');
    if (!module) throw new Error(diagnostics[0].message);
    return module;
  };
  const passWork = (name) => {
    const [step] = parsePipeline(name).steps;
    const run = (module, onRewrite) => {
      const { failure } = runStep(module, onRewrite ? watched(step, onRewrite) : step);
      if (failure) throw new Error(failure.message);
      return module;
    };
    return { name, prepare: parse, run };
  };
  return [
    { name: 'parse', prepare: (text) => text, run: parse },
    { name: 'print', prepare: parse, run: (module) => [module, printModule(module)] },
    ...PASSES.filter(({ name }) => !UNBOUNDED_OUTPUT.includes(name)).map(({ name }) =>
      passWork(name),
    ),
  ];
}

function watched(step, onRewrite) {
  const run = (fn, cx) => {
    const rewrite = (reason, edit) => {
      onRewrite();
      return cx.rewrite(reason, edit);
    };
    step.pass.run(fn, { ...cx, rewrite });
  };
  return { ...step, pass: { ...step.pass, run } };
}

/** The time for one copy. Ten small copies fill the heap and the caches as one large one does. */
function milliseconds(work, text, copies) {
  const inputs = Array.from({ length: copies }, () => work.prepare(text));
  // Twice moves the inputs out of the young generation, which the work would otherwise pay for.
  collectGarbage({ type: 'minor' });
  collectGarbage({ type: 'minor' });
  const start = process.cpuUsage();
  inputs.map((input) => work.run(input));
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / copies;
}

function liveBytes() {
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

function countRewrites(work, text) {
  let count = 0;
  work.run(work.prepare(text), () => count++);
  return count;
}

/** The live heap with all copies done, and the most seen while the last was being worked on. */
function sampleHeap(work, text, copies) {
  const total = countRewrites(work, text);
  const kept = Array.from({ length: copies - 1 }, () => work.run(work.prepare(text)));
  let during = 0;
  let count = 0;
  const sample = () => {
    count++;
    if (count === total || count === total >> 1) during = Math.max(during, liveBytes());
  };
  kept.push(work.run(work.prepare(text), sample));
  const atEnd = liveBytes();
  return { during, atEnd, count: kept.length };
}

/** For one copy. The heap's size wavers by about as much as one small module takes. */
function peakBytes(work, text, copies) {
  const { during, atEnd, count } = sampleHeap(work, text, copies);
  // The engine may hold on to the last module that it saw, so let that be a tiny one.
  countRewrites(work, SHAPES.functions(1));
  return (atEnd - liveBytes()) / count + Math.max(during - atEnd, 0);
}

function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

function measure(work, [small, large], { runs, withMemory }) {
  milliseconds(work, small, GROWTH);
  const trial = () => {
    const base = Math.max(milliseconds(work, small, GROWTH), SHORTEST_MILLISECONDS);
    const time = milliseconds(work, large, 1);
    return { time, ratio: time / base };
  };
  // A first ratio far inside the target needs no second opinion.
  const trials = [trial()];
  while (trials.length < runs && trials[0].ratio > TARGETS.time * 0.8) trials.push(trial());
  const time = median(trials.map(({ ratio }) => ratio));
  const memory = withMemory
    ? peakBytes(work, large, 1) / peakBytes(work, small, GROWTH)
    : undefined;
  const isMet = time <= TARGETS.time && (memory ?? 0) <= TARGETS.memory;
  return { milliseconds: median(trials.map((each) => each.time)), time, memory, isMet };
}

/**
 * Gives a row `{ work, shape, milliseconds, time, memory, isMet }` for each pair, and tells `onRow`
 * of each as it comes. `time` and `memory` are ratios. `only` lists works and shapes to keep to.
 */
export async function measureScaling(settings = {}) {
  const { only = [], size = 2000, runs = 3, withMemory = true, onRow } = settings;
  const works = worksOf(await loadEngine());
  const shapes = Object.entries(SHAPES).map(([name, generate]) => ({ name, generate }));
  const unknown = only.find((word) => ![...works, ...shapes].some(({ name }) => name === word));
  if (unknown) throw new Error(`${unknown} is neither a pass nor a shape`);
  const chosen = (all) => {
    const named = all.filter(({ name }) => only.includes(name));
    return named.length > 0 ? named : all;
  };

  const rows = [];
  for (const shape of chosen(shapes)) {
    const texts = [size, size * GROWTH].map(shape.generate);
    for (const work of chosen(works)) {
      const figures = measure(work, texts, { runs, withMemory });
      rows.push({ work: work.name, shape: shape.name, ...figures });
      onRow?.(rows.at(-1));
    }
  }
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
