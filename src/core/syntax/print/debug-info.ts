/** Specialized nodes and debug records. */
import { isValidExpression, operationsOf } from '../../ir/debug-expression';
import { debugNodeKind, type DebugField } from '../../ir/debug-node-table';
import { numberField } from '../../ir/debug-nodes';
import type { DebugRecord } from '../../ir/debug-record';
import {
  DEBUG_FLAGS,
  ENCODINGS,
  FIXED_POINT_KINDS,
  OPERATIONS,
  type ConstantFamily,
} from '../../ir/dwarf';
import type { MDNode, MDOperand } from '../../ir/metadata';
import { present } from '../../support/invariant';
import { quoteBytes } from '../../support/bytes';

/** Writes metadata where it is mentioned. */
interface MetadataWriter {
  metadata(metadata: MDOperand): string;
}

/** These two are written out wherever they are used, and never get a number. */
export function isPrintedInPlace({ tag }: MDNode): boolean {
  return tag === 'DIExpression' || tag === 'DIArgList';
}

export function specializedNodeText(w: MetadataWriter, node: MDNode): string {
  if (node.tag === 'DIExpression') return `!DIExpression(${expressionWords(node).join(', ')})`;
  if (node.tag === 'DIArgList') return argumentListText(w, node.operands);
  let text = '';
  for (const field of present(debugNodeKind(node.tag), node.tag).fields.values()) {
    const value = field.isOperand ? operandText(w, node, field) : scalarText(node, field);
    if (value !== undefined) text += (text ? field.laterLabel : `${field.name}: `) + value;
  }
  return `!${node.tag}(${text})`;
}

function listText(w: MetadataWriter, operands: readonly MDOperand[]): string {
  return operands.map((operand) => w.metadata(operand)).join(', ');
}

function argumentListText(w: MetadataWriter, values: readonly MDOperand[]): string {
  return `!DIArgList(${listText(w, values)})`;
}

function operandText(w: MetadataWriter, node: MDNode, field: DebugField): string | undefined {
  const { kind, index } = field;
  const operand = node.operands[index];
  if (kind === 'list') {
    return index < node.operands.length
      ? `{${listText(w, node.operands.slice(index))}}`
      : undefined;
  }
  if (!operand && !field.always) return undefined;
  if (kind === 'string') return quoteBytes(node.stringAt(index) ?? '');
  if (operand?.kind === 'value' && operand.value.kind === 'int') {
    const { value, signed } = operand.value;
    if (kind === 'size') return value === 0n ? undefined : String(value);
    if (kind === 'bound' && node.tag !== 'DISubrangeType') return String(signed);
  }
  if (node.tag === 'DIGenericSubrange' && operand?.kind === 'node' && isPrintedInPlace(operand)) {
    const [first, ...others] = operationsOf(operand);
    const isConstant = first?.name === 'consts' && first.args.length === 1 && others.length === 0;
    if (isConstant) return String(BigInt.asIntN(64, first.args[0]));
  }
  return w.metadata(operand);
}

function scalarText(node: MDNode, field: DebugField): string | undefined {
  const value = node.scalars[field.index];
  if (field.hidden || (value === field.usual && !field.always)) return undefined;
  if (node.tag === 'DIFixedPointType' && /^(factor|numerator|denominator)$/.test(field.name)) {
    const isRational = numberField(node, 'kind') === FIXED_POINT_KINDS.of('Rational');
    if (isRational === (field.name === 'factor')) return undefined;
  }
  if (!field.family) return String(value);
  if (field.kind === 'flags') return flagsText(field.family, Number(value));
  return field.family.names.get(Number(value)) ?? String(value);
}

/** Flags of two bits each, which are named before the others. */
const WIDE_FLAGS = [
  DEBUG_FLAGS.of('Public'),
  DEBUG_FLAGS.of('VirtualInheritance'),
  DEBUG_FLAGS.of('IndirectVirtualBase'),
];

function flagsText(family: ConstantFamily, flags: number): string {
  const words: (string | number)[] = [];
  let rest = flags;
  const take = (bits: number): void => {
    const name = bits !== 0 && (rest & bits) === bits && family.names.get(bits);
    if (!name) return;
    words.push(name);
    rest &= ~bits;
  };
  if (family === DEBUG_FLAGS) {
    const [access, inheritance, indirectBase] = WIDE_FLAGS;
    [rest & access, rest & inheritance, indirectBase].forEach(take);
  }
  for (let bit = 1; bit > 0 && bit <= rest >>> 0; bit <<= 1) take(bit);
  if (rest !== 0 || words.length === 0) words.push(rest >>> 0);
  return words.join(' | ');
}

function expressionWords(expression: MDNode): readonly unknown[] {
  if (expression.scalars.length === 0 || !isValidExpression(expression)) return expression.scalars;
  return operationsOf(expression).flatMap(({ name, args }) => {
    const encoding = name === 'LLVM_convert' && ENCODINGS.names.get(Number(args[1]));
    return [OPERATIONS.prefix + name, ...(encoding ? [args[0], encoding] : args)];
  });
}

/** The record without its indentation. */
export function recordText(w: MetadataWriter, record: DebugRecord): string {
  const { locations, variable, expression, assignId, address, addressExpression } = record;
  const others = [variable, expression, assignId, address, addressExpression, record.debugLocation];
  const location = record.isArgumentList ? argumentListText(w, locations) : listText(w, locations);
  const rest = listText(
    w,
    others.filter((part) => part !== undefined),
  );
  return `#dbg_${record.kind}(${location}${location && ', '}${rest})`;
}
