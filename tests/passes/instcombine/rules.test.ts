/** A seeded share of the rules. `npm run prove` proves them all; `SEED` and `RUNS` change the share. */
import { expect, test } from 'vitest';
import { exampleOf, proveRule } from '../../../src/check/rules';
import { outermostOperator } from '../../../src/core/pattern/pattern';
import { Random } from '../../../src/core/support/random';
import { solveInProcess } from '../../../src/in-process-solver';
import { runPasses } from '../../support/pipelines';
import { allRules } from '../../support/rules';

function share(count: number) {
  const seed = Number(process.env.SEED ?? 1);
  const ranked = allRules().map((rule) => ({
    rule,
    rank: new Random(seed, rule.text).below(2 ** 30),
  }));
  ranked.sort((a, b) => a.rank - b.rank);
  return ranked.slice(0, count * Number(process.env.RUNS ?? 1)).map(({ rule }) => rule);
}

test("a glance at a rule's text finds the operator that reading it does", () => {
  const glanced = allRules().filter(({ text }) => outermostOperator(text) !== undefined);
  expect(glanced.length).toBeGreaterThan(0.9 * allRules().length);
  const misread = glanced.filter(({ text, left }) => outermostOperator(text) !== left.operator);
  expect(misread.map(({ text }) => text)).toEqual([]);
});

test('rules are right, and can apply', { timeout: 600_000 }, async () => {
  for (const rule of share(30)) {
    const { kind } = await proveRule(rule, solveInProcess);
    expect(kind, rule.text).toMatch(/proved|licensed|unknown/);
  }
});

test('no other rule undoes one for ever', { timeout: 600_000 }, () => {
  for (const rule of share(200)) {
    const example = exampleOf(rule);
    if (!example) throw new Error(`nothing was found that fits ${rule.text}`);
    expect(
      runPasses(example.module, 'instcombine', { strict: true }).failure,
      rule.text,
    ).toBeUndefined();
  }
});
