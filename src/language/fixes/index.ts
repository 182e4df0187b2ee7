/** Quick fixes for the errors on one line. */
import * as characters from '../../paste/characters';
import { removedExpressions } from '../../paste/constant-expressions';
import { danglingComdats, danglingMetadata } from '../../paste/dangling';
import type { Mender } from '../../paste/mender';
import type { Fix, Span } from '../answers';
import { namesIn } from '../names';
import type { Document } from '../read/document';
import { lineAround } from '../spans';
import { endingFixes } from './endings';
import { nameFixes } from './names';
import { statementFixes } from './statements';

export function fixesAt(doc: Document, offset: number): Fix[] {
  const section = doc.sectionAt(offset);
  if (!section) return [];
  const line = lineAround(doc.text, offset);
  const isOnLine = ({ start, end }: Span): boolean => start <= line.end && end >= line.start;
  const names = namesIn(doc, section).filter(isOnLine);
  // The parser may notice that a statement is unfinished only at the start of the next.
  const failures = doc.failuresIn(section).filter((failure) => {
    const isJustAbove = failure.at === failure.end && failure.end < line.start;
    return (
      isOnLine(failure) || (isJustAbove && !doc.codeIn({ start: failure.end, end: line.start }))
    );
  });
  const lacks = (space: 'node' | 'comdat'): boolean =>
    names.some((name) => name.space === space && !doc.entities(space).has(name.key));
  const menders: (readonly [boolean, Mender, string])[] = [
    [lacks('node'), danglingMetadata, 'Remove the mentions of metadata that is not defined'],
    [/\bcomdat\b/.test(doc.codeIn(line)), danglingComdats, 'Remove the undefined comdats'],
    [failures.length > 0, removedExpressions, 'Turn old constant expressions into instructions'],
    [/[“”„]/.test(doc.codeIn(line)), characters.curlyQuotes, 'Straighten the curly quotes'],
    [/[^\S\t-\r ]/.test(doc.codeIn(line)), characters.oddSpaces, 'Use plain spaces'],
  ];
  const fixes = [
    ...failures.flatMap((failure) => statementFixes(doc, section, failure)),
    ...nameFixes(doc, section, names),
    ...endingFixes(doc, section, line),
    ...menders.flatMap(([applies, mender, title]) => (applies ? mend(doc, mender, title) : [])),
  ];
  return [...new Map(fixes.map((fix) => [fix.title, fix])).values()];
}

/** A repair of pasted text, as one edit of the stretch that it changes. */
function mend({ text }: Document, mender: Mender, title: string): Fix[] {
  const mended = mender(text)?.text;
  if (mended === undefined) return [];
  const shorter = Math.min(text.length, mended.length);
  let [start, kept] = [0, 0];
  while (start < shorter && text[start] === mended[start]) start++;
  while (start + kept < shorter && text.at(-1 - kept) === mended.at(-1 - kept)) kept++;
  const edit = { start, end: text.length - kept, text: mended.slice(start, mended.length - kept) };
  return [{ title, edits: [edit] }];
}
