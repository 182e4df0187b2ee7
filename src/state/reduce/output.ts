/** What can be done with a reduced module. */
import { fenced } from '../../core/support/fenced';
import { extensionOf } from '../../core/support/looks-like-mir';
import type { Work } from '../../link/format';
import type { Snapshot } from '../../reduce/protocol';
import { USER_PASS_FILE } from '../../workers/sandbox/protocol';
import { commandOf, needsUserPass } from '../command';
import { copyText } from '../files';
import { linkToWork, MAX_URL_LENGTH } from '../links';
import { notify } from '../notices';
import type { ReductionRun } from './saved';
import { lessonPlaceOf, replaceWork, useWork } from '../work';

export function workOf(run: ReductionRun, { text, pipeline }: Snapshot): Work {
  // The pipeline shrinks only if a condition is about it.
  const hasShrunk = Boolean(run.results[0].snapshot?.pipeline.length);
  const passes = hasShrunk ? pipeline.join() : run.pipeline;
  return { source: run.preamble + text, pipeline: passes, flags: run.flags, pass: run.pass };
}

export function adoptAsInput(work: Work): void {
  const withLesson = { ...work, ...lessonPlaceOf(useWork.getState().work) };
  replaceWork(withLesson, 'The reduced module is now the input. The original is in Recent.');
}

export async function copyLink(work: Work): Promise<void> {
  const link = linkToWork(work);
  if (link.length <= MAX_URL_LENGTH) return copyText(link, 'a link to the reduced module');
  notify({ tone: 'error', message: 'This module is still too large for a link.' });
}

export function copyBugReport(work: Work): Promise<void> {
  const link = linkToWork(work);
  const parts = [
    `With this as \`input${extensionOf(work.source)}\`:`,
    fenced('llvm', work.source),
    needsUserPass(work) && `and this as \`${USER_PASS_FILE}\`:\n\n${fenced('ts', work.pass ?? '')}`,
    'run:',
    fenced('sh', commandOf(work)),
    link.length <= MAX_URL_LENGTH && `[Open it in irlab](${link})`,
  ];
  return copyText(`${parts.filter(Boolean).join('\n\n')}\n`, 'a bug report in Markdown');
}
