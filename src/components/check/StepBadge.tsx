/** The quiet verdict beside each step of the Passes tab. */
import { useEffect, type ReactNode } from 'react';
import { isAbout, requestFor, scheduleCheck, useChecks } from '../../state/check';
import { isStale, useResults } from '../../state/results';
import { isLong, updateWork, useWork } from '../../state/work';
import { worstFirst } from '../../workers/check/protocol';
import { VerdictIcon } from './VerdictIcon';

/**
 * Tests the steps in the background, once the passes have run and changed something. A long text
 * would keep a core busy for minutes, so it is checked only in the Check tab.
 */
export function useBackgroundCheck(): void {
  const work = useWork((state) => state.work);
  const isReady = useResults((results) => {
    const hasChanges = results.steps.some(({ summary }) => summary?.added || summary?.removed);
    return hasChanges && !results.isRunning && !isStale(results);
  });
  useEffect(() => {
    if (!isReady || isLong(work.source)) return undefined;
    return scheduleCheck('quick', requestFor(work, 'steps'));
  }, [isReady, work]);
}

export function StepBadge({ number }: { readonly number: number }): ReactNode {
  const request = requestFor(
    useWork((state) => state.work),
    'steps',
  );
  const { thorough, quick } = useChecks();
  const report = [thorough, quick].find(
    (one) => isAbout(one, request) && !one.isRunning && !one.error,
  );
  const [worst] = worstFirst(report?.findings.filter(({ step }) => step?.number === number) ?? []);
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
