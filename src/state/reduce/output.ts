/** What can be done with a reduced module. */
import { fenced } from '../../core/support/fenced';
import { extensionOf } from '../../core/support/looks-like-mir';
import type { Work } from '../../link/format';
import type { Snapshot } from '../../reduce/protocol';
import { USER_PASS_FILE } from '../../workers/sandbox/protocol';
import { keepingAgreement } from '../builds/served';
import { commandOf, needsUserPass } from '../command';
import { copyText } from '../files';
import { linkToWork, MAX_COMMENT_LENGTH, MAX_URL_LENGTH } from '../links';
import { notify } from '../notices';
import type { ReductionRun } from './saved';
import { lessonPlaceOf, replaceWork, useWork } from '../work';

const DIRECTIVE = /^.*\b(INTERESTING|CHECK)[\w{}-]*:.*/gm;

export function workOf(run: ReductionRun, { text, pipeline }: Snapshot): Work {
  // The pipeline shrinks only if a condition is about it.
  const hasShrunk = Boolean(run.results[0].snapshot?.pipeline.length);
  const passes = hasShrunk ? pipeline.join() : run.pipeline;
  const keep = run.conditions.map((choice) => {
    // The result has lost the comments that such a condition stands for.
    const isOfFile = choice.kind === 'matches' && choice.checks.trim() === '';
    return isOfFile ? { ...choice, checks: run.source.match(DIRECTIVE)?.join('\n') ?? '' } : choice;
  });
  return {
    source: run.preamble + text,
    pipeline: passes,
    flags: run.flags,
    pass: run.pass,
    engine: run.engine,
    keep,
  };
}

export function adoptAsInput(work: Work): void {
  const withLesson = { ...work, ...lessonPlaceOf(useWork.getState().work) };
  keepingAgreement(() => replaceWork(withLesson, 'The reduced module is now the input.'));
}

export async function copyLink(work: Work): Promise<void> {
  const link = linkToWork(work);
  if (link.length <= MAX_URL_LENGTH) return copyText(link, 'a link to the reduced module');
  notify({ tone: 'error', message: 'This module is still too large for a link.' });
}

/** `findings` are items of a list in Markdown, on what is to be seen. */
export function copyBugReport(
  work: Work,
  heading: string,
  findings: readonly string[],
): Promise<void> {
  const parts = [
    `With this as \`input${extensionOf(work.source)}\`:`,
    fenced('llvm', work.source),
    needsUserPass(work) && `and this as \`${USER_PASS_FILE}\`:\n\n${fenced('ts', work.pass ?? '')}`,
    'run:',
    fenced('sh', commandOf(work)),
    heading,
    ...findings,
  ];
  const report = `${parts.filter(Boolean).join('\n\n')}\n`;
  const withLink = `${report}\n[Open it in irlab](${linkToWork(work)})\n`;
  if (withLink.length <= MAX_COMMENT_LENGTH) return copyText(withLink, 'a bug report in Markdown');
  return copyText(report, 'a bug report without a link, which a GitHub comment has no room for');
}
