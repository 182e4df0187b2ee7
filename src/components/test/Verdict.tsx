import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import type { TestView } from '../../workers/test/protocol';

const VERDICTS: Record<TestView['verdict'], readonly [label: string, tone: string]> = {
  PASS: ['Passed', 'passed'],
  FAIL: ['Failed', 'failed'],
  XFAIL: ['Failed, as expected', 'passed'],
  XPASS: ['Passed, though marked XFAIL', 'failed'],
  UNSUPPORTED: ['Unsupported', 'unsupported'],
  UNRESOLVED: ['Not run', 'unsupported'],
};

/** The verdict on the whole test, with a count of its checks. */
export function Verdict({ view: { verdict, lines } }: { readonly view: TestView }): ReactNode {
  const [label, tone] = VERDICTS[verdict];
  const checks = lines.flatMap(({ rows }) => rows.flatMap(({ check }) => check ?? []));
  const passed = checks.filter((check) => check.verdict === 'passed').length;
  const total = counted(checks.length, 'check');
  return (
    <>
      <strong className={tone}>{label}</strong>
      {checks.length > 0 && (
        <span className="muted">{`${passed.toLocaleString('en-US')} of ${total} passed`}</span>
      )}
    </>
  );
}
