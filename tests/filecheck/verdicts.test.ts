import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { run } from '../../src/library';
import { hasLlvm, llvm } from '../support/llvm';

/** A name, the checks, an input that passes, one that fails, and any flags. `/` breaks a line. */
const BEHAVIOURS = [
  ['checks match in order', 'CHECK: a/CHECK: b', 'a x b', 'b a'],
  ['NEXT', 'CHECK: a/CHECK-NEXT: b', 'a/b', 'a//b'],
  ['SAME', 'CHECK: a/CHECK-SAME: b', 'a b', 'a/b'],
  ['EMPTY', 'CHECK: a/CHECK-EMPTY:/CHECK-NEXT: b', 'a//b', 'a/ /b'],
  ['NOT looks between its neighbours', 'CHECK: a/CHECK-NOT: x/CHECK: b', 'x a b x', 'a x b'],
  ['a last NOT looks to the end', 'CHECK: a/CHECK-NOT: x', 'x a', 'a/x'],
  ['DAG matches do not overlap', 'CHECK-DAG: ab/CHECK-DAG: a', 'ab a', 'ab'],
  ['NOT orders DAG groups', 'CHECK-DAG: a/CHECK-NOT: x/CHECK-DAG: b', 'a b x', 'b a'],
  ['LABEL bounds a search', 'CHECK-LABEL: f/CHECK: x/CHECK-LABEL: g', 'f x g', 'f g x g'],
  ['COUNT', 'CHECK-COUNT-3: a', 'a a/a', 'a a'],
  ['LITERAL', 'CHECK{LITERAL}: [[a]] {{b}}', '[[a]] {{b}}', 'a b'],
  ['comments hide directives', 'COM: CHECK: x/RUN: CHECK: y/MY-CHECK: z/CHECK: a', 'a', 'x y z'],
  ['runs of spaces are alike', 'CHECK: a  b', 'a\t b', 'ab'],
  ['CRLF', 'CHECK: a{{$}}\r/CHECK-NEXT: b\r', 'a\r/b\r', 'a b\r'],
  ['the longest alternative wins', 'CHECK: {{a|ab}}/CHECK-NOT: b', 'ab', 'abb'],
  ['POSIX classes', 'CHECK: <{{[[:alpha:]_]+[[:digit:]]{2}$}}', '<a_12', '<a_123'],
  ['only [[:space:]] crosses lines', 'CHECK: a{{[[:space:]]}}b{{[^x]}}c', 'a/b c', 'a/b/c'],
  ['a backslash in brackets is itself', String.raw`CHECK: <{{[\d]}}>`, '<d>', '<1>'],
  ['a dot is one byte', 'CHECK: <{{..}}>', '<é>', '<e>'],
  ['a variable is text, not a pattern', 'CHECK: <[[X:.*]]>/CHECK: ([[X]])', '<.> (.)', '<.> (a)'],
  ['a variable on its own line', 'CHECK: <[[X:[a-z]+]],[[X]]>', '<a,b> <c,c>', '<a,b>'],
  ['a bracket before a variable', 'CHECK: [[[X:[0-9]]]]', '[1]', '1]'],
  ['arithmetic', 'CHECK: [[#N:]]/CHECK: <[[#mul(N,2)-(1+1)]]>', '7 <12>', '7 <14>'],
  ['formats', 'CHECK: [[#%#x,A:]]/CHECK: [[#%.4X,A+1]]', '0xfe 00FF', '0xfe 00ff'],
  ['signs', 'CHECK: [[#%d,N:]]/CHECK: <[[#N-1]]>', '-1 <-2>', '-1 <0>'],
  ['wide numbers', 'CHECK: [[#1+0xffffffffffffffff]]', '18446744073709551616', '0'],
  ['@LINE', 'CHECK: [[@LINE+1]] [[#@LINE]]', '2 1', '1 1'],
  ['prefixes', 'A: a/AB: b/CHECK: x', 'a b', 'b a', '--check-prefixes=A,AB'],
  ['full lines', 'CHECK: a b', '  a b ', 'a b c', '--match-full-lines'],
  ['strict whitespace', 'CHECK: a  b', 'a  b', 'a b', '--strict-whitespace'],
  ['implicit NOT', 'CHECK: x1', 'a x1 b', 'x1 x2', '--implicit-check-not=x'],
  ['ignoring case', 'CHECK: A{{[B-C]}}', 'ab', 'ad', '--ignore-case'],
  ['definitions', 'CHECK: [[X]] [[#N+1]]', 'a=b 10', 'a=b 16', '-DX=a=b', '-D#%x,N=15'],
];

/** Checks that cannot be used at all, and where the mistake is. */
const MISTAKES = [
  ['CHECK:', '1:7'],
  ['CHECK-NEXT: a', '1:1'],
  ['CHECK: a/CHECK_NEXT: b', '2:1'],
  ['CHECK: a/CHECK-EMPTY: b', '2:14'],
  ['CHECK-DAG-NOT: a', '1:7'],
  ['CHECK-COUNT-0: a', '1:14'],
  ['CHECK: a {{b', '1:10'],
  ['CHECK: {{(a}}', '1:10'],
  ['CHECK: {{a**}}', '1:10'],
  ['CHECK: [[1]]', '1:10'],
  ['CHECK-LABEL: [[X:a]]', '1:1'],
  ['CHECK: [[#N:]] [[#N]]', '1:19'],
  ['CHECK: [[#N:]]/CHECK: [[N:a]]', '2:10'],
  ['CHECK: [[#%x,A:]] [[#B:]]/CHECK: [[#A+B]]', '2:11'],
];

const scratch = mkdtempSync(join(tmpdir(), 'irlab-'));
const path = join(scratch, 'checks');
afterAll(() => rmSync(scratch, { recursive: true }));

const lines = (text: string) => `${text.replaceAll('/', '\n')}\n`;

function inIrlab(checks: string, input: string, flags: string[] = []) {
  return run(['FileCheck', path, ...flags], {
    stdin: lines(input),
    files: { [path]: lines(checks) },
  });
}

function inLlvm(checks: string, input: string, flags: string[] = []) {
  writeFileSync(path, lines(checks));
  return Promise.resolve(llvm(['FileCheck', path, ...flags], lines(input)));
}

const errorPlaces = (stderr: string) => stderr.match(/(?<=checks:)\d+:\d+(?=: error:)/g);

for (const [name, check] of [
  ['irlab', inIrlab],
  ['LLVM 22', inLlvm],
] as const) {
  describe.skipIf(check === inLlvm && !hasLlvm)(`FileCheck in ${name}`, () => {
    test.each(BEHAVIOURS)('%s', async (_, checks, passing, failing, ...flags) => {
      expect(await check(checks, passing, flags)).toMatchObject({ status: 0, stderr: '' });
      expect(await check(checks, failing, flags)).toMatchObject({ status: 1 });
    });

    test.each(MISTAKES)('refuses %s', async (checks, place) => {
      const { status, stderr } = await check(checks, 'a');
      expect([status, errorPlaces(stderr)]).toEqual([2, [place]]);
    });

    test('forgets local variables at a label, if asked to', async () => {
      const checks = 'CHECK: [[X:a]][[$Y:b]]/CHECK-LABEL: f/CHECK: [[$Y]]/CHECK: [[X]]';
      expect((await check(checks, 'ab f b a')).status).toBe(0);
      const { stderr } = await check(checks, 'ab f b a', ['--enable-var-scope']);
      expect(errorPlaces(stderr)).toEqual(['4:10']);
    });

    test('refuses a prefix that no line has, unless that is allowed', async () => {
      const flags = ['--check-prefixes=CHECK,TYPO'];
      expect((await check('CHECK: a', 'a', flags)).status).toBe(2);
      expect((await check('CHECK: a', 'a', [...flags, '--allow-unused-prefixes'])).status).toBe(0);
    });
  });
}

test.skipIf(!hasLlvm)('random checks fail on the same lines as in LLVM 22', async () => {
  const some = (most: number, glue: string, part: fc.Arbitrary<string>) => {
    return fc.array(part, { minLength: 1, maxLength: most }).map((parts) => parts.join(glue));
  };
  const piece = fc.constantFrom('a', 'b', '{{.*}}', '{{a|ab}}', '{{$}}', '[[X:[ab]+]]', '[[X]]');
  const suffix = fc.constantFrom('', '-NEXT', '-SAME', '-NOT', '-DAG', '-COUNT-2');
  const directive = fc
    .tuple(suffix, some(3, '', piece))
    .map(([end, text]) => `CHECK${end}: ${text}`);
  const input = some(9, '', fc.constantFrom('a', 'ab', 'ba', 'b ', '/'));
  const property = fc.asyncProperty(some(3, '/', directive), input, async (checks, text) => {
    const sample = [`CHECK: [[X:a]]/${checks}`, `a${text}`] as const;
    const [ours, theirs] = [await inIrlab(...sample), await inLlvm(...sample)];
    expect(ours.status).toBe(theirs.status);
    expect(errorPlaces(ours.stderr)).toEqual(errorPlaces(theirs.stderr));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
