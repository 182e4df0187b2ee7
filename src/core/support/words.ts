/** `1 phi`, `3 phis`. */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? singular : plural}`;
}

/** A message without the names and numbers in it, which change as the module shrinks. */
export function gistOf(message: string): string {
  return message.replace(/[%@!]("[^"]*"|[\w.$-]+)|\d+/g, '*');
}

/** `a, b and c`, or with too many of them `a, b and 7 more`. */
export function enumerated(names: readonly string[], most: number): string {
  const rest = names.length > most ? [`${names.length - most} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, most), ...rest]);
}
