/**
 * `tbaa`, type-based alias analysis. In C an `int` is never read through a pointer to `float`, and
 * the front end says so by giving each access a `!tbaa` tag that names a type in a tree of types.
 */
import type { Instruction } from '../../ir/instruction';
import { Access, ANY_EFFECTS } from '../../ir/memory-effects';
import type { MDNode } from '../../ir/metadata';
import { MAY_ALIAS, NO_ALIAS, type AliasProvider } from './provider';

/** `!tbaa`: the `access` type lies `offset` bytes into the `base` type. */
interface TypeTag {
  readonly base: MDNode;
  readonly access: MDNode;
  readonly offset: bigint;
}

/** Types may be nested or derived this deep, which also ends a walk round a cycle. */
const MAX_TYPE_DEPTH = 256;

/** Tags in the sized format, whose types do not start with a name, are not relied on. */
function typeTagOf(tag: MDNode | undefined): TypeTag | undefined {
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

function typesDiffer(first: MDNode | undefined, second: MDNode | undefined): boolean {
  if (!first || !second || first === second) return false;
  const [a, b] = [typeTagOf(first), typeTagOf(second)];
  if (!a || !b) return false;
  const others = ancestry(b.access);
  const common = ancestry(a.access).find((type) => others.includes(type));
  return !!common && !(overlapAsPart(a, b, common) ?? overlapAsPart(b, a, common));
}

/** Of two tags for one field, the one that reaches it from the smaller struct, and so says less. */
export function tagOfInnerStruct(first: MDNode, second: MDNode): MDNode | undefined {
  const [a, b] = [typeTagOf(first), typeTagOf(second)];
  if (!a || !b || a.access !== b.access || a.base === a.access || b.base === b.access) {
    return undefined;
  }
  const inner = overlapAsPart(a, b, a.access) ? second : overlapAsPart(b, a, a.access) && first;
  // Only one of them may say that the field never changes.
  return inner && inner.integerAt(3) !== 1n ? inner : undefined;
}

/** The type sanitizer looks for broken rules, so under it they cannot be relied on. */
function tagOf(inst: Instruction | undefined): MDNode | undefined {
  const tag = inst?.metadata('tbaa');
  return tag && !inst?.parent?.parent?.attributes.fn.has('sanitize_type') ? tag : undefined;
}

function areApart(a: Instruction | undefined, b: Instruction | undefined): boolean {
  return typesDiffer(tagOf(a), tagOf(b));
}

/** Whether its `!tbaa` says that what it reads never changes. */
function isTaggedConstant(inst: Instruction | undefined): boolean {
  const tag = tagOf(inst);
  return tag?.integerAt(3) === 1n && !!typeTagOf(tag);
}

export const TYPE_BASED: AliasProvider = {
  alias: (a, b) => (areApart(a.tagged, b.tagged) ? NO_ALIAS : MAY_ALIAS),
  accessMask: ({ tagged }) => (isTaggedConstant(tagged) ? Access.none : Access.readwrite),
  mayBeErrno({ tagged }, { fn }) {
    const tags = fn.module.namedMetadata.get('llvm.errno.tbaa');
    return !tags || tags.some((tag) => !typesDiffer(tagOf(tagged), tag));
  },
  effectsOf: (call) => (isTaggedConstant(call) ? Access.none : ANY_EFFECTS),
  accessByCall: (call, { tagged }) => (areApart(call, tagged) ? Access.none : Access.readwrite),
  accessBetweenCalls: (call, other) => (areApart(call, other) ? Access.none : Access.readwrite),
};
