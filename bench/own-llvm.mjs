// Counts the runs of `opt` that it takes to reduce a fault of LLVM 22 that is buried in a large module:
// by `irlab llvm-reduce -opt=…`, and by `llvm-reduce` with the script that a user would write.
//
// FAULTS=WRONG.ll,CRASH.ll,INVALID.ll names other modules on which the same three passes go wrong.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readFileSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { Socket } from 'node:net';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { run } from '../dist/node/library.js';
import { clang, CONTAINERS, folder, LLVM_BIN } from './inputs.mjs';
import { IRLAB, report } from './timing.mjs';

const MAX_LINES = 29;

/** `test` ends the script. It has the output in `out.ll`, and what `opt` said in `said`. */
const CASES = [
  {
    file: 'miscompiled.ll',
    title: 'simplifycfg miscompiles, in default<O2>',
    pipeline: 'default<O2>',
    keep: '-keep-miscompile',
    test: (
      name,
    ) => `llvm-extract -S -func=${name} "$1" -o source.ll && llvm-extract -S -func=${name} out.ll -o target.ll &&
      echo > question && [ "$(cat answer)" = wrong ]`,
  },
  {
    file: 'crashing.ll',
    title: 'nary-reassociate crashes, after function passes',
    pipeline:
      'function(sroa,early-cse,sccp,adce),ipsccp,globalopt,function(nary-reassociate),default<O2>',
    keep: '-keep-failure',
    test: () => 'grep -q tryReassociateGEPAtIndex said',
  },
  {
    file: 'made-invalid.ll',
    title: 'gvn-sink gives invalid IR, in default<O2>',
    pipeline: 'default<O2>',
    flags: ['-enable-gvn-sink'],
    keep: '-keep-failure',
    test: () => 'grep -q "must be a GlobalValue" said',
  },
];

const inFolder = (name) => join(folder, name);
const read = (name) => readFileSync(inFolder(name), 'utf8');
const linesIn = (name) => read(name).split('\n').length - 1;
const env = {
  ...process.env,
  PATH: `${LLVM_BIN}:${process.env.PATH}`,
  LLVM_DISABLE_SYMBOLIZATION: '1',
};

function writeScript(name, body) {
  writeFileSync(inFolder(name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
}

/** A miscompilation needs a checker. The script asks ours through two pipes, as a new process each time is slow. */
async function answerQuestions(questions) {
  for await (const _ of createInterface(questions)) {
    const files = { 'source.ll': read('source.ll'), 'target.ll': read('target.ll') };
    const { stdout } = await run(['check', 'source.ll', 'target.ll'], { files });
    await writeFile(inFolder('answer'), stdout.includes(': counterexample') ? 'wrong' : 'right');
  }
}

async function counting(job) {
  writeFileSync(inFolder('runs'), '');
  const result = await job();
  return { ...result, runs: linesIn('runs'), lines: linesIn('reduced.ll') };
}

function reduceWithIrlab({ pipeline, flags = [], keep }) {
  const words = [
    'llvm-reduce',
    '-opt=./counted-opt',
    ...flags.map((flag) => `-opt-arg=${flag}`),
    `-passes=${pipeline}`,
    keep,
    'input.ll',
  ];
  const { status, stderr } = spawnSync(IRLAB[0], [IRLAB[1], ...words], {
    cwd: folder,
    env,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stderr);
  return { passes: /-passes='(.*)'/.exec(stderr)[1], name: /@(\S+)/.exec(stderr)[1] };
}

async function reduceWithLlvm({ pipeline, flags = [], test }, name) {
  writeScript(
    'test.sh',
    `rm -f out.ll; ./counted-opt -S ${flags.join(' ')} -passes='${pipeline}' -verify-each "$1" -o out.ll 2> said\n${test(name)}`,
  );
  const child = spawn(join(LLVM_BIN, 'llvm-reduce'), ['--test=./test.sh', 'input.ll'], {
    cwd: folder,
    env,
    stdio: 'ignore',
  });
  const [status] = await once(child, 'exit');
  if (status !== 0) throw new Error(`llvm-reduce ended with ${status}`);
}

async function measure(fault, path, haystack) {
  execFileSync(join(LLVM_BIN, 'llvm-link'), ['-S', haystack.path, path, '-o', 'input.ll'], {
    cwd: folder,
    env,
    stdio: 'ignore',
  });
  const ours = await counting(() => reduceWithIrlab(fault));
  const theirs = await counting(() => reduceWithLlvm(fault, ours.name));
  const row = (ofOurs, ofTheirs, target, unit) => ({
    ours: ofOurs,
    theirs: ofTheirs,
    ratio: ofOurs / ofTheirs,
    target,
    unit,
  });
  return [
    report(
      `${fault.title}, ${linesIn('input.ll')} lines`,
      row(ours.runs, theirs.runs, 1 / 3, 'runs'),
    ),
    report(
      `  the result, with -passes=${ours.passes}`,
      row(ours.lines, theirs.lines, MAX_LINES / theirs.lines, 'lines'),
    ) && !ours.passes.includes(','),
  ];
}

export async function runs() {
  const haystack = clang(CONTAINERS, '-O2', '-Xclang', '-disable-llvm-passes');
  const paths =
    process.env.FAULTS?.split(',').map((path) => resolve(path)) ??
    CASES.map(({ file }) =>
      fileURLToPath(new URL(`../tests/support/faults/${file}`, import.meta.url)),
    );
  writeScript('counted-opt', `echo >> runs\nexec opt "$@"`);
  execFileSync('mkfifo', ['question', 'answer'], { cwd: folder });
  // Open for writing too, so that it does not end when a script closes it.
  const questions = new Socket({ fd: openSync(inFolder('question'), 'r+'), writable: false });
  void answerQuestions(questions);
  const verdicts = [];
  for (const [index, path] of paths.entries())
    verdicts.push(...(await measure(CASES[index], path, haystack)));
  questions.destroy();
  return verdicts;
}
