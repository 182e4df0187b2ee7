/** The top level of a file. */
import { replaceConstants } from '../../ir/edit';
import { COMDAT_KINDS } from '../../ir/globals';
import { parseDataLayout } from '../../target/data-layout';
import { layoutOfTriple, normalizeTriple, type TargetOverride } from '../../target/triple';
import { parseAttributeGroup } from './attributes';
import { parseFunction, parseGlobal } from './globals';
import { declareForCall, takeUndeclaredIntrinsics } from './implicit-intrinsics';
import { parseNamedMetadata, parseNodeDefinition } from './metadata';
import { readReference } from './reference';
import type { Parser } from './state';
import { skipSummaryEntry } from './summary';
import { parseTypeDefinition } from './types';
import { parseUseListOrder } from './use-list-order';

export function parseTopLevel(p: Parser, target?: TargetOverride): void {
  p.advance();
  parseHeader(p, target);
  parseEntities(p);
  resolveReferences(p);
}

export function parseEntities(p: Parser): void {
  while (!p.isKind('end')) parseEntity(p);
}

/** Once the text has ended, whatever it mentions must have been defined. */
export function resolveReferences(p: Parser): void {
  for (const work of p.whenAllIsRead) work();
  p.types.checkAllDefined();
  p.types.checkAllShapes();
  p.comdats.checkAllDefined();
  const undeclared = takeUndeclaredIntrinsics(p);
  p.declaresByCalling = undeclared.length > 0;
  p.globals.checkAllDefined();
  p.nodes.checkAllDefined();
  replaceConstants(p.standIns);
  for (const work of p.whenUsesAreKnown) work();
  p.nodes.mergeEqualNodes(p.module);
  for (const use of undeclared) declareForCall(p.module, use);
}

/** The lines that must come first, because the data layout decides default alignments. */
export function parseHeader(p: Parser, target?: TargetOverride): void {
  const { module } = p;
  const readValue = (): string => {
    p.expect('=');
    return p.string();
  };
  let layout = { text: '', start: 0 };
  for (;;) {
    if (p.accept('source_filename')) module.sourceFileName = readValue();
    else if (!p.accept('target')) break;
    else if (p.accept('triple')) module.triple = readValue();
    else if (p.accept('datalayout')) layout = { start: p.start, text: readValue() };
    else p.expected("'triple' or 'datalayout'");
  }
  if (target?.triple) module.triple = normalizeTriple(target.triple);
  const parsed = parseDataLayout(target?.layout || layout.text || layoutOfTriple(module.triple));
  if ('error' in parsed) p.fail(parsed.error, layout.start);
  module.layout = parsed.layout;
}

export function parseEntity(p: Parser): void {
  if (p.is('define') || p.is('declare')) parseFunction(p);
  else if (p.is('!')) parseNodeDefinition(p);
  else if (p.isKind('global') || p.isKind('globalNumber')) parseGlobal(p);
  else if (p.isKind('local') || p.isKind('localNumber')) parseTypeDefinition(p);
  else if (p.isKind('metadataName')) parseNamedMetadata(p);
  else if (p.isKind('comdat')) parseComdat(p);
  else if (p.isKind('summary')) skipSummaryEntry(p);
  else if (p.accept('attributes')) parseAttributeGroup(p);
  else if (p.accept('module')) parseModuleAssembly(p);
  else if (p.is('uselistorder') || p.is('uselistorder_bb')) parseUseListOrder(p);
  else if (p.is('target') || p.is('source_filename')) {
    p.fail(`'${p.symbol}' must come before every definition: move this line to the top`);
  } else p.expected("'define', 'declare', a global, a type or metadata");
}

function parseComdat(p: Parser): void {
  const name = readReference(p);
  p.expect('=', 'after the name');
  p.expect('comdat');
  p.comdats.define(name, p.expectOneOf(COMDAT_KINDS, 'a selection kind'));
}

function parseModuleAssembly(p: Parser): void {
  p.expect('asm');
  const text = p.string('the assembly text');
  if (text === '') return;
  for (const line of text.replace(/\n$/, '').split('\n')) p.module.assembly.push(line);
}
