import { nodeField, numberField, operandField, stringField } from '../../ir/debug-nodes';
import { DEBUG_FLAGS, SUBPROGRAM_FLAGS, TAGS } from '../../ir/dwarf';
import { setAttachments, setDebugLocation } from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { NONE } from '../../ir/instruction';
import { MDNode, operandKey, refillNode, type MDOperand } from '../../ir/metadata';
import type { MetadataPool } from '../../ir/metadata-pool';
import type { Module } from '../../ir/module';
import { IdMap, IdSet } from '../../support/id-map';
import { SyntaxFailure } from './lexer';
import { failAt, type Reference } from './reference';

export type NodeReference = Reference & { readonly key: number };

/** The tag of a node that is mentioned but not yet defined. Its `sourceOffset` is that mention. */
const UNDEFINED = '?';

/**
 * The metadata nodes of a module being read. A node can be compared with others only once all that
 * it refers to is known, so equal nodes are merged at the very end.
 */
export class MetadataTable {
  /** The numbers that this text was the first to mention. */
  private readonly numbers: number[] = [];
  private undefinedCount = 0;
  private readonly all: MDNode[] = [];
  private readonly duplicates = new IdMap<MDNode>();
  private hasDuplicates = false;
  /** The composite types that have an `identifier`, in the order of their definitions. */
  readonly identifiedTypes: MDNode[] = [];
  /** Work that needs {@link canonical}, such as attaching a node to an instruction. */
  readonly whenMerged: (() => void)[] = [];

  constructor(
    private readonly pool: MetadataPool,
    private readonly numbered: (MDNode | undefined)[] = [],
  ) {}

  /** The nodes by their numbers, for the table of a text that goes on from this one. */
  definitions(): (MDNode | undefined)[] {
    const { numbered } = this;
    for (const number of this.numbers) {
      const node = numbered[number];
      numbered[number] = node && node.tag !== UNDEFINED ? this.canonical(node) : undefined;
    }
    return numbered;
  }

  /** The node with this number. It is empty until its definition is read. */
  get({ key, start }: NodeReference): MDNode {
    const known = this.numbered[key];
    if (known) return known;
    const node = (this.numbered[key] = this.create());
    refillNode(node, { tag: UNDEFINED, sourceOffset: start });
    this.numbers.push(key);
    this.undefinedCount++;
    return node;
  }

  /** The node for the caller to fill with this number's definition. */
  define(at: NodeReference): MDNode {
    const node = this.get(at);
    if (node.tag !== UNDEFINED) failAt(at, `!${at.key} is defined twice`);
    refillNode(node, { tag: '' });
    this.undefinedCount--;
    return node;
  }

  /** An empty node for the caller to fill with one written in place. */
  create(): MDNode {
    const node = new MDNode('', false, NONE);
    this.all.push(node);
    return node;
  }

  checkAllDefined(): void {
    const missing = this.undefinedCount > 0 && this.all.find(({ tag }) => tag === UNDEFINED);
    if (!missing) return;
    const [key] = Object.entries(this.numbered).find(([, node]) => node === missing) ?? [''];
    const { sourceOffset: start } = missing;
    const message = `the metadata !${key} is used but not defined`;
    throw new SyntaxFailure(message, start, start + 1 + key.length);
  }

  /** The node that stands for all those equal to this one. */
  readonly canonical = (node: MDNode): MDNode => this.duplicates.get(node) ?? node;

  mergeEqualNodes(module: Module): void {
    this.mergeIdentifiedTypes();
    const members = new Map<string, MDNode>();
    this.visitOperandsFirst((node) => {
      this.useCanonicalOperands(node);
      const key = memberKey(node);
      const existing = (key && members.get(key)) || this.pool.unique(node);
      if (key) members.set(key, existing);
      if (existing !== node) this.noteDuplicate(node, existing);
    });
    // In what LLVM has printed, no two nodes are equal.
    if (this.hasDuplicates) {
      for (const node of this.all) this.useCanonicalOperands(node);
      for (const fn of module.functions) this.useCanonicalNodesIn(fn);
    }
    for (const work of this.whenMerged) work();
  }

  private noteDuplicate(node: MDNode, canonical: MDNode): void {
    this.duplicates.set(node, canonical);
    this.hasDuplicates = true;
  }

  private useCanonicalNodesIn({ instructions }: IRFunction): void {
    const { canonical } = this;
    for (const inst of instructions) {
      setDebugLocation(inst, inst.debugLocation && canonical(inst.debugLocation));
      const attachments = inst.attachments.map(({ kind, node }) => {
        return { kind, node: canonical(node) };
      });
      setAttachments(inst, attachments);
      for (const record of inst.debugRecords) record.remapNodes(canonical);
    }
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
        this.noteDuplicate(type, first);
      }
    }
  }

  private useCanonicalOperands(node: MDNode): void {
    if (!this.hasDuplicates) return;
    const isDuplicate = (operand: MDOperand): operand is MDNode =>
      operand?.kind === 'node' && this.duplicates.get(operand) !== undefined;
    if (!node.operands.some(isDuplicate)) return;
    const operands = node.operands.map((old) => (isDuplicate(old) ? this.canonical(old) : old));
    refillNode(node, { operands });
  }

  /** Visits the nodes that are not distinct, each after its operands as far as cycles allow. */
  private visitOperandsFirst(visit: (node: MDNode) => void): void {
    const seen = new IdSet();
    const path: MDNode[] = [];
    const nextOperands: number[] = [];
    const enter = (node: MDOperand): void => {
      if (node?.kind !== 'node' || node.distinct || !seen.add(node)) return;
      // A node that contains itself cannot be equal to any other.
      if (node.operands.includes(node)) return refillNode(node, { distinct: true });
      path.push(node);
      nextOperands.push(0);
    };
    for (const root of this.all) {
      enter(root);
      for (let top = path.length - 1; top >= 0; top = path.length - 1) {
        const node = path[top];
        if (nextOperands[top] < node.operands.length) {
          enter(node.operands[nextOperands[top]++]);
        } else {
          path.pop();
          nextOperands.pop();
          visit(node);
        }
      }
    }
  }
}

const MEMBER = TAGS.of('member');

/** The fields and method declarations of an identified type are told apart by name alone. */
function memberKey(node: MDNode): string | undefined {
  const isField = node.tag === 'DIDerivedType' && numberField(node, 'tag') === MEMBER;
  const isMethod =
    node.tag === 'DISubprogram' &&
    (numberField(node, 'spFlags') & SUBPROGRAM_FLAGS.of('Definition')) === 0;
  const scope = isField || isMethod ? nodeField(node, 'scope') : undefined;
  if (!scope || stringField(scope, 'identifier') === '') return undefined;
  const name = stringField(node, isField ? 'name' : 'linkageName');
  const parameters = operandKey(operandField(node, 'templateParams'));
  return name && `${node.tag} ${scope.id} ${parameters} ${name}`;
}
