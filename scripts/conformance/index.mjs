// Measures how often irlab prints what LLVM 22 prints. docs/fidelity.md has the method.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { quote } from 'shlex';
import { askLlvm, compare } from './compare.mjs';
import { percentOf, record } from './record.mjs';
import { casesOf, SUBJECTS } from './subjects.mjs';

const LIBRARY = new URL('../../dist/node/library.js', import.meta.url);
const NAMES = SUBJECTS.map(({ name }) => name);
const USAGE = `usage: npm run conformance -- LLVM/TEST [PART...] [--keep FOLDER] [--write]
  PART     only these of: ${NAMES.join(' ')}
  --keep   write each differing case, with both outputs, under FOLDER
  --write  put the figures in the pass picker's data and in docs/fidelity.md`;

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** npm runs scripts in the project's folder, and a path is meant from where it was typed. */
const asTyped = (path) => resolve(process.env.INIT_CWD ?? '.', path);

function readArguments() {
  const options = { keep: { type: 'string' }, write: { type: 'boolean' } };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`);
  }
}

function keep(folder, { text, command }, { differing, errors }) {
  const side = (key) => differing.map((unit) => `${unit[key] ?? `; no ${unit.name}`}\n`).join('\n');
  const files = {
    command: `${command.map(quote).join(' ')} < input\n`,
    input: text,
    expected: side('expected'),
    actual: side('actual'),
    errors,
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

async function measure(run, subject, tree, keptIn) {
  const tally = { matched: 0, total: 0, cases: 0, refused: 0 };
  for (const testCase of casesOf(subject, tree)) {
    tally.cases += 1;
    const outcome = await compare(run, subject, testCase);
    if (!outcome) {
      tally.refused += 1;
      continue;
    }
    tally.total += outcome.total;
    tally.matched += outcome.total - outcome.differing.length;
    if (keptIn && outcome.differing.length > 0) {
      keep(join(asTyped(keptIn), `${testCase.file}.${tally.cases}`), testCase, outcome);
    }
  }
  return tally;
}

const { values, positionals } = readArguments();
const [treeAsTyped, ...wanted] = positionals;
if (treeAsTyped === undefined) fail(USAGE);
const unknown = wanted.find((name) => !NAMES.includes(name));
if (unknown !== undefined) fail(`'${unknown}' is not measured\n${USAGE}`);
const tree = asTyped(treeAsTyped);
if (!SUBJECTS.some(({ folders }) => folders.some((folder) => existsSync(join(tree, folder))))) {
  fail(`${tree} has none of LLVM's test folders: name the llvm/test of a checkout`);
}
if (!askLlvm(['opt', '--version'])?.includes('LLVM version 22.')) {
  fail("LLVM 22's opt was not found: set LLVM_BIN to the folder that holds it and llc");
}

const { run } = await import(LIBRARY);
const measured = {};
for (const subject of SUBJECTS.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  const { name, unit } = subject;
  const { matched, total, cases, refused } = await measure(run, subject, tree, values.keep);
  const percent = percentOf(matched, total);
  measured[name] = total > 0 ? { matched, total, unit, percent } : undefined;
  const rate =
    total > 0 ? `${percent}%`.padStart(4) + `  ${matched} of ${total} ${unit}` : 'no rate';
  console.log(`${name.padEnd(18)}${rate.padEnd(32)}${cases} cases, ${refused} that LLVM refuses`);
}
if (values.write) await record(measured);
