/**
 * The keywords that the lexer has met. A module repeats a few hundred of them, so each is cut out
 * of the text once. The parser then compares them by identity, and not letter by letter.
 */
const SLOTS = 8192;
const words = Array.from({ length: SLOTS }, () => '');

/** The text from `start` to `end`, whose hash the caller worked out while finding its end. */
export function wordAt(source: string, start: number, end: number, hash: number): string {
  const slot = hash & (SLOTS - 1);
  const known = words[slot];
  if (known.length === end - start) {
    let at = 0;
    while (at < known.length && known.charCodeAt(at) === source.charCodeAt(start + at)) at++;
    if (at === known.length) return known;
  }
  return (words[slot] = asLiteral(source.slice(start, end)));
}

/** JavaScript engines keep one copy of each property name, which string literals share. */
function asLiteral(word: string): string {
  return Object.keys({ __proto__: null, [word]: true })[0];
}
