// Measures irlab beside LLVM 22, and fails if a target is missed. See docs/performance.md.
//
//   npm run bench [-- PART...]
import { browser } from './browser.mjs';
import { instcombine, level, memory, passes, pipeline, quadratic, reading, small } from './opt.mjs';
import { runs } from './own-llvm.mjs';
import { reduce } from './reduce.mjs';
import { measureScaling, printRow } from './scaling.mjs';

async function scaling() {
  const rows = await measureScaling({ onRow: printRow });
  return rows.map(({ isMet }) => isMet);
}

const PARTS = {
  small,
  reading,
  pipeline,
  passes,
  instcombine,
  level,
  memory,
  reduce,
  runs,
  scaling,
  quadratic,
  browser,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part '${unknown}'. The parts are ${Object.keys(PARTS).join(', ')}.`);
  process.exit(1);
}
console.log(`${'irlab'.padStart(72)}${'LLVM'.padStart(10)}`);
const verdicts = [];
for (const name of names) verdicts.push(...(await PARTS[name]()));
console.log(`${verdicts.filter(Boolean).length} of ${verdicts.length} within their targets`);
process.exitCode = verdicts.every(Boolean) ? 0 : 1;
