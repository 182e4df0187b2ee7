/**
 * Writes the Markdown of a step that shows some work, so that a teacher need not learn the fields.
 */
import { fenced } from '../../core/support/fenced';
import type { Work } from '../../link/format';
import { STEP_FIELDS } from './settings';

export function stepShowing(work: Work): string {
  const blocks: string[] = [];
  const lines: string[] = [];
  for (const [name, value] of Object.entries(work)) {
    if (!(name in STEP_FIELDS) || value === undefined) continue;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (name === 'source') blocks.push(fenced(`${work.language ?? 'llvm'} set source`, text));
    else if (text.includes('\n')) blocks.push(fenced(`set ${name}`, text));
    else if (text !== '') lines.push(`${name}: ${text}`);
  }
  if (lines.length > 0) blocks.push(fenced('set', lines.join('\n')));
  return `## A new step\n\nSay what to look at here.\n\n${blocks.join('\n\n')}\n`;
}
