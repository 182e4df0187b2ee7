import { nodeField, numberField, operandField, stringField } from '../../ir/debug-nodes';
import { DEBUG_FLAGS, SUBPROGRAM_FLAGS, TAGS } from '../../ir/dwarf';
import {
  MDNode,
  operandKey,
  refillNode,
  type MDOperand,
  type MetadataPool,
} from '../../ir/metadata';
import { leavesFirst } from '../../support/leaves-first';
import { earliest, failAt, type Reference } from './reference';

/**
 * The metadata nodes of a module being read. A node can be compared with others only once all that
 * it refers to is known, so equal nodes are merged at the very end.
 */
export class MetadataTable {
  private readonly numbered = new Map<string | number, MDNode>();
  private readonly undefinedNodes = new Map<string | number, { at: Reference }>();
  private readonly all: MDNode[] = [];
  private readonly duplicates = new Map<MDNode, MDNode>();
  /** The composite types that have an `identifier`, in the order of their definitions. */
  readonly identifiedTypes: MDNode[] = [];
  /** Work that needs {@link canonical}, such as attaching a node to an instruction. */
  readonly whenMerged: (() => void)[] = [];

  constructor(private readonly pool: MetadataPool) {}

  /** The node with this number. It is empty until its definition is read. */
  get(at: Reference): MDNode {
    const known = this.numbered.get(at.key);
    if (known) return known;
    const node = this.create();
    this.numbered.set(at.key, node);
    this.undefinedNodes.set(at.key, { at });
    return node;
  }

  /** The node for the caller to fill with this number's definition. */
  define(at: Reference): MDNode {
    const node = this.get(at);
    if (!this.undefinedNodes.delete(at.key)) failAt(at, `!${at.key} is defined twice`);
    return node;
  }

  /** An empty node for the caller to fill with one written in place. */
  create(): MDNode {
    const node = new MDNode('', false, []);
    this.all.push(node);
    return node;
  }

  checkAllDefined(): void {
    const missing = earliest(this.undefinedNodes.values());
    if (missing) failAt(missing.at, `the metadata !${missing.at.key} is used but not defined`);
  }

  /** The node that stands for all those equal to this one. */
  readonly canonical = (node: MDNode): MDNode => this.duplicates.get(node) ?? node;

  mergeEqualNodes(): void {
    this.mergeIdentifiedTypes();
    const members = new Map<string, MDNode>();
    for (const node of this.all) {
      // A node that contains itself cannot be equal to any other.
      if (node.operands.includes(node)) refillNode(node, { distinct: true });
    }
    for (const node of this.operandsFirst()) {
      this.useCanonicalOperands(node);
      const key = memberKey(node);
      const existing = (key && members.get(key)) || this.pool.unique(node);
      if (key) members.set(key, existing);
      if (existing !== node) this.duplicates.set(node, existing);
    }
    for (const node of this.all) this.useCanonicalOperands(node);
    for (const work of this.whenMerged) work();
  }

  /** Types with one identifier are one type, of which a definition says more than a declaration. */
  private mergeIdentifiedTypes(): void {
    const isDeclaration = (type: MDNode): boolean =>
      (numberField(type, 'flags') & DEBUG_FLAGS.of('FwdDecl')) !== 0;
    const types = new Map<string, MDNode>();
    for (const type of this.identifiedTypes) {
      const identifier = stringField(type, 'identifier');
      const first = types.get(identifier);
      if (!first) {
        types.set(identifier, type);
        refillNode(type, { distinct: true });
      } else if (numberField(first, 'tag') === numberField(type, 'tag')) {
        const { operands, scalars } = isDeclaration(first) && !isDeclaration(type) ? type : first;
        refillNode(first, { operands, scalars });
        refillNode(type, { distinct: true });
        this.duplicates.set(type, first);
      }
    }
  }

  private useCanonicalOperands(node: MDNode): void {
    if (this.duplicates.size === 0) return;
    const isDuplicate = (operand: MDOperand): operand is MDNode =>
      operand?.kind === 'node' && this.duplicates.has(operand);
    if (!node.operands.some(isDuplicate)) return;
    const operands = node.operands.map((old) => (isDuplicate(old) ? this.canonical(old) : old));
    refillNode(node, { operands });
  }

  /** The nodes that are not distinct, each after its operands as far as cycles allow. */
  private operandsFirst(): MDNode[] {
    const isUniqued = (operand: MDOperand): operand is MDNode =>
      operand?.kind === 'node' && !operand.distinct;
    return leavesFirst(this.all.filter(isUniqued), (node) => node.operands.filter(isUniqued));
  }
}

/** The fields and method declarations of an identified type are told apart by name alone. */
function memberKey(node: MDNode): string | undefined {
  const isField = node.tag === 'DIDerivedType' && numberField(node, 'tag') === TAGS.of('member');
  const isMethod =
    node.tag === 'DISubprogram' &&
    (numberField(node, 'spFlags') & SUBPROGRAM_FLAGS.of('Definition')) === 0;
  const scope = isField || isMethod ? nodeField(node, 'scope') : undefined;
  if (!scope || stringField(scope, 'identifier') === '') return undefined;
  const name = stringField(node, isField ? 'name' : 'linkageName');
  const parameters = operandKey(operandField(node, 'templateParams'));
  return name && `${node.tag} ${scope.id} ${parameters} ${name}`;
}
