import { replaceAllUses } from '../../ir/edit';
import { NONE } from '../../ir/instruction';
import {
  MDNode,
  mdString,
  MetadataValue,
  refillNode,
  ValueAsMetadata,
  type Attachment,
  type MDOperand,
  type Metadata,
} from '../../ir/metadata';
import { METADATA } from '../../ir/types';
import type { Value } from '../../ir/values';
import { fillSpecializedNode } from './debug-nodes';
import type { NodeReference } from './metadata-table';
import type { Parser } from './state';
import { parseType } from './types';
import { parseConstant, parseTypedValue, parseValue } from './values';

/** The number after a `!` that has been read. */
function readNodeNumber(p: Parser): NodeReference {
  const start = p.previousEnd - 1;
  const key = p.unsigned('the number of a metadata node');
  return { key, start, end: p.previousEnd };
}

/** A node by number or written in place. It is not canonical until the end of the module. */
export function parseNode(p: Parser): MDNode {
  if (p.isKind('metadataName')) return parseNodeInPlace(p);
  if (!p.accept('!')) p.expected('a metadata node, such as !0');
  return p.is('{') ? fillTuple(p, p.nodes.create(), false) : p.nodes.get(readNodeNumber(p));
}

function parseNodeInPlace(p: Parser): MDNode {
  // An expression names no other node, so it can be merged with its equals at once.
  const isExpression = p.text === 'DIExpression';
  const empty = isExpression ? new MDNode('', false, NONE) : p.nodes.create();
  const node = fillSpecializedNode(p, empty, false, parseMetadata);
  return isExpression ? p.module.metadata.unique(node) : node;
}

/** `!DIArgList(i32 %a, i32 %b)` */
export function parseArgumentList(p: Parser): Value[] {
  p.advance();
  p.expect('(');
  return p.listUntil(')', () => parseTypedValue(p));
}

function fillTuple(p: Parser, node: MDNode, distinct: boolean): MDNode {
  const sourceOffset = p.start;
  p.enterNested();
  p.expect('{');
  const operands: MDOperand[] = [];
  for (let more = !p.is('}'); more; more = p.accept(',')) {
    operands.push(p.accept('null') ? null : parseMetadata(p));
  }
  if (!p.accept('}')) p.expected("',' or '}'");
  p.leaveNested();
  // An array that grew has room to spare, and its copy has none.
  refillNode(node, { distinct, operands: operands.slice(), sourceOffset });
  return node;
}

/** A node, a string or a typed value. Only an argument of a call or record may name a local. */
function parseMetadata(p: Parser, allowLocals = false): Metadata {
  if (p.isKind('metadataName')) {
    if (p.text === 'DIExpression') return parseNodeInPlace(p);
    if (!allowLocals || p.text !== 'DIArgList') {
      return fillSpecializedNode(p, p.nodes.create(), false, parseMetadata);
    }
    const operands = parseArgumentList(p).map((value) => new ValueAsMetadata(value));
    return new MDNode('DIArgList', false, operands);
  }
  const { start } = p;
  if (p.accept('!')) {
    if (p.isKind('string')) return mdString(p.take());
    return p.is('{') ? fillTuple(p, p.nodes.create(), false) : p.nodes.get(readNodeNumber(p));
  }
  const type = parseType(p);
  if (type === METADATA) p.fail("metadata inside metadata is written without 'metadata'", start);
  return new ValueAsMetadata(allowLocals ? parseValue(p, type) : parseConstant(p, type));
}

/** What follows `metadata` in the arguments of a call. */
export function parseMetadataArgument(p: Parser): Value {
  const metadata = parseMetadata(p, true);
  const value = new MetadataValue(metadata);
  p.nodes.whenMerged.push(() => {
    const canonical =
      metadata.kind === 'node' ? unwrapped(p, p.nodes.canonical(metadata)) : metadata;
    replaceAllUses(value, p.module.metadata.asValue(canonical));
  });
  return value;
}

/** As an argument, `!{i32 1}` is short for `i32 1`, and `!{null}` for `!{}`. */
function unwrapped(p: Parser, node: MDNode): Metadata {
  const [only] = node.operands;
  if (node.tag !== '' || node.operands.length !== 1) return node;
  if (only === null) return p.module.metadata.tuple([]);
  return only.kind === 'value' ? only : node;
}

/** `!kind !0` */
export function parseAttachment(p: Parser): Attachment {
  const kind = p.expectKind('metadataName', 'a metadata attachment, such as !tbaa !0');
  // Asking for the rank fixes it: kinds are printed in the order they were first seen.
  p.module.metadata.rankOfKind(kind);
  return { kind, node: parseNode(p) };
}

/** `!0 = distinct !{...}` */
export function parseNodeDefinition(p: Parser): void {
  p.expect('!');
  const node = p.nodes.define(readNodeNumber(p));
  p.expect('=', 'after the number');
  const distinct = p.accept('distinct');
  if (p.isKind('metadataName')) {
    fillSpecializedNode(p, node, distinct, parseMetadata);
  } else {
    if (!p.accept('!')) p.expected("a node, such as '!{i32 1}'");
    fillTuple(p, node, distinct);
  }
}

/** `!name = !{!0, !1}` */
export function parseNamedMetadata(p: Parser): void {
  const name = p.take();
  p.expect('=', 'after the name');
  p.expect('!');
  p.expect('{');
  const nodes = p.listUntil('}', () => {
    if (p.isKind('metadataName') && p.text === 'DIExpression') return parseNode(p);
    p.expect('!');
    return p.nodes.get(readNodeNumber(p));
  });
  p.nodes.whenMerged.push(() => {
    // A name that is defined again gets more nodes.
    const all = (p.module.namedMetadata.get(name) ?? []) as MDNode[];
    for (const node of nodes) all.push(p.nodes.canonical(node));
    p.module.namedMetadata.set(name, all);
  });
}
