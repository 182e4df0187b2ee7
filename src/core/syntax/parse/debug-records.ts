/** Lines such as `#dbg_value(i32 %x, !7, !DIExpression(), !9)`. */
import { DebugRecord, type DebugRecordContents, type DebugRecordKind } from '../../ir/debug-record';
import { setSourceOffset } from '../../ir/edit';
import type { MDNode } from '../../ir/metadata';
import type { Value } from '../../ir/values';
import { parseArgumentList, parseNode } from './metadata';
import type { Parser } from './state';
import { parseTypedValue } from './values';

const KINDS: readonly DebugRecordKind[] = ['value', 'declare', 'declare_value', 'assign', 'label'];
const KIND_OF_WORD = new Map(KINDS.map((kind) => [`dbg_${kind}`, kind]));

export function parseDebugRecord(p: Parser): DebugRecord {
  const { start } = p;
  const kind =
    KIND_OF_WORD.get(p.text) ??
    p.expected(`a debug record (${KINDS.map((known) => `#dbg_${known}`).join(', ')})`);
  p.advance();
  const record = new DebugRecord(
    kind,
    p.inParentheses(() => parseContents(p, kind)),
  );
  setSourceOffset(record, start);
  return record;
}

function parseContents(p: Parser, kind: DebugRecordKind): DebugRecordContents {
  const beforeComma = <T>(read: (p: Parser) => T): T => {
    const result = read(p);
    if (!p.accept(',')) p.expected(`',' before the next part of #dbg_${kind}`);
    return result;
  };
  if (kind === 'label') return { variable: beforeComma(parseNode), debugLocation: parseNode(p) };
  const isList = p.isKind('metadataName') && p.text === 'DIArgList';
  const location = isList ? beforeComma(parseArgumentList) : beforeComma(parseValueOrNode);
  const variable = beforeComma(parseNode);
  const expression = beforeComma(parseNode);
  const assignment =
    kind === 'assign'
      ? {
          id: beforeComma(parseNode),
          address: beforeComma(parseValueOrNode),
          addressExpression: beforeComma(parseNode),
        }
      : undefined;
  return { location, variable, expression, assignment, debugLocation: parseNode(p) };
}

function parseValueOrNode(p: Parser): Value | MDNode {
  return p.is('!') || p.isKind('metadataName') ? parseNode(p) : parseTypedValue(p);
}
