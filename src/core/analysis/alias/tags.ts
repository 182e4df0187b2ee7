/** What the front end has promised about two accesses: their types, and their `restrict` scopes. */
import type { Instruction } from '../../ir/instruction';
import type { MDNode } from '../../ir/metadata';

/** `!tbaa`: the `access` type lies `offset` bytes into the `base` type. */
interface TypeTag {
  readonly base: MDNode;
  readonly access: MDNode;
  readonly offset: bigint;
}

/** Types may be nested or derived this deep, which also ends a walk round a cycle. */
const MAX_TYPE_DEPTH = 256;

/** Tags in the sized format, whose types do not start with a name, are not relied on. */
function typeTagOf(inst: Instruction): TypeTag | undefined {
  const tag = inst.metadata('tbaa');
  const [base, access] = [tag?.nodeAt(0), tag?.nodeAt(1)];
  if (!tag || !base || !access || access.nodeAt(0)) return undefined;
  return { base, access, offset: tag.integerAt(2) ?? 0n };
}

/** A scalar type and ever more general ones: `int`, `omnipotent char`, the root. */
function ancestry(type: MDNode): MDNode[] {
  const types: MDNode[] = [];
  for (let at: MDNode | undefined = type; at && types.length < MAX_TYPE_DEPTH; at = at.nodeAt(1)) {
    types.push(at);
  }
  return types;
}

/** Whether they may overlap, if `inner` may reach a part of what `outer` goes through. */
function overlapAsPart(outer: TypeTag, inner: TypeTag, common: MDNode): boolean | undefined {
  if (outer.base === outer.access && outer.access === common) return true;
  let type: MDNode | undefined = outer.base;
  let { offset } = outer;
  for (let depth = 0; type; depth++) {
    if (depth > MAX_TYPE_DEPTH) return true;
    if (type === inner.base) {
      return offset === inner.offset || type === outer.access || inner.base === inner.access;
    }
    // After the name come pairs of a field's type and its offset.
    let field = 1;
    while ((type.integerAt(field + 3) ?? offset + 1n) <= offset) field += 2;
    offset -= type.integerAt(field + 1) ?? 0n;
    type = type.nodeAt(field);
  }
  return undefined;
}

function typesDiffer(first: Instruction, second: Instruction): boolean {
  const [a, b] = [typeTagOf(first), typeTagOf(second)];
  if (!a || !b || first.fn.attributes.fn.has('sanitize_type')) return false;
  const others = ancestry(b.access);
  const common = ancestry(a.access).find((type) => others.includes(type));
  return !!common && !(overlapAsPart(a, b, common) ?? overlapAsPart(b, a, common));
}

function scopesOf(inst: Instruction, kind: string): MDNode[] {
  return inst.metadata(kind)?.operands.filter((scope) => scope?.kind === 'node') ?? [];
}

/** Whether, in some domain, `other` is declared apart from every scope that `member` is in. */
function scopesDiffer(member: Instruction, other: Instruction): boolean {
  const scopes = scopesOf(member, 'alias.scope');
  const excluded = scopesOf(other, 'noalias');
  return scopes.some((scope) =>
    scopes.every((peer) => peer.nodeAt(1) !== scope.nodeAt(1) || excluded.includes(peer)),
  );
}

export function areTaggedApart(a: Instruction | undefined, b: Instruction | undefined): boolean {
  if (!a || !b || a.attachments.length === 0 || b.attachments.length === 0) return false;
  return scopesDiffer(a, b) || scopesDiffer(b, a) || typesDiffer(a, b);
}

/** Whether its `!tbaa` says that what it reads never changes. */
export function isTaggedConstant(inst: Instruction | undefined): boolean {
  return !!inst && !!typeTagOf(inst) && inst.metadata('tbaa')?.integerAt(3) === 1n;
}
