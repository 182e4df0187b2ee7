// Writes the figures where the pass picker and the manual show them.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format } from 'oxfmt';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const DATA = inProject('src/components/pipeline/fidelity.generated.json');
const MANUAL = inProject('docs/fidelity.md');
const TABLE = /(?<=<!-- figures -->)[^]*(?=<!-- end of figures -->)/;

/** Rounded down, so that 100 means every one. */
export function percentOf(matched, total) {
  return Math.floor((100 * matched) / total);
}

/** `measured` maps each subject that was run to its figures, or to nothing if it had no tests. */
export async function record(measured) {
  const rates = { ...JSON.parse(readFileSync(DATA, 'utf8')), ...measured };
  writeFileSync(DATA, `${JSON.stringify(rates, undefined, 2)}\n`);

  const rows = Object.entries(rates)
    .filter(([, rate]) => rate !== undefined)
    .map(([name, { matched, total, unit, percent }]) => {
      return `| \`${name}\` | ${matched} of ${total} ${unit} | ${percent}% |`;
    });
  const table = ['| part | the same as LLVM 22 | rate |', '| - | - | -: |', ...rows].join('\n');
  const manual = readFileSync(MANUAL, 'utf8').replace(TABLE, `\n\n${table}\n\n`);
  writeFileSync(MANUAL, (await format('fidelity.md', manual)).code);
}
