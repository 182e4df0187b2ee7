// The measurements of `scaling.mjs`, in a process that holds nothing but the engine.
//
// Time is the CPU time of a warm run: the least of several, since noise only ever adds. The small
// size runs on ten copies, which fill the caches as the one large module does.
//
// Memory is the most that the job keeps alive, its module included: the heap after a full
// collection, at the middle rewrite, at the last, and at the end.
//
// A hash table doubles as it grows, so ten times the entries take 8 or 16 times the room and the
// rehashing, by the luck of the size. Of three sizes a third of a doubling apart, at most one is
// unlucky. So a ratio that is near its target, or over it, is the median of three such sizes.
import { getHeapSpaceStatistics } from 'node:v8';
import { cloneModule } from '../src/core/ir/clone';
import { SourceText } from '../src/core/support/diagnostic';
import { parseModule } from '../src/core/syntax/parse-module';
import { printModule } from '../src/core/syntax/print-module';
import { PASSES } from '../src/passes';
import { parsePipeline } from '../src/pipeline/parse';
import { runPipeline } from '../src/pipeline/run';
import { SHAPES } from './shapes.mjs';

const { only, size, runs, withMemory, targets } = JSON.parse(process.argv[2]);

const GROWTH = 10;

/** A ratio below this share of its target needs no further trials. */
const CLEARLY_MET = 0.95;

/** A run that takes less than this share of the best so far shows that the code was not warm. */
const STILL_WARMING = 0.8;

/** Work that takes less is counted as taking this, since its ratio would be mostly noise. */
const MIN_MILLISECONDS = 1;

/** Their text itself is quadratic: trees show depth as indentation, and the last repeats a phi for each entry. */
const UNBOUNDED_OUTPUT = ['print<domtree>', 'print<postdomtree>', 'print<demanded-bits>'];

function parse(text) {
  const { module, diagnostics } = parseModule(new SourceText(text), 'shape.ll');
  if (!module) throw new Error(diagnostics[0].message);
  return module;
}

function watched(pass, onRewrite) {
  const run = (unit, cx) => {
    const rewrite = (reason, edit) => {
      onRewrite();
      return cx.rewrite(reason, edit);
    };
    pass.run(unit, { ...cx, rewrite });
  };
  return { ...pass, run };
}

function passWork(pass) {
  const { name } = pass;
  const run = (module, onRewrite) => {
    const pipeline = parsePipeline(name, undefined, [watched(pass, onRewrite)]);
    const failure = runPipeline(module, pipeline, {});
    if (failure) throw new Error(failure.message);
    return module;
  };
  return { name, run };
}

/** Each runs on a module, or on text, and gives all that it keeps. */
const WORKS = [
  { name: 'parse', readsText: true, run: parse },
  { name: 'print', run: (module) => [module, printModule(module)] },
  ...PASSES.filter(({ name }) => !UNBOUNDED_OUTPUT.includes(name)).map(passWork),
];

function sampleOf(shape, instructions) {
  const text = shape.generate(instructions);
  return { text, module: parse(text), rewritesBy: new Map() };
}

const inputFor = (work, { text, module }) => (work.readsText ? text : cloneModule(module));

/** In milliseconds, for one copy. */
function timeRun(work, sample, copies) {
  globalThis.gc({ type: 'minor' });
  const inputs = Array.from({ length: copies }, () => inputFor(work, sample));
  let rewrites = 0;
  const start = process.cpuUsage();
  for (const input of inputs) work.run(input, () => rewrites++);
  const { user, system } = process.cpuUsage(start);
  sample.rewritesBy.set(work, rewrites / copies);
  return (user + system) / 1000 / copies;
}

function measureTime(work, [small, large]) {
  let [base, milliseconds] = [Infinity, Infinity];
  for (let run = 0; run < runs; run++) {
    const latest = Math.max(timeRun(work, small, GROWTH), MIN_MILLISECONDS);
    // While the code is still being compiled the small size looks slow, which would flatter it.
    const isWarm = latest > base * STILL_WARMING;
    base = Math.min(base, latest);
    if (isWarm && milliseconds / base <= targets.time * CLEARLY_MET) break;
    milliseconds = Math.min(milliseconds, timeRun(work, large, 1));
  }
  return { milliseconds, ratio: milliseconds / base };
}

/** Compiled code is left out: it comes and goes whatever the input. */
function liveBytes() {
  globalThis.gc();
  const spaces = getHeapSpaceStatistics().filter((space) => !space.space_name.startsWith('code'));
  const inHeap = spaces.reduce((sum, space) => sum + space.space_used_size, 0);
  return inHeap + process.memoryUsage().arrayBuffers;
}

/** Giving the result back keeps it alive until the heap has been measured. */
function fullestHeap(work, sample) {
  if (!sample.rewritesBy.has(work)) timeRun(work, sample, 1);
  const rewrites = sample.rewritesBy.get(work);
  let [count, most] = [0, 0];
  const result = work.run(inputFor(work, sample), () => {
    count++;
    if (count === rewrites || count === rewrites >> 1) most = Math.max(most, liveBytes());
  });
  return { bytes: Math.max(most, liveBytes()), result };
}

const TINY = sampleOf({ generate: SHAPES.functions }, 1);

function peakBytes(work, sample) {
  const most = fullestHeap(work, sample).bytes;
  // The engine may hold on to the last module that it saw, so let that be a tiny one.
  work.run(inputFor(work, TINY), () => {});
  return most - liveBytes();
}

const samplesOf = (shape, small) => [small, small * GROWTH].map((each) => sampleOf(shape, each));

/** `measure` takes a small and a large sample, and gives their `ratio` and whatever else. */
function settled(measure, target, shape, samples) {
  const first = measure(samples);
  if (first.ratio <= target * CLEARLY_MET) return first;
  const others = [1 / 3, 2 / 3].map((step) => {
    return measure(samplesOf(shape, Math.round(size * 2 ** step)));
  });
  const ratios = [first, ...others].map(({ ratio }) => ratio).sort((a, b) => a - b);
  return { ...first, ratio: ratios[1] };
}

function measureMemory(work, [small, large]) {
  return { ratio: peakBytes(work, large) / peakBytes(work, small) };
}

function rowFor(work, shape, samples) {
  const time = settled((pair) => measureTime(work, pair), targets.time, shape, samples);
  const memory = withMemory
    ? settled((pair) => measureMemory(work, pair), targets.memory, shape, samples)
    : undefined;
  const figures = { milliseconds: time.milliseconds, time: time.ratio, memory: memory?.ratio };
  return { work: work.name, shape: shape.name, ...figures };
}

const shapes = Object.entries(SHAPES).map(([name, generate]) => ({ name, generate }));
const unknown = only.find((word) => ![...WORKS, ...shapes].some(({ name }) => name === word));
if (unknown) throw new Error(`${unknown} is neither a pass nor a shape`);

function chosen(all) {
  const named = all.filter(({ name }) => only.includes(name));
  return named.length > 0 ? named : all;
}

for (const shape of chosen(shapes)) {
  const samples = samplesOf(shape, size);
  for (const work of chosen(WORKS)) {
    const row = rowFor(work, shape, samples);
    await new Promise((resolve) => process.send(row, resolve));
  }
}
process.disconnect();
