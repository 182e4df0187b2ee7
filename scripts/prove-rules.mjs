// Proves the rules of instcombine and aggressive-instcombine, and counts the verdicts.
//   npm run prove [-- TEXT]     TEXT picks the rules that hold it
// A verdict is kept until the rule's text changes; --again proves them all afresh.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { proveRule } from '../src/check/rules';
import { solveInProcess } from '../src/in-process-solver';
import { allRules } from '../tests/support/rules';

const KEPT = '.cache/proved-rules.jsonl';
const isAfresh = process.argv.includes('--again');
const [wanted = ''] = process.argv.slice(2).filter((word) => word !== '--again');
mkdirSync('.cache', { recursive: true });
const lines = existsSync(KEPT) && !isAfresh ? readFileSync(KEPT, 'utf8').trimEnd().split('\n') : [];
const known = new Map(lines.map((line) => JSON.parse(line)));

const counts = { proved: 0, licensed: 0, unknown: 0, 'never applies': 0, counterexample: 0 };
for (const rule of allRules().filter(({ text, source }) => (text + source).includes(wanted))) {
  if (!known.has(rule.text)) {
    const { kind, detail, pair = '', example } = await proveRule(rule, solveInProcess);
    const values = example?.args.map(({ name, text }) => `${name} = ${text}`).join(', ') ?? '';
    const isSettled = kind === 'proved' || kind === 'licensed';
    if (isSettled || kind === 'unknown')
      appendFileSync(KEPT, `${JSON.stringify([rule.text, kind])}\n`);
    if (!isSettled) console.log(`${kind}: ${rule.text}\n  ${detail}\n  ${values}\n${pair}`);
    known.set(rule.text, kind);
  }
  counts[known.get(rule.text)]++;
}
console.log(
  Object.entries(counts)
    .map(([kind, count]) => `${count} ${kind}`)
    .join(', '),
);
process.exit(counts.counterexample + counts['never applies'] > 0 ? 1 : 0);
