// Writes the figures where the pass picker and the manual show them.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format } from 'oxfmt';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const DATA = inProject('src/components/pipeline/fidelity.generated.json');
const MANUAL = inProject('docs/fidelity.md');
const TABLE = /(?<=<!-- figures -->)[^]*(?=<!-- end of figures -->)/;

/** A rate on fewer functions says too little to be shown. */
const MIN_TOTAL = 30;

/** Rounded down, so that 100 means every one. */
export function percentOf(matched, total) {
  return Math.floor((100 * matched) / total);
}

function cellOf(rate) {
  return rate ? `${rate.percent}% (${rate.matched} of ${rate.total})` : '';
}

/**
 * `column` is `tests` or `programs`. `measured` maps each subject that was run to its figures, or to
 * nothing if it had no cases.
 */
export async function record(column, measured) {
  const rates = JSON.parse(readFileSync(DATA, 'utf8'));
  for (const [name, rate] of Object.entries(measured)) {
    rates[column][name] = rate?.total >= MIN_TOTAL ? rate : undefined;
  }
  writeFileSync(DATA, `${JSON.stringify(rates, undefined, 2)}\n`);

  const { tests, programs } = rates;
  const rows = Object.keys({ ...tests, ...programs })
    .filter((name) => tests[name] ?? programs[name])
    .sort()
    .map((name) => `| \`${name}\` | ${cellOf(programs[name])} | ${cellOf(tests[name])} |`);
  const heading =
    "| part | programs, kept out of development | LLVM's tests, used in development |";
  const table = [heading, '| - | -: | -: |', ...rows].join('\n');
  const manual = readFileSync(MANUAL, 'utf8').replace(TABLE, `\n\n${table}\n\n`);
  writeFileSync(MANUAL, (await format('fidelity.md', manual)).code);
}
