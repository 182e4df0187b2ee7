/** The tie between the command in the bar and the one that the text gives. */
import type { RunLineCommand } from '../workers/engine/protocol';
import { useResults } from './results';
import { noteRunLine, hasTypedFlags, updateWork, useWork, type WorkState } from './work';

export function isInForce(runLine: RunLineCommand, { work, followsRunLine }: WorkState): boolean {
  const isSame = runLine.pipeline === work.pipeline && runLine.flags === (work.flags ?? '');
  return followsRunLine || isSame;
}

/** A RUN line that is edited away takes its flags along. */
export function startDroppingRunFlags(): void {
  let editionOfRunLine: number | undefined;
  useResults.subscribe(({ runLine }, { runLine: previous }) => {
    if (runLine === previous) return;
    const { work, followsRunLine, edition } = useWork.getState();
    if (runLine && followsRunLine) noteRunLine(runLine.pipeline);
    if (runLine) editionOfRunLine = edition;
    else if (edition === editionOfRunLine && work.flags === previous?.flags) {
      if (followsRunLine && !hasTypedFlags(work)) updateWork({ flags: '' });
    }
  });
}
