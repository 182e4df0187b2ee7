// Times irlab's reducer beside `llvm-reduce -j 2`, with the same modules and FileCheck test.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clang, COLLECTIONS, CONTAINERS, folder, LLVM_BIN, PATTERNS, rustc } from './inputs.mjs';
import { IRLAB, median, report, timeLibrary, timeProcess, warmUp } from './timing.mjs';

const TRIALS = 3;

/** A test that needs much of the module takes many more attempts. */
const TWELVE_THINGS = [
  ...['phi ptr', 'icmp slt', 'select i1 %', 'invoke'].flatMap((what) => [`= ${what}`, 'br i1 %']),
  ...['landingpad', '= ashr exact', 'call void @llvm.memmove', '= sub nsw'],
];

const CASES = {
  'clang -O0': [() => clang(CONTAINERS, '-O0'), ['= udiv i64 %', '= sdiv i64 %']],
  'clang -O1 -g': [() => clang(CONTAINERS, '-O1', '-g'), ['= phi ptr', '= udiv i64 %']],
  'clang -O2': [() => clang(PATTERNS, '-O2'), ['= invoke', 'landingpad', '= shl']],
  'clang -O2, 12 checks': [() => clang(CONTAINERS, '-O2'), TWELVE_THINGS],
  'rustc -O': [() => rustc(COLLECTIONS, '-O'), ['= select i1 %', '= phi ptr', '= lshr']],
};

/** Without blank lines and comments, and what is there only to record the order of uses. */
function bytesOf(text) {
  const lines = text.split('\n').filter((line) => !/^\s*(;|$|uselistorder)/.test(line));
  return lines.join('\n').replace(/ +;.*/g, '').length;
}

async function measure(name, input, checks) {
  const [checkFile, output] = ['checks', 'reduced.ll'].map((file) => join(folder, file));
  const checkLines = checks.map((check) => `CHECK: ${check}\n`).join('');
  writeFileSync(checkFile, checkLines);
  const files = { [input.path]: input.text, [checkFile]: checkLines };
  const rest = ['--test-arg', checkFile, '--test-arg', '--input-file', input.path, '-o', output];
  const words = ['llvm-reduce', '--test', 'FileCheck', ...rest];
  const llvm = [join(LLVM_BIN, 'llvm-reduce'), '--test', join(LLVM_BIN, 'FileCheck'), '-j', '2'];

  await warmUp(words, files, 5);
  const trials = [];
  while (trials.length < TRIALS) {
    const warm = await timeLibrary(words, files);
    const cold = timeProcess([...IRLAB, ...words]);
    const theirs = timeProcess([...llvm, ...rest]);
    trials.push({ cold, warm: warm.seconds, theirs, result: warm.files[output] });
  }
  const timeRow = (side, target) => ({
    ours: median(trials.map((trial) => trial[side])),
    theirs: median(trials.map((trial) => trial.theirs)),
    ratio: median(trials.map((trial) => trial[side] / trial.theirs)),
    target,
  });
  const [ours, theirs] = [trials[0].result, readFileSync(output, 'utf8')].map(bytesOf);
  return [
    report(`reduce, ${name}, ${input.size}`, timeRow('cold', 1 / 2)),
    report('  once warm', timeRow('warm', 1 / 10)),
    report('  size of the result', { ours, theirs, ratio: ours / theirs, target: 1, unit: 'B' }),
  ];
}

export async function reduce() {
  const verdicts = [];
  for (const [name, [make, checks]] of Object.entries(CASES)) {
    verdicts.push(...(await measure(name, make(), checks)));
  }
  return verdicts;
}
