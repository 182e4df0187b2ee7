// Follows each function through a pipeline in both tools, and finds the first pass after which they differ.
import { spawnSync } from 'node:child_process';
import { llvmProgram } from '../llvm.mjs';
import { irFunctions, upToNames } from './units.mjs';

/** The passes that irlab does not have and that most often matter. */
export const LEFT_OUT =
  '-opt-disable=loop-vectorize,slp-vectorizer,vector-combine,loop-distribute,loop-load-elim';
const BANNER =
  /^\*\*\* IR Dump (?:After (.+?) on (.+?)( omitted because no change)?|At Start) \*\*\*.*$/gm;
const DEFINITION = /^(?:; Function Attrs:.*\n)?define [^@\n]*(@"[^"]*"|@[^(]+)[^]*?^}$/gm;

/** For each function its versions, each with the pass that made it and how many function passes had run by then. */
function historiesIn(log) {
  const histories = new Map();
  const turns = new Map();
  const banners = [...log.matchAll(BANNER)];
  for (const [at, { 1: pass = 'reading', 2: unit = '', 3: isIdle, index }] of banners.entries()) {
    const subject = `@${unit.replace(/^loop .* in function |^\(|\)$/g, '')}`;
    if (!/Analysis|^require/.test(pass) && !unit.startsWith('loop '))
      turns.set(subject, (turns.get(subject) ?? 0) + 1);
    for (const [text, name] of isIdle
      ? []
      : log.slice(index, banners[at + 1]?.index).matchAll(DEFINITION)) {
      const history = histories.get(name) ?? histories.set(name, []).get(name);
      const form = upToNames(text.replace(/([!#])\d+/g, '$1'));
      if (history.at(-1)?.form !== form)
        history.push({ pass, text, form, turn: turns.get(name) ?? 0 });
    }
  }
  return histories;
}

/** Where only one tool made a change, the two versions are of different passes, and the earlier one is the cause. */
function firstParting(theirs, ours) {
  const at = theirs.findIndex(({ form }, index) => form !== ours[index]?.form);
  const index = at === -1 ? theirs.length : at;
  const [expected, actual, before] = [theirs[index], ours[index], theirs[index - 1]];
  if (!expected && !actual) return { pass: 'attributes or metadata' };
  const turn = Math.min(expected?.turn ?? Infinity, actual?.turn ?? Infinity);
  const isCause = (version) => version?.turn === turn || expected?.pass === actual?.pass;
  const textAt = (version) => (isCause(version) ? version : before)?.text;
  const passes = new Set([expected, actual].filter(isCause).map(({ pass }) => pass));
  return {
    pass: [...passes].join(' or '),
    input: before?.text,
    expected: textAt(expected),
    actual: textAt(actual),
  };
}

/** The functions that come out, and for each that differs up to names where that began. */
export async function partingsIn(run, pipeline, text) {
  const args = ['-S', `-passes=${pipeline}`, LEFT_OUT, '-print-changed', '-print-loop-func-scope'];
  const theirs = spawnSync(llvmProgram('opt'), args, {
    input: text,
    encoding: 'utf8',
    maxBuffer: 1 << 29,
  });
  const ours = await run(['opt', ...args], { stdin: text });
  const failure = [theirs, ours].find(({ status }) => status !== 0);
  if (failure) throw new Error(failure.stderr.slice(-600));

  const [expected, actual] = [theirs, ours].map(({ stdout }) => irFunctions(stdout));
  const [wanted, made] = [theirs, ours].map(({ stderr }) => historiesIn(stderr));
  const isSame = (name) =>
    upToNames(expected.get(name) ?? '') === upToNames(actual.get(name) ?? '');
  const lastForm = (histories, name) => histories.get(name)?.at(-1).form;
  // A function that is inlined everywhere and deleted can still be the cause.
  const parted = [...wanted.keys()].filter(
    (name) => !isSame(name) || lastForm(wanted, name) !== lastForm(made, name),
  );
  const partings = parted.map((name) => {
    const parting = firstParting(wanted.get(name), made.get(name) ?? []);
    const isInherited =
      parting.pass.includes('Inliner') &&
      parted.some((other) => other !== name && parting.input.includes(`${other}(`));
    return { ...parting, name, pass: isInherited ? 'an inlined function' : parting.pass };
  });
  return { total: expected.size, matched: [...expected.keys()].filter(isSame).length, partings };
}
