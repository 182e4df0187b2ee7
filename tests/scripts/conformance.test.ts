import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compare } from '../../scripts/conformance/compare.mjs';
import { SUBJECTS } from '../../scripts/conformance/subjects.mjs';
import rates from '../../src/components/pipeline/fidelity.generated.json';
import { run } from '../../src/library';
import { PASSES } from '../../src/passes';
import { hasLlvm } from '../support/llvm';

const subject = (wanted: string) => SUBJECTS.find(({ name }) => name === wanted);

test('the manual has the figures that the pass picker shows', () => {
  const manual = readFileSync('docs/fidelity.md', 'utf8');
  const rows = [...manual.matchAll(/^\| `(.*?)` +\| +([\d%( of)]*?) *\| +([\d%( of)]*?) *\|$/gm)];
  for (const [at, column] of [rates.programs, rates.tests].entries()) {
    const printed = rows.filter((row) => row[at + 2]).map((row) => [row[1], row[at + 2]]);
    const stored = Object.entries(column).map(([name, { percent, matched, total }]) => {
      return [name, `${percent}% (${matched} of ${total})`];
    });
    expect(Object.fromEntries(printed)).toEqual(Object.fromEntries(stored));
  }
});

test('every pass that rewrites code is measured', () => {
  const unmeasured = PASSES.map(({ name }) => name).filter((name) => !subject(name));
  expect(unmeasured.filter((name) => !/^(print<|verify$|extra-)|globals-?aa/.test(name))).toEqual(
    [],
  );
});

test('a pass is run with the parameters and triple of the RUN lines that name it', () => {
  const text = `; RUN: opt -passes='sroa,gvn<no-pre>' \\
; RUN:   -mtriple x86_64 -other < %s | FileCheck %s
; RUN: opt -passes=gvn-sink %s`;
  expect(subject('gvn').commands(text)).toEqual([
    ['opt', '-S', '-passes=gvn<no-pre>', '-mtriple=x86_64'],
  ]);
});

test.skipIf(!hasLlvm)(
  'against LLVM, only changed functions count, and idling differs',
  async () => {
    const text = `define void @dead(i8 %x) {\n  %y = add i8 %x, 1\n  ret void\n}
define void @clean() {\n  ret void\n}`;
    const testCase = { text, command: ['opt', '-S', '-passes=dce'] };
    const idle = (_, io) => run(['opt', '-S'], io);
    expect(await compare(run, subject('dce'), testCase)).toMatchObject({ total: 1, differing: [] });
    expect(await compare(idle, subject('dce'), testCase)).toMatchObject({
      total: 1,
      differing: [{ name: '@dead' }],
    });
  },
);
