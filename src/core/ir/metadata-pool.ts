import { hashOfText, mixHash } from '../support/hash';
import {
  MDNode,
  MetadataValue,
  operandKey,
  type MDOperand,
  type MDScalar,
  type Metadata,
} from './metadata';

/** The kinds of attachment that LLVM knows from the start, in the order it prints them. */
const FIXED_KINDS = `
  dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope noalias nontemporal
  llvm.mem.parallel_loop_access nonnull dereferenceable dereferenceable_or_null make.implicit
  unpredictable invariant.group align llvm.loop type section_prefix absolute_symbol associated
  callees irr_loop llvm.access.group callback llvm.preserve.access.index vcall_visibility noundef
  annotation nosanitize func_sanitize exclude memprof callsite kcfi_type pcsections DIAssignID
  coro.outside.frame mmra noalias.addrspace callee_type nofree captures alloc_token implicit.ref`
  .trim()
  .split(/\s+/);

const FIXED_RANKS = new Map(FIXED_KINDS.map((kind, rank) => [kind, rank]));

/** A module's nodes. Those that are not `distinct` are made once, so `===` compares them. */
export class MetadataPool {
  /** By their hashes. A node whose number is taken gets the next free one. */
  private readonly nodes = new Map<number, MDNode>();
  /** The nodes of a cloned module, which are entered only if somebody asks for a node. */
  private unlisted: readonly MDNode[] | undefined;
  private readonly values = new Map<string, MetadataValue>();
  private readonly customKinds = new Map<string, number>();

  tuple(operands: readonly MDOperand[]): MDNode {
    return this.unique(new MDNode('', false, operands));
  }

  /** The node equal to `candidate` that the module already has, or else `candidate` itself. */
  unique(candidate: MDNode): MDNode {
    if (candidate.distinct) return candidate;
    if (this.unlisted) {
      const { unlisted } = this;
      this.unlisted = undefined;
      for (const node of unlisted) this.unique(node);
    }
    for (let hash = hashOfNode(candidate); ; hash++) {
      const existing = this.nodes.get(hash);
      if (!existing) this.nodes.set(hash, candidate);
      if (!existing || isSameNode(existing, candidate)) return existing ?? candidate;
    }
  }

  asValue(metadata: Metadata): MetadataValue {
    const key = operandKey(metadata);
    const value = this.values.get(key) ?? new MetadataValue(metadata);
    this.values.set(key, value);
    return value;
  }

  /** Takes over what another pool knows, given the copies of its nodes. */
  copyFrom(other: MetadataPool, copies: readonly MDNode[]): void {
    this.unlisted = copies;
    for (const [kind, rank] of other.customKinds) this.customKinds.set(kind, rank);
  }

  /** Where attachments of this kind are printed: the fixed kinds, then others as first seen. */
  rankOfKind(kind: string): number {
    const { customKinds } = this;
    let rank = FIXED_RANKS.get(kind) ?? customKinds.get(kind);
    if (rank === undefined) customKinds.set(kind, (rank = FIXED_RANKS.size + customKinds.size));
    return rank;
  }
}

/** Small enough for the engine to hold as a plain integer, with room to count on from it. */
function hashOfNode({ tag, scalars, operands }: MDNode): number {
  let hash = tag.length;
  for (const scalar of scalars) hash = mixHash(hash, hashOfScalar(scalar));
  for (const operand of operands) hash = mixHash(hash, hashOfOperand(operand));
  return hash >>> 3;
}

function hashOfScalar(scalar: MDScalar): number {
  if (!scalar) return 0;
  const number = Number(scalar);
  return (number | 0) === number ? number : hashOfText(String(scalar));
}

function hashOfOperand(operand: MDOperand): number {
  if (operand === null) return 0;
  if (operand.kind === 'node') return operand.id;
  return operand.kind === 'string' ? hashOfText(operand.bytes) : operand.value.id;
}

/** A number may be held as a bigint in one and not in the other. */
function isSameScalar(a: MDScalar, b: MDScalar): boolean {
  return a === b || String(a) === String(b);
}

function isSameOperand(a: MDOperand, b: MDOperand): boolean {
  return a === b || operandKey(a) === operandKey(b);
}

function isSameNode(a: MDNode, b: MDNode): boolean {
  return (
    a.tag === b.tag &&
    a.scalars.length === b.scalars.length &&
    a.operands.length === b.operands.length &&
    a.scalars.every((scalar, at) => isSameScalar(scalar, b.scalars[at])) &&
    a.operands.every((operand, at) => isSameOperand(operand, b.operands[at]))
  );
}
