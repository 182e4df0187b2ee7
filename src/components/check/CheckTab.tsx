import './check.css';
import { useEffect, useMemo, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import {
  answers,
  keyOf,
  limitsOf,
  requestFor,
  scheduleCheck,
  startCheck,
  stopCheck,
  subjectKindOf,
  useChecks,
  withQuickFindings,
  type Report,
} from '../../state/check';
import { useUserPass } from '../../state/my-pass/user-pass';
import { isBlank, updateWork, useWork } from '../../state/work';
import {
  isSettled,
  worstFirst,
  type CheckSubject,
  type Finding,
} from '../../workers/check/protocol';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { EmptyState } from '../controls/EmptyState';
import { Working } from '../controls/Working';
import { FindingCard } from './FindingCard';
import { ProofLimitsBar } from './ProofLimitsBar';
import { useTracedWork } from '../../state/clang/made';
import { useBackgroundCheck } from './StepBadge';

const SUBJECTS: readonly { kind: CheckSubject['kind']; label: string; whenEmpty: string }[] = [
  {
    kind: 'steps',
    label: 'Each step',
    whenEmpty: 'No pass changed a function, so there is nothing to check. Try another pipeline.',
  },
  {
    kind: 'pairs',
    label: '@src and @tgt',
    whenEmpty:
      'Define functions @src and @tgt in the editor, to see if the one may become the other.',
  },
  {
    kind: 'module',
    label: 'Another module',
    whenEmpty: 'Paste the input as it is after a transformation, such as the output of a real opt.',
  },
];

const MAX_SHOWN = 200;

function summaryOf(findings: readonly Finding[]): string {
  const counts = new Map<string, number>();
  for (const { verdict } of findings) counts.set(verdict.kind, (counts.get(verdict.kind) ?? 0) + 1);
  const parts = [...counts].map(([kind, count]) => {
    return counted(count, kind, kind === 'counterexample' ? undefined : kind);
  });
  return parts.join(' · ');
}

function Findings({
  report,
  whenEmpty,
}: {
  readonly report?: Report;
  readonly whenEmpty: string;
}): ReactNode {
  const chosen = useWork(({ work }) => work.function);
  if (!report || report.findings.length === 0) {
    if (report?.error) return null;
    return (
      <EmptyState>
        {report?.isRunning ? 'Testing, then proving. The first proof downloads Z3.' : whenEmpty}
      </EmptyState>
    );
  }
  // The chosen function comes first among its equals, but never hides another's counterexample.
  const isChosen = ({ name }: Finding): number => Number(name === chosen);
  const sorted = worstFirst(report.findings.toSorted((a, b) => isChosen(b) - isChosen(a)));
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls by keyboard.
    <section className="findings" aria-label="Verdicts" tabIndex={0}>
      <ul>
        {sorted.slice(0, MAX_SHOWN).map((finding) => (
          <FindingCard key={keyOf(finding)} finding={finding} />
        ))}
      </ul>
      {sorted.length > MAX_SHOWN && (
        <p className="muted">
          And {counted(sorted.length - MAX_SHOWN, 'more verdict')}, none worse.
        </p>
      )}
    </section>
  );
}

export default function CheckTab(): ReactNode {
  const work = useTracedWork();
  const { thorough, quick } = useChecks();
  const kind = subjectKindOf(work);
  const request = useMemo(
    () => ({ ...requestFor(work, kind), limits: limitsOf(work) }),
    [work, kind],
  );
  const isEmpty = isBlank(work.source) || (kind === 'module' && !work.after?.trim());
  const userPass = useUserPass(({ allowed }) => allowed);
  useEffect(() => {
    return isEmpty ? undefined : scheduleCheck('thorough', request);
  }, [request, isEmpty, userPass]);
  useBackgroundCheck(kind === 'steps');

  // A verdict on an older text is never shown as if it were on this one.
  const waiting = { findings: [], share: 0, isRunning: true };
  const isAnswering = !isEmpty && answers(thorough, request);
  const report = isEmpty
    ? undefined
    : withQuickFindings(isAnswering ? thorough : waiting, quick, request);
  const again = (
    <Button
      label="Check again"
      variant="outlined"
      onClick={() => startCheck('thorough', request)}
    />
  );
  return (
    <>
      <div className="bar wraps">
        {SUBJECTS.map((subject) => (
          <Button
            key={subject.kind}
            label={subject.label}
            aria-pressed={subject.kind === kind}
            onClick={() => updateWork({ check: subject.kind })}
          />
        ))}
        <span className="spacer" />
        <output className="muted" aria-label="Summary" aria-busy={report?.isRunning}>
          {summaryOf(worstFirst(report?.findings ?? []))}
        </output>
      </div>
      <ProofLimitsBar
        openCount={report?.findings.filter(({ verdict }) => !isSettled(verdict)).length ?? 0}
      >
        {isAnswering && thorough.isRunning && (
          <>
            <Working
              onStop={stopCheck}
            >{`Checking${thorough.current ? ` ${thorough.current}` : ''}…`}</Working>
            <progress className="along" aria-label="Checked so far" value={thorough.share} />
          </>
        )}
      </ProofLimitsBar>
      {kind === 'module' && (
        <textarea
          className="check-after"
          aria-label="The module after the transformation"
          placeholder="The module after the transformation"
          spellCheck={false}
          wrap="off"
          value={work.after ?? ''}
          onChange={({ target }) => updateWork({ after: target.value, check: 'module' })}
        />
      )}
      {report?.error && (
        <Banner tone="warning" actions={again}>
          {report.error}
        </Banner>
      )}
      <Findings
        report={report}
        whenEmpty={SUBJECTS.find((one) => one.kind === kind)?.whenEmpty ?? ''}
      />
    </>
  );
}
