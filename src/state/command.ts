import { join, quote } from 'shlex';
import { looksLikeMir } from '../core/support/looks-like-mir';
import type { Work } from '../link/format';
import { copyText } from './files';
import { useWork } from './work';

export function commandOf({ source, pipeline = '', flags = '' }: Work): string {
  // The flags may have come from a stranger's link, so no part of them may act in a shell.
  const words = flags
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => word.replace(/['"]/g, ''));
  const passes = pipeline.replace(/\s+/g, '');
  const triple = !flags.includes('-mtriple') && '-mtriple=amdgcn';
  const command = looksLikeMir(source)
    ? ['llc', triple, join(words), `-run-pass=${quote(passes)}`, 'input.mir -o -']
    : ['opt -S', passes && `-passes=${quote(passes)}`, join(words), 'input.ll'];
  return command.filter(Boolean).join(' ');
}

/** Copies the `opt` or `llc` command that does what the app is showing. */
export function copyCommand(): Promise<void> {
  const command = commandOf(useWork.getState().work);
  return copyText(command, `the ${command.split(' ', 1)[0]} command`);
}
