/** Specialized nodes, such as `!DILocation(line: 3, scope: !7)`, read by their table. */
import { constantInt } from '../../ir/constants';
import { DEBUG_NODE_TAGS, debugNodeKind, type DebugField } from '../../ir/debug-node-table';
import type { FieldValue } from '../../ir/debug-nodes';
import { CHECKSUM_KINDS, ENCODINGS, OPERATIONS, type ConstantFamily } from '../../ir/dwarf';
import {
  mdString,
  refillNode,
  ValueAsMetadata,
  type MDNode,
  type Metadata,
} from '../../ir/metadata';
import { I64 } from '../../ir/types';
import { didYouMean } from '../../support/nearest-names';
import { settleFields, type Written } from './debug-node-rules';
import type { Parser } from './state';
import { WrittenFields } from './written-fields';

/** Reads the node that starts at the current token into `node`. */
export function fillSpecializedNode(
  p: Parser,
  node: MDNode,
  distinct: boolean,
  parseMetadata: (p: Parser) => Metadata,
): MDNode {
  if (p.text === 'DIExpression') return fillExpression(p, node);
  // Nodes nest through this function, so it leaves all that it can to others, and its frame is
  // small.
  const open = openNode(p, distinct);
  for (let more = !p.is(')'); more; more = p.accept(',')) {
    const field = readFieldName(p, open);
    if (field.kind === 'list') {
      p.expect('{');
      for (let next = !p.is('}'); next; next = p.accept(',')) {
        open.values.operands.push(p.accept('null') ? null : parseMetadata(p));
      }
      p.expect('}');
      open.values.given |= field.bit;
    } else {
      const value = isMetadataNext(p, field) ? parseMetadata(p) : readPlain(p, field);
      open.values.put(field, value);
    }
  }
  return closeNode(open, node);
}

function openNode(p: Parser, distinct: boolean): Written {
  const { start, text: tag } = p;
  const kind = debugNodeKind(tag) ?? refuseKind(p);
  p.advance();
  p.enterNested();
  p.expect('(', 'to start the fields');
  return { p, tag, distinct, start, values: new WrittenFields(kind) };
}

function readFieldName(p: Parser, { tag, values }: Written): DebugField {
  if (!p.isKind('label')) p.expected("the name of a field, such as 'line:'");
  const { fields } = values.kind;
  const field = fields.get(p.text);
  if (!field) p.fail(`!${tag} has no field '${p.text}'${didYouMean(p.text, fields.keys())}`);
  if (values.given & field.bit) p.fail(`the field '${field.name}' is given twice`);
  p.advance();
  return field;
}

function closeNode(open: Written, node: MDNode): MDNode {
  const { p, tag, distinct, values } = open;
  if (!p.is(')')) p.expected("',' or ')'");
  const missing = values.kind.requiredBits & ~values.given;
  if (missing) {
    const field = [...values.kind.fields.values()].find(({ bit }) => bit & missing);
    p.fail(`!${tag} needs the field '${field?.name}'`);
  }
  p.advance();
  p.leaveNested();

  settleFields(open);
  const { operands, scalars } = values;
  refillNode(node, { tag, distinct, operands, scalars, sourceOffset: open.start });
  if (tag === 'DICompositeType' && values.get('identifier')) p.nodes.identifiedTypes.push(node);
  return node;
}

function refuseKind(p: Parser): never {
  if (p.text === 'DIArgList') p.fail('a !DIArgList can only be the location of a debug record');
  return p.fail(`!${p.text} is not a kind of node${didYouMean(p.text, DEBUG_NODE_TAGS)}`);
}

function isMetadataNext(p: Parser, { kind }: DebugField): boolean {
  const mayBeNumber = kind === 'size' || kind === 'bound';
  return (kind === 'node' || (mayBeNumber && !p.isKind('integer'))) && !p.is('null');
}

/** The value of a field, when it holds no other metadata. */
function readPlain(p: Parser, field: DebugField): FieldValue {
  const { kind, name, family } = field;
  if (field.filled && (p.is('null') || p.text === '')) p.fail(`'${name}' cannot be empty`);
  if (kind === 'boolean') return p.expectOneOf(['true', 'false'], 'a truth value') === 'true';
  if (kind === 'string') {
    const bytes = p.string();
    return bytes !== '' || field.optional ? mdString(bytes) : null;
  }
  if (field.isOperand) {
    if (p.accept('null')) return null;
    return new ValueAsMetadata(constantInt(I64, readInteger(p, field)));
  }
  if (!family) return field.isWide ? readInteger(p, field) : readSmallInteger(p, field);
  let value = 0;
  do {
    const isNumber = p.isKind('integer') && family !== CHECKSUM_KINDS;
    value |= isNumber ? readSmallInteger(p, field) : readName(p, family);
  } while (kind === 'flags' && p.accept('|'));
  return value >>> 0;
}

function readSmallInteger(p: Parser, field: DebugField): number {
  const fits = field.most === undefined || p.shortNumber <= field.most;
  return (fits ? p.acceptShortInteger() : undefined) ?? Number(readInteger(p, field));
}

function readInteger(p: Parser, { name, least, most }: DebugField): bigint {
  const { start } = p;
  const value = p.integer();
  if (value >= (least ?? value) && value <= (most ?? value)) return value;
  return p.fail(`'${name}' must be from ${least} to ${most}`, start);
}

function readName(p: Parser, { numbers }: ConstantFamily): number {
  const number = numbers.get(p.symbol);
  if (number === undefined) {
    p.expected(`a name such as ${[...numbers.keys()][1]}`, didYouMean(p.symbol, numbers.keys()));
  }
  p.advance();
  return number;
}

function fillExpression(p: Parser, node: MDNode): MDNode {
  const sourceOffset = p.start;
  p.advance();
  p.expect('(');
  const scalars = p.listUntil(')', () => {
    if (p.isKind('integer')) return p.unsigned64();
    return BigInt(readName(p, p.symbol.startsWith(ENCODINGS.prefix) ? ENCODINGS : OPERATIONS));
  });
  refillNode(node, { tag: 'DIExpression', scalars, sourceOffset });
  return node;
}
