import { expect, test } from 'vitest';
import { reviewRule } from '../../src/check/rules/review';
import { solveInProcess } from '../../src/in-process-solver';
import { run } from '../../src/library';
import { passesOf } from '../../src/plugin/load';
import { SAMPLE_PASSES } from '../../src/state/sample-passes';

/** The rules start on line 3. */
const passOf = (rules: string) =>
  `import { rules } from 'irlab/pass';\nexport default rules('mine', \`\n${rules}\n\`);`;

function opt(rules: string, body: string) {
  const remarks = ['-pass-remarks=.', '-pass-remarks-missed=.'];
  return run(['opt', '-S', '-load-pass-plugin=pass.ts', '-passes=mine', ...remarks], {
    stdin: `define i8 @f(i8 %x, ptr %p) {\n${body}\nret i8 %r\n}`,
    files: { 'pass.ts': passOf(rules) },
    allowPlugins: true,
  });
}

test('rules apply until none does, and what they leave unused goes', async () => {
  const rules = 'x * C = x << log2(C) if C is a power of two\nx + x = x * 2';
  const { stdout, stderr } = await opt(
    `${rules}\n~(~x) = x`,
    '%a = xor i8 %x, -1\n%b = xor i8 %a, -1\n%r = add i8 %b, %b',
  );
  expect(stdout).toContain('{\n  %r = shl i8 %x, 1\n  ret i8 %r\n}');
  expect(stderr).toContain('Rewrote %r by x + x = x * 2, with x = %x');
});

test.each([
  ['(x +[nsw] C) - C = x', '%t needs nsw'],
  ['{x + C} - C = x', '%t has another use'],
])('%s is a near miss', async (rule, cause) => {
  const { stderr } = await opt(rule, '%t = add i8 %x, 1\nstore i8 %t, ptr %p\n%r = sub i8 %t, 1');
  expect(stderr).toContain(`%r was not rewritten by ${rule}: ${cause}`);
});

test('code that uses itself is left alone', async () => {
  const { status, stdout } = await opt('x + 0 = x', 'ret i8 0\ndead:\n%r = add i8 %r, 0');
  expect([status, stdout]).toEqual([0, expect.stringContaining('%r = add i8 %r, 0')]);
});

test.each([
  ['x + 0 = x\nx * 1 = y', "pass.ts:4: in the rule 'x * 1 = y', 'y' is not on the left side"],
  ['x + y * z = x', "pass.ts:3: in the rule 'x + y * z = x', there is no precedence"],
  ['x + C = x - -C\nx - C = x + -C', 'mine did not finish on @f'],
  [
    'for $a in comparisons:\n for $b in comparisons:\n  for $c in comparisons:\n   x $a x = true',
    "pass.ts:5: in the rule 'for $c in comparisons:', the headers make over 500 rules",
  ],
])('%j is reported', async (rules, message) => {
  const { status, stderr } = await opt(rules, '%r = add i8 %x, 1');
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});

test('a pass lists its rules with their lines', () => {
  const text = passOf('// x + 0 = x\nfor $op in | &:\n  x $op x = x\nx + 0 = x');
  expect(passesOf([{ name: 'pass.ts', text }])[0].userCode?.rules).toEqual([
    { text: 'x | x = x', line: 5 },
    { text: 'x & x = x', line: 5 },
    { text: 'x + 0 = x', line: 6 },
  ]);
});

test.each([
  ['x + 0 = x', /^Proved for i1, i2, i5, i8 and i64\.$/],
  [
    'x + C = x if C == 1',
    /^Wrong for i8 with x = -?\d+, C = 1: the left side is -?\d+, but the right/,
  ],
  ['c ? x : false = c & x', /x = poison: the left side is false, but the right side is poison/],
  ['x * 0 = 0 /u x', /the right side has undefined behaviour/],
  // It is right for every width up to 8.
  ['x >>u 8 = 0', /^Wrong for i(16|64)/],
  ['x + C = x if C != C', /^It seems never to apply/],
  ['x fadd[reassoc] y = x', /^Not proved/],
])('the review of %s', async (rule, sentence) => {
  expect((await reviewRule(rule, solveInProcess)).sentence).toMatch(sentence);
});

test('the rules of the sample passes are proved', async () => {
  const passes = SAMPLE_PASSES.flatMap(({ pass }) => passesOf([{ name: 'pass.ts', text: pass }]));
  const kinds = [];
  for (const { text } of passes.flatMap(({ userCode }) => userCode?.rules ?? []))
    kinds.push((await reviewRule(text, solveInProcess)).kind);
  expect(kinds).toEqual(Array(5).fill('proved'));
});
