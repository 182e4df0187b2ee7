/** What to say about the name or keyword under the pointer. */
import { findIntrinsic } from '../core/ir/intrinsics';
import { counted } from '../core/support/words';
import { typeText } from '../core/syntax/print/types';
import type { Hover, Span } from './answers';
import { factsAbout } from './facts';
import { explain, explainIntrinsic } from './glossary';
import { intrinsicSignature } from './intrinsics';
import { mentionsOf, nameAt, spell, type Name } from './names';
import type { Document, FunctionReading } from './read/document';
import type { Local } from './read/locals';
import { lineAround, spanAt } from './spans';

const MAX_QUOTE_LENGTH = 400;

function quote(doc: Document, { start, end }: Span): string {
  const code = doc.codeIn({ start, end }).replace(/\s*\n\s*/g, ' ');
  return code.length > MAX_QUOTE_LENGTH ? `${code.slice(0, MAX_QUOTE_LENGTH)} …` : code;
}

export function hover(doc: Document, offset: number): Hover | undefined {
  const name = nameAt(doc, offset);
  if (name) {
    const about = describeName(doc, name);
    return about && { ...about, start: name.start, end: name.end };
  }
  const section = doc.sectionAt(offset);
  if (!section) return undefined;
  const statement = spanAt(doc.functionOf(section)?.statements ?? [], offset);
  const tokens = doc.tokensIn(statement ?? section);
  const token = spanAt(tokens, offset);
  const note = token && explain(tokens, tokens.indexOf(token));
  return note ? { start: token.start, end: token.end, notes: [note] } : undefined;
}

type Description = Pick<Hover, 'code' | 'notes' | 'evidence'>;

function describeName(doc: Document, name: Name): Description | undefined {
  const { space, key, local, section } = name;
  if (space === 'local') {
    const reading = doc.functionOf(section);
    return local && reading && describeLocal(doc, reading, local, name);
  }
  const intrinsic = space === 'global' ? findIntrinsic(String(key)) : undefined;
  const notes = intrinsic ? [explainIntrinsic(intrinsic.name)] : [];
  const home = doc.entities(space).get(key)?.section;
  if (!home) return intrinsic && { code: intrinsicSignature(intrinsic), notes };
  const end = home.kind === 'define' ? lineAround(doc.code, home.start).end : home.end;
  return { code: quote(doc, { start: home.start, end }).replace(/ \{$/, ''), notes };
}

function describeLocal(
  doc: Document,
  reading: FunctionReading,
  local: Local,
  name: Name,
): Description {
  const { value } = local;
  const spelled = spell('local', local.key);
  if (value?.kind === 'block') return describeBlock(reading, local);
  const uses = mentionsOf(doc, name).filter(({ isDefinition }) => !isDefinition).length;
  const usage = uses === 0 ? 'never used' : `with ${counted(uses, 'use')}`;
  const end = reading.scope.ends.get(local);
  const lines = value ? [`${typeText(value.type)} ${spelled}`] : [];
  if (end !== undefined) lines.push(quote(doc, { start: local.start, end }));
  const origin = end === undefined ? 'A parameter' : 'The result of an instruction';
  const facts =
    value && factsAbout(doc, reading, value, name.isDefinition ? undefined : name.start);
  const notes = [`${origin}, ${usage}.`, ...(facts?.notes ?? [])];
  if (facts?.formulas) lines.push(facts.formulas);
  return { evidence: facts?.evidence, code: lines.join('\n') || spelled, notes };
}

function describeBlock({ scope, hasAllEdges }: FunctionReading, local: Local): Description {
  const { key, block } = local;
  const predecessors = new Set(block?.predecessors);
  const names = scope.locals
    .filter(({ value }) => value?.kind === 'block' && predecessors.has(value))
    .map((other) => spell('local', other.key));
  const comment = names.length > 0 ? `  ; preds = ${names.join(', ')}` : '';
  const code = `label ${spell('local', key)}${comment}`.slice(0, MAX_QUOTE_LENGTH);
  if (block?.isEntry) return { code, notes: ['The entry block, where the function starts.'] };
  const note = hasAllEdges ? `A block with ${counted(names.length, 'predecessor')}.` : 'A block.';
  return { code, notes: [note] };
}
