// Measures how often irlab prints what LLVM 22 prints. docs/fidelity.md has the method.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { quote } from 'shlex';
import { askLlvm, compare } from './compare.mjs';
import { partingsIn } from './parting.mjs';
import { ratesOn } from './programs.mjs';
import { percentOf, record } from './record.mjs';
import { casesOf, SUBJECTS } from './subjects.mjs';

const LIBRARY = new URL('../../dist/node/library.js', import.meta.url);
const NAMES = SUBJECTS.map(({ name }) => name);
const USAGE = `usage: npm run conformance -- LLVM/TEST [PART...] [--keep FOLDER] [--write]
       npm run conformance -- --programs FILE.ll... [PART...] [--write]
       npm run conformance -- --pipeline=PIPELINE FILE.ll... [--keep FOLDER]
  PART     only these of: ${NAMES.join(' ')}
  --programs  run each pass, -O1 and -O2 on what a front end has made
  --pipeline  follow each function of the files, and count the passes at which the tools part
  --keep   write each differing case, with both outputs, under FOLDER
  --write  put the figures in the pass picker's data and in docs/fidelity.md`;

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** npm runs scripts in the project's folder, and a path is meant from where it was typed. */
const asTyped = (path) => resolve(process.env.INIT_CWD ?? '.', path);

function readArguments() {
  const options = {
    pipeline: { type: 'string' },
    programs: { type: 'boolean' },
    keep: { type: 'string' },
    write: { type: 'boolean' },
  };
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

function report(name, { matched, total, unit }, remark) {
  const percent = percentOf(matched, total);
  const rate =
    total > 0 ? `${percent}%`.padStart(4) + `  ${matched} of ${total} ${unit}` : 'no rate';
  console.log(`${name.padEnd(28)}${rate.padEnd(32)}${remark}`);
  return total > 0 ? { matched, total, unit, percent } : undefined;
}

async function measureTests(run, [treeAsTyped, ...wanted], keptIn) {
  const unknown = wanted.find((name) => !NAMES.includes(name));
  if (unknown !== undefined) fail(`'${unknown}' is not measured\n${USAGE}`);
  const tree = asTyped(treeAsTyped);
  if (!SUBJECTS.some(({ folders }) => folders.some((folder) => existsSync(join(tree, folder))))) {
    fail(`${tree} has none of LLVM's test folders: name the llvm/test of a checkout`);
  }
  const measured = {};
  for (const subject of SUBJECTS.filter(
    ({ name }) => wanted.length === 0 || wanted.includes(name),
  )) {
    const { cases, refused, ...tally } = await measure(run, subject, tree, keptIn);
    measured[subject.name] = report(
      subject.name,
      { ...tally, unit: subject.unit },
      `${cases} cases, ${refused} that LLVM refuses`,
    );
  }
  return measured;
}

async function measurePipeline(run, pipeline, files, keptIn) {
  const tally = { matched: 0, total: 0, unit: 'functions of programs' };
  const causes = new Map();
  for (const file of files) {
    const { matched, total, partings } = await partingsIn(
      run,
      pipeline,
      readFileSync(asTyped(file), 'utf8'),
    );
    tally.matched += matched;
    tally.total += total;
    for (const [index, { name, pass, input, expected, actual }] of partings.entries()) {
      console.log(`${basename(file)} ${name}: ${pass}`);
      causes.set(pass, (causes.get(pass) ?? 0) + 1);
      if (!keptIn || input === undefined) continue;
      const folder = join(
        asTyped(keptIn),
        pass.replaceAll(/\W+/g, '-'),
        `${basename(file)}.${index}`,
      );
      keep(
        folder,
        { text: input, command: ['opt', `-passes=${pipeline}`] },
        { differing: [{ expected, actual }], errors: '' },
      );
    }
  }
  for (const [pass, count] of [...causes].sort(([, a], [, b]) => b - a))
    console.log(`${String(count).padStart(5)}  ${pass}`);
  report(pipeline, tally, `${files.length} files`);
}

async function measurePrograms(run, words) {
  const files = words.filter((word) => word.endsWith('.ll'));
  const texts = files.map((file) => readFileSync(asTyped(file), 'utf8'));
  const measured = {};
  for await (const { pass, ...tally } of ratesOn(
    run,
    texts,
    words.filter((word) => !files.includes(word)),
  )) {
    measured[pass] = report(pass, { ...tally, unit: 'functions' }, '');
  }
  return measured;
}

const { values, positionals } = readArguments();
if (positionals.length === 0) fail(USAGE);
if (!askLlvm(['opt', '--version'])?.includes('LLVM version 22.')) {
  fail("LLVM 22's opt was not found: set LLVM_BIN to the folder that holds it and llc");
}
const { run } = await import(LIBRARY);
if (values.pipeline) await measurePipeline(run, values.pipeline, positionals, values.keep);
else {
  const measured = values.programs
    ? await measurePrograms(run, positionals)
    : await measureTests(run, positionals, values.keep);
  if (values.write) await record(values.programs ? 'programs' : 'tests', measured);
}
