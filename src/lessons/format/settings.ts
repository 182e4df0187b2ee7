/** The `name: value` lines of a lesson, and what they do to the playground. */
import * as v from 'valibot';
import { didYouMean } from '../../core/support/nearest-names';
import { LESSON_FIELDS, WorkSchema } from '../../link/work';
import { Mistake, type Body, type Scene } from './lesson';

export interface Setting extends Body {
  readonly name: string;
}

/** A step can set whatever a link can, except which lesson is open. */
export const STEP_FIELDS: v.ObjectEntries = Object.fromEntries(
  Object.entries(WorkSchema.entries).filter(([name]) => !LESSON_FIELDS.some((own) => own === name)),
);

export function settingsIn({ text, line: first }: Body): Setting[] {
  return text.split('\n').flatMap((written, index) => {
    const line = first + index;
    if (written.trim() === '') return [];
    const [, name, value] = /^\s*([\w-]+)\s*:(.*)$/.exec(written) ?? [];
    if (!name) throw new Mistake(line, "expected 'name: value', such as 'pipeline: mem2reg'");
    return { name, text: value.trim(), line };
  });
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A value is its text if the field takes text, and otherwise JSON. An empty one is no value. */
export function valueOf({ name, text, line }: Setting, fields: v.ObjectEntries): unknown {
  if (!Object.hasOwn(fields, name)) {
    const names = Object.keys(fields);
    const hint = didYouMean(name, names) || `; there are ${names.join(', ')}`;
    throw new Mistake(line, `there is no field '${name}'${hint}`);
  }
  if (text === '') return undefined;
  for (const written of [text, jsonOf(text)]) {
    const { success, output } = v.safeParse(fields[name], written);
    // Most fields of a link fall back to nothing when they refuse a value.
    if (success && output !== undefined) return output;
  }
  throw new Mistake(line, `'${text.split('\n', 1)[0]}' is not a value that '${name}' can have`);
}

/** A number that counts the passes, or the rewrites of one, means nothing once they are others. */
const OUTDATED_BY: Readonly<Record<string, readonly string[]>> = {
  pipeline: ['step', 'invocation', 'rewrite'],
  step: ['invocation', 'rewrite'],
  invocation: ['rewrite'],
};

/** A step that sets the source starts afresh. Any other goes on from the step before it. */
export function sceneAfter(before: Scene, settings: readonly Setting[]): Scene {
  const isFresh = settings.some(({ name }) => name === 'source');
  const work: Record<string, unknown> = isFresh ? { source: '' } : { ...before.work };
  const lines: Record<string, number> = isFresh ? {} : { ...before.lines };
  const values = settings.map((setting) => valueOf(setting, STEP_FIELDS));
  for (const name of settings.flatMap(({ name }) => OUTDATED_BY[name] ?? [])) delete work[name];
  for (const [index, { name, line }] of settings.entries()) {
    if (settings.findIndex((other) => other.name === name) < index) {
      throw new Mistake(line, `this step sets '${name}' twice; start a new step with '## '`);
    }
    work[name] = values[index] ?? (name === 'source' ? '' : undefined);
    lines[name] = line;
  }
  return { work, lines };
}
