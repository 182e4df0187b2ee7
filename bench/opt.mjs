// Times irlab, warm, beside the `opt` process that a user would start. Both read, verify and print.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  clang,
  COLLECTIONS,
  CONTAINERS,
  folder,
  LLVM_BIN,
  MORE_CONTAINERS,
  rustc,
  SORTING,
  UNOPTIMIZED,
} from './inputs.mjs';
import { QUADRATIC } from './shapes.mjs';
import { IRLAB, median, peakMemory, report, timeLibrary, timeProcess, warmUp } from './timing.mjs';

const OPT = join(LLVM_BIN, 'opt');
const OUTPUT = join(folder, 'out.ll');
const TRIALS = 5;

const SEVEN = 'sroa,early-cse,simplifycfg,sccp,reassociate,gvn,adce';
/** These are given IR straight from the front end. The others are given what `sroa` makes of it. */
const INTO_SSA = ['mem2reg', 'sroa', 'always-inline'];
const ON_SSA =
  `reg2mem instsimplify sccp early-cse reassociate nary-reassociate gvn gvn-sink dce adce
  simplifycfg tailcallelim loop-simplify lcssa loop(loop-rotate) loop-mssa(licm)`.split(/\s+/);

/** irlab has none of these. */
const NO_VECTORIZERS =
  '-opt-disable=loop-vectorize,slp-vectorizer,vector-combine,loop-distribute,loop-load-elim';

function wordsFor({ path }, passes) {
  const flags = passes.startsWith('default') ? [NO_VECTORIZERS] : [];
  return ['-S', `-passes=${passes}`, ...flags, path, '-o', OUTPUT];
}

/** The two take turns, so that a change in the machine's speed meets both. */
async function compare(label, input, passes, target, warmUpSeconds = 5) {
  const words = wordsFor(input, passes);
  const files = { [input.path]: input.text };
  await warmUp(['opt', ...words], files, warmUpSeconds);
  const trials = [];
  while (trials.length < TRIALS) {
    const { seconds } = await timeLibrary(['opt', ...words], files);
    trials.push({ ours: seconds, theirs: timeProcess([OPT, ...words]) });
  }
  const [ours, theirs] = ['ours', 'theirs'].map((side) => median(trials.map((t) => t[side])));
  const ratio = median(trials.map((trial) => trial.ours / trial.theirs));
  return report(label, { ours, theirs, ratio, target });
}

function largeInputs() {
  return {
    clang: clang(MORE_CONTAINERS, ...UNOPTIMIZED, '-g'),
    rustc: rustc(COLLECTIONS, '-g'),
  };
}

function unoptimizedInputs() {
  return { clang: clang(CONTAINERS, ...UNOPTIMIZED), rustc: rustc(COLLECTIONS) };
}

/** Users feel the first runs, so these are timed from the fourth on, and as a new process. */
export async function small() {
  const input = clang(SORTING, ...UNOPTIMIZED);
  const words = wordsFor(input, 'sroa,simplifycfg');
  const [ours, theirs] = [[...IRLAB, 'opt'], [OPT]].map((program) => {
    return median(Array.from({ length: TRIALS }, () => timeProcess([...program, ...words])));
  });
  return [
    await compare(`two passes, clang, ${input.size}`, input, 'sroa,simplifycfg', 0.5, 0),
    report('the same as a new process', { ours, theirs, ratio: ours / theirs, target: 6 }),
    await compare(`default<O2>, clang, ${input.size}`, input, 'default<O2>', 1.5, 0),
  ];
}

export async function level() {
  const input = clang(CONTAINERS, ...UNOPTIMIZED);
  return [await compare(`default<O2>, clang, ${input.size}`, input, 'default<O2>', 2.5, 0)];
}

export async function reading() {
  const verdicts = [];
  for (const [name, input] of Object.entries(largeInputs())) {
    verdicts.push(await compare(`read, verify, print, ${name} -g, ${input.size}`, input, '', 1.3));
  }
  return verdicts;
}

export async function pipeline() {
  const verdicts = [];
  for (const [name, input] of Object.entries(unoptimizedInputs())) {
    verdicts.push(await compare(`seven passes, ${name}, ${input.size}`, input, SEVEN, 2));
  }
  return verdicts;
}

export async function passes() {
  const verdicts = [];
  for (const [name, input] of Object.entries(unoptimizedInputs())) {
    const path = `${input.path}.ssa.ll`;
    timeProcess([OPT, '-S', '-passes=sroa', input.path, '-o', path]);
    const inSsa = { path, text: readFileSync(path, 'utf8') };
    for (const pass of [...INTO_SSA, ...ON_SSA]) {
      verdicts.push(
        await compare(`${pass}, ${name}`, INTO_SSA.includes(pass) ? input : inSsa, pass, 4, 1),
      );
    }
  }
  return verdicts;
}

/** On what the early passes of -O2 leave, where it has the most to do. */
export async function instcombine() {
  const verdicts = [];
  for (const [name, input] of Object.entries(unoptimizedInputs())) {
    const path = `${input.path}.early.ll`;
    timeProcess([OPT, '-S', '-passes=simplifycfg,sroa,early-cse', input.path, '-o', path]);
    const early = { path, text: readFileSync(path, 'utf8') };
    const pass = 'instcombine<no-verify-fixpoint>';
    verdicts.push(await compare(`instcombine, ${name}`, early, pass, 3, 15));
  }
  return verdicts;
}

export async function quadratic() {
  const verdicts = [];
  for (const { name, text, pass } of QUADRATIC) {
    const path = join(folder, `${name}.ll`);
    writeFileSync(path, text);
    verdicts.push(await compare(`${pass}, ${name}`, { path, text }, pass, 4, 0));
  }
  return verdicts;
}

/** Here irlab is a whole process too, Node included. */
export function memory() {
  return Object.entries(largeInputs()).map(([name, input]) => {
    const words = wordsFor(input, '');
    const [ours, theirs] = [[...IRLAB, 'opt'], [OPT]].map((program) => {
      return median([1, 2, 3].map(() => peakMemory([...program, ...words])));
    });
    const figures = { ours, theirs, ratio: ours / theirs, target: 3, unit: 'MB' };
    return report(`peak memory, ${name} -g, ${input.size}`, figures);
  });
}
