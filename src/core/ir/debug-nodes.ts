/**
 * Reading and making the nodes of debug info, by the field names of the Language Reference:
 * `numberField(location, 'line')`. Asking for a field that the node does not have gives nothing.
 */
import { present } from '../support/invariant';
import { debugNodeKind, type DebugField } from './debug-node-table';
import { MDNode, type MDOperand, type MDScalar } from './metadata';
import type { Module } from './module';

function fieldOf(node: MDNode, name: string): DebugField | undefined {
  return debugNodeKind(node.tag)?.fields.get(name);
}

/** Whatever metadata the field holds. */
export function operandField(node: MDNode, name: string): MDOperand {
  const field = fieldOf(node, name);
  return field?.isOperand ? (node.operands[field.index] ?? null) : null;
}

export function nodeField(node: MDNode, name: string): MDNode | undefined {
  const operand = operandField(node, name);
  return operand?.kind === 'node' ? operand : undefined;
}

/** In bytes, and empty if absent. */
export function stringField(node: MDNode, name: string): string {
  const operand = operandField(node, name);
  return operand?.kind === 'string' ? operand.bytes : '';
}

export function scalarField(node: MDNode, name: string): MDScalar {
  const field = fieldOf(node, name);
  return field && !field.isOperand ? node.scalars[field.index] : undefined;
}

/** A line, a tag, some flags, a size that is a constant; 1 for `true`. 0 if absent. */
export function numberField(node: MDNode, name: string): number {
  const field = fieldOf(node, name);
  if (!field) return 0;
  return Number((field.isOperand ? node.integerAt(field.index) : node.scalars[field.index]) ?? 0);
}

export type FieldValue = MDOperand | MDScalar;
export type FieldValues = Readonly<Record<string, FieldValue>>;

/** The operands and scalars of a node with these fields. The others are as in `base`, or usual. */
function contentsOfFields(
  tag: string,
  values: FieldValues,
  base?: MDNode,
): { operands: MDOperand[]; scalars: MDScalar[] } {
  const kind = present(debugNodeKind(tag), `the kind of node ${tag}`);
  const operands: MDOperand[] = [...(base?.operands ?? kind.emptyOperands)];
  const scalars = [...(base?.scalars ?? kind.usualScalars)];
  for (const name of Object.keys(values)) {
    const value = values[name];
    const { isOperand, index, usual } = present(kind.fields.get(name), name);
    if (isOperand) operands[index] = typeof value === 'object' ? value : null;
    else scalars[index] = typeof value === 'object' ? usual : (value ?? usual);
  }
  return { operands, scalars };
}

/** `debugNode(module, 'DILocation', { line: 3, scope })`. */
export function debugNode(
  module: Module,
  tag: string,
  values: FieldValues,
  distinct = false,
): MDNode {
  const { operands, scalars } = contentsOfFields(tag, values);
  return module.metadata.unique(new MDNode(tag, distinct, operands, scalars));
}

/** A node like this one, but for the given fields. */
export function withFields(
  module: Module,
  node: MDNode,
  changes: FieldValues,
  distinct = node.distinct,
): MDNode {
  const { operands, scalars } = contentsOfFields(node.tag, changes, node);
  return module.metadata.unique(new MDNode(node.tag, distinct, operands, scalars));
}

/** A place in the source program: what a `!DILocation` says. */
export interface SourceLocation {
  readonly line: number;
  readonly column: number;
  readonly scope: MDNode | undefined;
  /** The call that this code was inlined into. */
  readonly inlinedAt: MDNode | undefined;
}

export function readLocation(location: MDNode): SourceLocation {
  return {
    line: numberField(location, 'line'),
    column: numberField(location, 'column'),
    scope: nodeField(location, 'scope'),
    inlinedAt: nodeField(location, 'inlinedAt'),
  };
}

/** No real chain of scopes or types is this long, so only then is a cycle worth looking for. */
const MAX_TRUSTED_LENGTH = 32;

/** The first node that is `wanted`, of this one, what its field names, and so on. */
function findInChain(
  first: MDNode | undefined,
  field: string,
  wanted: (node: MDNode) => boolean,
): MDNode | undefined {
  let node = first;
  for (let steps = 0; node && steps < MAX_TRUSTED_LENGTH; steps++, node = nodeField(node, field)) {
    if (wanted(node)) return node;
  }
  return node && chainOf(node, field).find(wanted);
}

/** The node, then what its field names, then what that one's field names. It stops at a cycle. */
export function chainOf(first: MDNode | undefined, field: string): MDNode[] {
  const chain = new Set<MDNode>();
  for (let node = first; node && !chain.has(node); node = nodeField(node, field)) chain.add(node);
  return [...chain];
}

/** The function that a location, variable, label or lexical block is in. */
export function subprogramOf(node: MDNode | undefined): MDNode | undefined {
  return findInChain(node, 'scope', ({ tag }) => tag === 'DISubprogram');
}

/** The size of a variable in bits, seen through typedefs and qualifiers, if it is a constant. */
export function variableSize(variable: MDNode): number | undefined {
  const sized = findInChain(nodeField(variable, 'type'), 'baseType', (type) => {
    return type.tag !== 'DIDerivedType' || numberField(type, 'size') !== 0;
  });
  return (sized && numberField(sized, 'size')) || undefined;
}
