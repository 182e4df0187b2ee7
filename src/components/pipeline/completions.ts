/** What can be typed next in the pipeline and in the flags. */
import type { Catalog } from '../../workers/engine/protocol';

export interface Completion {
  readonly text: string;
  readonly summary: string;
  /** The whole of the field with it filled in, and where the cursor then goes. */
  readonly value: string;
  readonly cursor: number;
}

type Choice = Pick<Completion, 'text' | 'summary'>;

/** Sorts names that a search has found: the one that was typed, then those that start with it. */
export function byCloseness(typed: string, a: string, b: string): number {
  const rank = (name: string): number => (name === typed ? 0 : name.startsWith(typed) ? 1 : 2);
  return rank(a) - rank(b);
}

/** The choices that contain the word at the cursor, the closest first. */
function complete(
  value: string,
  cursor: number,
  separators: RegExp,
  choices: readonly Choice[],
): Completion[] {
  const typed = value.slice(0, cursor).split(separators).at(-1) ?? '';
  const head = value.slice(0, cursor - typed.length);
  const tail = value.slice(cursor + value.slice(cursor).split(separators)[0].length);
  if (
    choices.some(({ text }) => text === typed) &&
    choices.filter(({ text }) => text.startsWith(typed)).length === 1
  ) {
    return [];
  }
  return choices
    .filter(({ text }) => text.includes(typed))
    .sort((a, b) => byCloseness(typed, a.text, b.text))
    .map((choice) => ({
      ...choice,
      value: head + choice.text + tail,
      cursor: head.length + choice.text.length,
    }));
}

export function completePipeline(
  { passes, presets }: Catalog,
  value: string,
  cursor: number,
): Completion[] {
  const openPass = /([\w-]+)<[^>]*$/.exec(value.slice(0, cursor))?.[1];
  if (openPass === 'default') {
    const rest = value.slice(cursor).replace(/^\w*>/, '');
    return complete(
      value.slice(0, cursor) + rest,
      cursor,
      /[\s,()]/,
      presets.map(({ name, summary }) => ({ text: name, summary })),
    );
  }
  const choices = openPass
    ? (passes.find(({ name }) => name === openPass)?.parameters ?? [])
    : [...presets, ...passes].map(({ name, summary }) => ({ text: name, summary }));
  return complete(value, cursor, /[\s,;()<>]/, choices);
}

export function completeFlags({ flags }: Catalog, value: string, cursor: number): Completion[] {
  return complete(value, cursor, /\s/, flags);
}
