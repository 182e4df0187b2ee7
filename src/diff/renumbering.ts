/**
 * Works out which `%5`, `!7`, `#0` and `@2` of one text is which of another, where no ids can tell.
 *
 * The lines are first matched with their numbers masked. Each matched line then votes for the pairs
 * of numbers that stand at the same place in it, and the pairs with the most votes win. A number
 * has one partner at most, so a changed operand is still seen as a change.
 */
import type { Line, Lines } from './listing';
import { matchTexts } from './matches';

/** A label's number has no sigil. */
const STRING_OR_NUMBER = /"[^"\n]*"|[%!#@]\d+\b|^\d+(?=:)/gm;
const PREDECESSORS = / +; (?:preds = .*|No predecessors!)$/gm;
const TUPLE = /^(distinct )?!\{/;
/** How far to look into `!{!1, !2}`. Loops, alias scopes and TBAA tags are no deeper. */
const MAX_TUPLE_DEPTH = 3;

/** `replace` gets each number with its sigil. The `; preds =` comments are left out. */
function replaceNumbers(text: string, replace: (reference: string) => string): string {
  return text.replace(PREDECESSORS, '').replace(STRING_OR_NUMBER, (found) => {
    if (found[0] === '"') return found;
    return replace('%!#@'.includes(found[0]) ? found : `%${found}`);
  });
}

/** The text with only the sigils of its numbers. */
export function withoutNumbers(text: string): string {
  return replaceNumbers(text, (reference) => reference[0]);
}

/** What a node or group says, without numbers. Debug info leads everywhere, so is not followed. */
function contentOf(
  reference: string,
  side: Definitions,
  depth = MAX_TUPLE_DEPTH,
): string | undefined {
  const definition = side.definitionOf?.(reference);
  if (definition === undefined) return undefined;
  if (depth === 0 || !TUPLE.test(definition)) return withoutNumbers(definition);
  return replaceNumbers(definition, (inner) => contentOf(inner, side, depth - 1) ?? inner[0]);
}

/** For two texts that differ at most in their numbers: whether those stand for the same things. */
export function hasSameContents(...sides: [Text, Text]): boolean {
  const [before, after] = sides;
  if (!before.definitionOf || !after.definitionOf) return true;
  const [old, now] = sides.map(({ text }) => text.match(/[!#@]\d+\b/g) ?? []);
  return old.every((from, at) => mayBeSame(from, before, now[at], after));
}

type Text = Definitions & { readonly text: string };
type Definitions = Pick<Lines, 'definitionOf'>;

function mayBeSame(from: string, before: Definitions, to: string, after: Definitions): boolean {
  const [was, is] = [before.definitionOf?.(from), after.definitionOf?.(to)];
  if (was === undefined || is === undefined || (was === is && !TUPLE.test(was))) return true;
  return contentOf(from, before) === contentOf(to, after);
}

function maskedLines({ lines }: Lines): { masks: string[]; references: string[][] } {
  const references = lines.map((): string[] => []);
  const masks = lines.map(({ text }, at) =>
    replaceNumbers(text, (reference) => {
      references[at].push(reference);
      return reference[0];
    }),
  );
  return { masks, references };
}

/** For each number of `before` that has one, its partner in `after`. */
function partnersOf(before: Lines, after: Lines): Map<string, string> {
  const [old, now] = [before, after].map(maskedLines);
  const votes = new Map<string, number>();
  for (const [left, right] of matchTexts(old.masks, now.masks)) {
    const references = old.references[left];
    // A line with many numbers is less likely to have been matched by chance.
    references.forEach((reference, at) => {
      const pair = `${reference} ${now.references[right][at]}`;
      votes.set(pair, (votes.get(pair) ?? 0) + references.length);
    });
  }
  const partners = new Map<string, string>();
  const taken = new Set<string>();
  const pairUp = (from: string, to: string): void => {
    if (partners.has(from) || taken.has(to) || !mayBeSame(from, before, to, after)) return;
    partners.set(from, to);
    taken.add(to);
  };
  for (const [pair] of [...votes].sort((a, b) => b[1] - a[1])) {
    const [from, to] = pair.split(' ');
    pairUp(from, to);
  }
  return partners;
}

/** The lines of both sides, with meanings that differ only where more than the numbering does. */
export function withoutRenumbering(before: Lines, after: Lines): [Line[], Line[]] {
  // A section may make its lines anew each time.
  const [old, now] = [before, after].map(({ lines, definitionOf }) => ({ lines, definitionOf }));
  const partners = partnersOf(old, now);
  const rename = ({ lines }: Lines, nameOf: (reference: string) => string): Line[] =>
    lines.map((line) => ({ ...line, meaning: replaceNumbers(line.text, nameOf) }));
  return [
    rename(old, (reference) => partners.get(reference) ?? `${reference}'`),
    rename(now, (reference) => reference),
  ];
}
