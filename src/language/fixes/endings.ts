/** Fixes for a block without a terminator, and a function without its closing brace. */
import { VOID } from '../../core/ir/types';
import { typeText } from '../../core/syntax/print/types';
import type { Fix, Span } from '../answers';
import { spell } from '../names';
import type { Statement } from '../read/body';
import type { Document, FunctionReading } from '../read/document';
import type { Section } from '../read/sections';
import { insertion, lineAround } from '../spans';

/** The parser reports both on what comes next, so they are offered there as well as in place. */
export function endingFixes(doc: Document, section: Section, line: Span): Fix[] {
  const touches = ({ start, end }: Span): boolean =>
    start <= line.end && doc.codeIn({ start: end, end: line.start }) === '';
  const sections = [section, doc.sectionAt(section.start - 1)];
  return sections.flatMap((candidate) => {
    const reading = candidate?.kind === 'define' ? doc.functionOf(candidate) : undefined;
    const last = reading?.statements.at(-1);
    if (!reading || !last) return [];
    const fixes = reading.unterminated
      .filter((statement) => touches(statement) && !isBroken(reading, statement))
      .flatMap((statement) =>
        terminators(reading, statement).map((text) => {
          const edits = [insertion(endOfLine(doc, statement), `\n  ${text}`)];
          return { title: `End the block with '${text}'`, edits };
        }),
      );
    if (reading.close !== undefined || !touches(last)) return fixes;
    const edits = [insertion(endOfLine(doc, last), '\n}')];
    return [...fixes, { title: "End the function with '}'", edits }];
  });
}

function isBroken({ failures }: FunctionReading, { start }: Statement): boolean {
  return failures.some((failure) => failure.start === start);
}

/** After the statement and its comment, but before any more code on its line. */
function endOfLine(doc: Document, { end }: Span): number {
  const line = lineAround(doc.code, end);
  return doc.codeIn({ start: end, end: line.end }) === '' ? line.end : end;
}

function terminators({ scope }: FunctionReading, { block }: Statement): string[] {
  const { result } = scope.fn.functionType;
  const next = block.next && scope.locals.find(({ value }) => value === block.next);
  const latest = scope.locals.findLast((local) => {
    return local.block === block && local.value?.type === result;
  });
  const returned = latest ? spell('local', latest.key) : 'poison';
  return [
    ...(next ? [`br label ${spell('local', next.key)}`] : []),
    result === VOID ? 'ret void' : `ret ${typeText(result)} ${returned}`,
    'unreachable',
  ];
}
