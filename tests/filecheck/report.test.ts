import { expect, test } from 'vitest';
import { compileChecks } from '../../src/filecheck/compile';
import { satisfiesChecks } from '../../src/filecheck/match';
import { reportChecks } from '../../src/filecheck/report';
import { run } from '../../src/library';

function compiled(...lines: string[]) {
  const checks = compileChecks(lines.join('\n'));
  if ('error' in checks) throw new Error(checks.error.message);
  return checks;
}

test('each check has a verdict, and a failure has its range, variables and nearest miss', () => {
  const checks = compiled(
    'CHECK-LABEL: @f',
    'CHECK: [[SUM:%.*]] = add',
    'CHECK: ret i64 [[SUM]]',
    'CHECK: }',
    'CHECK-LABEL: @g',
  );
  const { results, failures } = reportChecks(checks, '@f\n  %s = add\n  br\n  ret i32 %s\n}\n@g\n');
  expect(results.map(({ verdict }) => verdict).join()).toBe('passed,passed,failed,skipped,passed');
  expect(results[1].matched).toMatchObject({ line: 2, endLine: 2 });
  expect(failures).toMatchObject([
    {
      position: { line: 3, column: 8 },
      searched: { line: 2, endLine: 6 },
      nearestMiss: { line: 4 },
      values: [['SUM', '%s']],
    },
  ]);
});

test('one match leaves no variable behind for the next', () => {
  const checks = compiled('CHECK-NOT: [[X]]', 'CHECK-DAG: a', 'CHECK: [[X:b]]');
  expect([1, 2].map(() => satisfiesChecks(checks, 'a b'))).toEqual([false, false]);
  const reused = compiled('CHECK: [[X:[a-z]]]', 'CHECK: [[X]]');
  expect(['a a', 'b a', 'b b'].map((input) => satisfiesChecks(reused, input))).toEqual([
    true,
    false,
    true,
  ]);
});

test('nested repetition, which hangs a backtracking matcher, gets its answer', () => {
  const { failures } = reportChecks(compiled('CHECK: {{(a*)*(a|aa)+[bc]}}'), 'a'.repeat(20_000));
  expect(failures).toMatchObject([{ message: 'found no match' }]);
});

test('a pattern whose variables can be bound in endless ways is stopped and named', () => {
  const pattern = '[[A:a*]][[B:a*]][[C:a*]][[D:a*]][[A]][[B]][[C]][[D]]{{[bc]}}';
  const { failures } = reportChecks(compiled('', `CHECK-NOT: ${pattern}`), 'a'.repeat(500));
  expect(failures).toMatchObject([{ position: { line: 2 } }]);
  expect(failures[0].message).toContain('too many ways');
});

test('a long line that reuses one of its many variables is not stopped', () => {
  const names = Array.from({ length: 40 }, (_, index) => `V${index}`);
  const checks = compiled(`CHECK: (${names.map((name) => `[[${name}:%.*]]`).join(', ')}, [[V1]])`);
  expect(satisfiesChecks(checks, `(${names.map((name) => `%${name}`).join(', ')}, %V1)`)).toBe(
    true,
  );
});

test('an expression too large to build is refused', () => {
  expect(() => compiled('CHECK: {{((a{99}){99}){99} }}')).toThrow('too large');
});

test('an empty input is an error unless it is allowed', async () => {
  const files = { checks: 'CHECK-NOT: a', empty: '' };
  const argv = ['FileCheck', 'checks', '--input-file', 'empty'];
  expect((await run(argv, { files })).status).toBe(2);
  expect((await run([...argv, '--allow-empty'], { files })).status).toBe(0);
});
