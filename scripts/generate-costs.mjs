// Writes src/core/facts/target/costs.generated.ts, by asking `opt -passes=print<cost-model>` for the
// cost of each sample instruction on each processor.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { COLUMNS, ROWS } from './costs/samples.mjs';
import { llvmOutput, llvmProgram } from './llvm.mjs';

const TRIPLES = {
  none: '',
  'x86-64': 'x86_64-unknown-linux-gnu',
  x86: 'i686-unknown-linux-gnu',
  aarch64: 'aarch64-unknown-linux-gnu',
  arm: 'armv7-unknown-linux-gnueabihf',
  wasm: 'wasm32-unknown-unknown',
};

/**
 * Features that change costs, each with those that it is measured on top of. Its table holds only
 * the costs that it changes. Where two change the same one, the later counts.
 */
const FEATURES = {
  'x86-64': {
    ssse3: '',
    'sse4.1': 'ssse3',
    'sse4.2': 'sse4.1',
    avx: 'sse4.2',
    avx2: 'avx',
    f16c: 'avx',
    fma: 'avx',
    avx512vl: 'avx2 f16c fma',
    avx512bw: 'avx512vl',
    avx512dq: 'avx512vl avx512bw',
    avx512cd: 'avx512vl avx512bw avx512dq',
    popcnt: '',
    lzcnt: '',
    bmi: '',
  },
  x86: { sse2: '' },
  aarch64: { fullfp16: '', cssc: '' },
  wasm: { simd128: '' },
};

/** On the 32-bit processors, only scalars are. Only x86 has its 80-bit floats. */
function isMeasured(family, { lanes }, lines) {
  if (lanes > 1 && (family === 'x86' || family === 'arm')) return false;
  return /^(x86|none)/.test(family) || !lines.join().includes('x86_fp80');
}

/** An extension gets a user, since on AArch64 one is free if none of its users needs it. */
function bodyOf({ text }, lines) {
  const last = lines.at(-1);
  const use = /^[sz]ext/.test(last) ? `freeze ${text} %r\n` : '';
  const end = last.startsWith('br') ? 'end: unreachable' : 'unreachable';
  return [...lines.slice(0, -1), use ? `%r = ${last}` : last, use + end].join('\n');
}

/** For each row, a cell for each column: its four costs, or `.` if it has no sample. */
function measure(family, features) {
  const attributes = features.length > 0 ? `"target-features"="+${features.join(',+')}"` : '';
  const functions = [];
  const cells = ROWS.map(({ columns, sample }) =>
    COLUMNS[columns].map((type) => {
      const [types, ...lines] = sample(type) || [];
      if (!types || !isMeasured(family, type, lines)) return undefined;
      const list = types.map((text, at) => `${text} %${'abc'[at]}`).join();
      const head = `define void @f${functions.length}(${list}) ${attributes}`;
      return functions.push(`${head} {\n${bodyOf(type, lines)} }`) - 1;
    }),
  );
  const flags = ['-passes=print<cost-model>', '-cost-kind=all', '-disable-output'];
  const { status, stderr } = spawnSync(
    llvmProgram('opt'),
    [...flags, `-mtriple=${TRIPLES[family]}`],
    {
      input: functions.join('\n'),
      encoding: 'utf8',
      maxBuffer: 1 << 30,
    },
  );
  if (status !== 0) throw new Error(stderr.slice(-3000));
  const costs = stderr
    .split(/^Printing .*$/m)
    .slice(1)
    .map((listing) => {
      const reports = [...listing.matchAll(/Found costs of (.*?) for: +(%r =)?/g)];
      const [, text] = reports.find(([, , isNamed]) => isNamed) ?? reports.at(-2);
      return text.replace(/\w+:/g, '').replaceAll(' ', '/').replaceAll('Invalid', 'x');
    });
  return cells.map((row) => row.map((index) => costs[index] ?? '.'));
}

/** Rows that are equal are written once, and equal neighbours as `cell*count`. */
function tableText(name, rows) {
  const groups = new Map();
  rows.forEach((cells, at) => {
    const text = `${cells.join(' ')} `
      .replace(
        /(?<=^| )(\S+) (?:\1 )+/g,
        (run, cell) => `${cell}*${run.length / (cell.length + 1)} `,
      )
      .replace(/(^| )\.(\*\d+)? $/, '')
      .trim();
    if (text !== '') groups.set(text, [...(groups.get(text) ?? []), at]);
  });
  const lines = [...groups].map(([text, members]) => `    "${members.join(' ')}:${text}",`);
  return `  "${name}": [\n${lines.join('\n')}\n  ],`;
}

const tables = Object.keys(TRIPLES).flatMap((family) => [
  tableText(family, measure(family, [])),
  ...Object.entries(FEATURES[family] ?? {}).map(([feature, text]) => {
    const base = text.split(' ').filter(Boolean);
    const before = measure(family, base);
    const changes = measure(family, [...base, feature]).map((cells, row) =>
      cells.map((cell, column) => (cell === before[row][column] ? '.' : cell)),
    );
    return tableText(`${family}+${feature}`, changes);
  }),
]);

const columns = Object.entries(COLUMNS).map(([name, types]) => {
  return `  ${name}: ${JSON.stringify(types.map(({ text }) => text))},`;
});

writeFileSync(
  new URL('../src/core/facts/target/costs.generated.ts', import.meta.url),
  `// Written by scripts/generate-costs.mjs; do not edit. These are the costs that opt reports in
// LLVM ${llvmOutput('llvm-config', ['--version']).trim()}. cost-table.ts reads them.

export const COLUMNS = {
${columns.join('\n')}
};

/** The name of each row, and which columns it has. */
export const ROWS: readonly [string, keyof typeof COLUMNS][] = [
${ROWS.map(({ name, columns }) => `  ${JSON.stringify([name, columns])},`).join('\n')}
];

/**
 * A table for each family of processors, and one of what each feature changes. A line is the numbers
 * of some rows, and their cells. A cell is throughput/size/latency/both, or one number for all four;
 * \`x\` is for what cannot be done, \`.\` says nothing, and \`cell*3\` is three equal cells.
 */
export const COST_TABLES: Readonly<Record<string, readonly string[]>> = {
${tables.join('\n')}
};
`,
);
