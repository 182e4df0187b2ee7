import { distance } from 'fastest-levenshtein';

const MAX_SUGGESTIONS = 3;

/** The known names that `typed` is most likely a slip for, best first. */
export function nearestNames(typed: string, known: Iterable<string>): string[] {
  const tolerance = Math.max(1, Math.ceil(typed.length / 3));
  const isPart = (name: string): boolean => typed.length >= 3 && name.includes(typed);
  return [...known]
    .map((name) => ({ name, edits: distance(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= tolerance || isPart(name))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ name }) => name);
}

/** `; did you mean 'a' or 'b'?`, to end a message with. Empty when nothing is close. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const names = nearestNames(typed, known).map((name) => `'${name}'`);
  return names.length === 0 ? '' : `; did you mean ${names.join(' or ')}?`;
}
