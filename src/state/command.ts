import { join, quote } from 'shlex';
import type { Work } from '../link/format';
import { copyText } from './files';
import { useWork } from './work';

export function commandOf({ pipeline = '', flags = '' }: Work): string {
  // The flags may have come from a stranger's link, so no part of them may act in a shell.
  const words = flags
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => word.replace(/['"]/g, ''));
  const passes = pipeline.replace(/\s+/g, '');
  const command = ['opt -S', passes && `-passes=${quote(passes)}`, join(words), 'input.ll'];
  return command.filter(Boolean).join(' ');
}

/** Copies the `opt` command that does what the app is showing. */
export function copyCommand(): Promise<void> {
  return copyText(commandOf(useWork.getState().work), 'the opt command');
}
