/** The quiet verdict beside each step of the Passes tab. */
import { useEffect, type ReactNode } from 'react';
import { isAbout, requestFor, scheduleCheck, useChecks } from '../../state/check';
import { isStale, useResults } from '../../state/results';
import { isLong, updateWork } from '../../state/work';
import { worstFirst, type Finding } from '../../workers/check/protocol';
import { isEventful, WHOLE_MODULE, type OutlineRow } from '../../workers/engine/protocol';
import { VerdictIcon } from './VerdictIcon';
import { useTracedWork } from '../../state/clang/made';

/**
 * Tests the steps in the background, once the passes have run and changed something. A long text
 * would keep a core busy for minutes, so it is checked only in the Check tab.
 */
export function useBackgroundCheck(isWanted = true): void {
  const work = useTracedWork();
  const isReady = useResults((results) => {
    const hasChanges = results.steps.some(({ summary }) => summary?.added || summary?.removed);
    return hasChanges && !results.isRunning && !results.isStopped && !isStale(results);
  });
  useEffect(() => {
    if (!isWanted || !isReady || isLong(work.source)) return undefined;
    return scheduleCheck('quick', requestFor(work, 'steps'));
  }, [isWanted, isReady, work]);
}

/** The worst of the findings that `isWanted` accepts, once a check of this work has finished. */
function useWorstFinding(isWanted: (finding: Finding) => boolean): Finding | undefined {
  const work = useTracedWork();
  const request = requestFor(work, 'steps');
  const { thorough, quick } = useChecks();
  const report = [thorough, quick].find(
    (one) => isAbout(one, request) && !one.isRunning && !one.error,
  );
  return worstFirst(report?.findings.filter(isWanted) ?? []).at(0);
}

/** For a row of the list of steps, which is of `subject`: a function, or the whole module. */
export function StepMark({
  row,
  subject,
}: {
  readonly row: OutlineRow;
  readonly subject: string;
}): ReactNode {
  const worst = useWorstFinding(({ name, step }) => {
    const isHere =
      step?.number === row.step && step.invocation === (row.invocation ?? step.invocation);
    return isHere && isEventful(row) && (subject === WHOLE_MODULE || name === subject);
  });
  if (!worst) return null;
  const { kind, detail } = worst.verdict;
  return (
    <span className="verdict-mark" title={`${worst.name} ${kind}: ${detail}.`}>
      <VerdictIcon kind={kind} />
      <span className="visually-hidden">{kind}</span>
    </span>
  );
}

export function StepBadge({ number }: { readonly number: number }): ReactNode {
  const worst = useWorstFinding(({ step }) => step?.number === number);
  if (!worst) return null;
  const { kind, detail } = worst.verdict;
  return (
    <button
      type="button"
      className="button quiet verdict-badge"
      aria-label={`Step ${number}: ${kind}`}
      title={`${worst.name} ${kind}: ${detail}. Click for the Check tab.`}
      onClick={() => updateWork({ tab: 'check', check: 'steps' })}
    >
      <VerdictIcon kind={kind} />
    </button>
  );
}
