/**
 * Indents and spaces each line as LLVM prints it. Printing the module instead would lose comments,
 * renumber values and need a text without errors. This changes only the blanks between tokens.
 */
import type { Edit, Span } from './answers';
import type { Document } from './read/document';
import { isLabelToken, isSymbol, UNREADABLE, type Token } from './read/reader';
import { lastFrom, lineAround, replacement } from './spans';

const INSTRUCTION_INDENT = 2;
/** Of the cases of a switch, and of debug records. */
const INNER_INDENT = 4;
/** Of the second line of an invoke, and the clauses of a landingpad. */
const CLAUSE_INDENT = 10;
const PREDECESSORS_COLUMN = 50;

export function format(doc: Document): Edit[] {
  const edits: Edit[] = [];
  for (let start = 0; start < doc.code.length;) {
    const line = lineAround(doc.code, start);
    const text = formatLine(doc, line);
    if (text !== undefined && text !== doc.text.slice(line.start, line.end)) {
      edits.push(replacement(line, text));
    }
    start = doc.code.indexOf('\n', line.end) + 1 || doc.code.length;
  }
  return edits;
}

/** Gives nothing for a line that is only a comment, or that is not plainly IR. */
function formatLine(doc: Document, line: Span): string | undefined {
  const code = doc.codeIn(line);
  const written = doc.text.slice(line.start, line.end);
  const rest = written.slice(code.length);
  if (!written.startsWith(code) || !/^\s*(?:;|$)/.test(rest)) return undefined;
  if (code === '') return written.trim() === '' ? '' : undefined;
  const tokens = doc.tokensIn({ start: line.start, end: line.start + code.length });
  if (tokens.length === 0 || tokens.some((token) => isSymbol(token, UNREADABLE))) return undefined;
  const indent = indentOf(doc, tokens[0]);
  if (indent === undefined) return undefined;

  const isPhi = tokens.slice(0, 3).some((token) => isSymbol(token, 'phi'));
  let text = ' '.repeat(indent);
  tokens.forEach((token, index) => {
    if (index > 0 && isSpaced(tokens, index, isPhi)) text += ' ';
    text += doc.text.slice(token.start, token.end);
  });
  const comment = rest.trimStart();
  if (comment.startsWith('; preds = ')) return `${text} `.padEnd(PREDECESSORS_COLUMN) + comment;
  return comment === '' ? text : text + rest;
}

function indentOf(doc: Document, first: Token): number | undefined {
  const section = doc.sectionAt(first.start);
  if (section?.start === first.start) return 0;
  const body = section && doc.functionOf(section);
  if (first.start === body?.close) return 0;
  const statement = body && lastFrom(body.statements, first.start);
  if (!statement || first.start >= statement.end) return undefined;
  if (statement.start === first.start) {
    if (isLabelToken(first)) return 0;
    return first.kind === 'record' ? INNER_INDENT : INSTRUCTION_INDENT;
  }
  if (isSymbol(first, 'to', 'cleanup', 'catch', 'filter')) return CLAUSE_INDENT;
  return isSymbol(first, ']') ? INSTRUCTION_INDENT : INNER_INDENT;
}

/** Whether a blank goes before the token at `index`. Without a rule, it does if one was there. */
function isSpaced(tokens: readonly Token[], index: number, isPhi: boolean): boolean {
  const [before, token] = [tokens[index - 1], tokens[index]];
  if (isSymbol(token, ',', ')') || isSymbol(before, '(')) return false;
  if (isSymbol(before, ',')) return true;
  // A string attribute is written `"key"="value"`.
  if (isSymbol(token, '=')) return before.kind !== 'string';
  if (isSymbol(before, '=')) return tokens[index - 2]?.kind !== 'string';
  if (isSymbol(token, '{') && index === tokens.length - 1 && isSymbol(before, ')')) return true;
  // The brackets of an incoming value are padded, and those of an array type are not.
  if (isPhi && isSymbol(before, '[') && !isSymbol(tokens[index + 1], 'x')) {
    return isSymbol(tokens[index + 1], ',') || before.end < token.start;
  }
  if (isPhi && isSymbol(token, ']') && isSymbol(tokens[index - 2], ',')) return true;
  return before.end < token.start;
}
