/** Edits of the text of the flags, for the controls that stand for one. */

const patternOf = (name: string): RegExp => new RegExp(`(?:^|\\s+)--?${name}=(\\S*)`, 'g');

/** The values of a flag, however often it is given. */
export function valuesOfFlag(flags: string, name: string): string[] {
  return [...flags.matchAll(patternOf(name))]
    .flatMap(([, value]) => value.split(','))
    .filter(Boolean);
}

/** With no values the flag is taken out. */
export function withFlag(
  flags: string,
  name: string,
  values: readonly (string | number)[],
): string {
  const others = flags.replace(patternOf(name), '').trim();
  return values.length === 0 ? others : `${others} -${name}=${values.join()}`.trim();
}
