/** Writes the Markdown of a step that shows some work, so that a teacher need not learn the fields. */
import type { Work } from '../format';
import { STEP_FIELDS } from './settings';

function fenced(info: string, text: string): string {
  const runs = text.match(/`+/g) ?? [];
  const fence = '`'.repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}${info}\n${text.trimEnd()}\n${fence}\n`;
}

export function stepShowing(work: Work): string {
  const blocks: string[] = [];
  const lines: string[] = [];
  for (const [name, value] of Object.entries(work)) {
    if (!(name in STEP_FIELDS) || value === undefined) continue;
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (name === 'source') blocks.push(fenced('llvm set source', text));
    else if (text.includes('\n')) blocks.push(fenced(`set ${name}`, text));
    else if (text !== '') lines.push(`${name}: ${text}`);
  }
  if (lines.length > 0) blocks.push(fenced('set', lines.join('\n')));
  return ['## A new step\n', 'Say what to look at here.\n', ...blocks].join('\n');
}
