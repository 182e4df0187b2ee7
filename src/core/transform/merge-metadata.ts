/** What an instruction's metadata can still claim once it also stands for another instruction. */
import { tagOfInnerStruct } from '../analysis/alias/tbaa';
import { rangesInMetadata } from '../analysis/values/assumptions';
import { constantInt } from '../ir/constants';
import { setAttachments, setMetadata } from '../ir/edit';
import { is, type Instruction } from '../ir/instruction';
import { MDNode, operandKey, ValueAsMetadata, type Attachment } from '../ir/metadata';
import type { MetadataPool } from '../ir/metadata-pool';
import { I32, I64 } from '../ir/types';
import { compareFloats } from '../numeric/float-arithmetic';
import { allOnes, signedMin, toSigned } from '../numeric/integer';
import { lesser, type IntegerRange } from '../numeric/range';

/** Gives what both nodes guarantee, or nothing. It is called only for two different nodes. */
type Merge = (kept: MDNode, other: MDNode, pool: MetadataPool) => MDNode | undefined;

const keepFirst: Merge = (kept) => kept;

const smaller: Merge = (a, b) => ((a.integerAt(0) ?? 0n) <= (b.integerAt(0) ?? 0n) ? a : b);

const moreAccurate: Merge = (a, b) => {
  const [x, y] = [a.valueAt(0), b.valueAt(0)];
  if (x?.kind !== 'float' || y?.kind !== 'float') return undefined;
  return compareFloats('olt', x.value, y.value) ? a : b;
};

const intersection: Merge = (a, b, pool) => {
  const others = new Set(b.operands.map(operandKey));
  return pool.tuple(a.operands.filter((operand) => others.has(operandKey(operand))));
};

/** Of the memory-model tags `!{!"prefix", !"suffix"}`, those whose prefix both instructions use. */
const sharedRelaxations: Merge = (a, b, pool) => {
  const [first, second] = [a, b].map((node) => {
    return node.stringAt(0) === undefined
      ? node.operands.filter((o) => o?.kind === 'node')
      : [node];
  });
  const isShared = (tag: MDNode): boolean =>
    [first, second].every((tags) => tags.some((other) => other.stringAt(0) === tag.stringAt(0)));
  return pool.tuple([...new Set([...first, ...second])].filter(isShared));
};

/** The scopes of both, in the domains that both have. */
const widerScopes: Merge = (a, b, pool) => {
  const scopes = (list: MDNode): MDNode[] => list.operands.filter((o) => o?.kind === 'node');
  const domains = [a, b].map((list) => new Set(scopes(list).map((scope) => scope.nodeAt(1))));
  const shared = [...new Set([...scopes(a), ...scopes(b)])].filter((scope) => {
    return domains.every((set) => set.has(scope.nodeAt(1)));
  });
  return shared.length > 0 ? pool.tuple(shared) : undefined;
};

/** An access group stands for a list of just itself. */
const sharedAccessGroups: Merge = (a, b, pool) => {
  const [first, second] = [a, b].map((node) => (node.operands.length > 0 ? node.operands : [node]));
  const shared = first.filter((group) => second.includes(group));
  if (shared.length === 1 && shared[0]?.kind === 'node') return shared[0];
  return shared.length > 0 ? pool.tuple(shared) : undefined;
};

/** A type-based alias tag for the field that both name, or the nearest type that both descend from. */
const commonAliasTag: Merge = (a, b, pool) => {
  const inner = tagOfInnerStruct(a, b);
  if (inner) return inner;
  const ancestors = (tag: MDNode): Set<MDNode> => {
    const types = new Set<MDNode>();
    for (let type = tag.nodeAt(1); type && !types.has(type); type = type.nodeAt(1)) types.add(type);
    return types;
  };
  const others = ancestors(b);
  const common = [...ancestors(a)].find((type) => others.has(type));
  if (!common || common.operands.length < 2) return undefined;
  return pool.tuple([common, common, new ValueAsMetadata(constantInt(I64, 0))]);
};

/** The union of two lists of ranges. */
const widerRanges: Merge = (a, b, pool) => {
  const first = a.valueAt(0);
  if (first?.kind !== 'int') return undefined;
  const { type } = first;
  const size = 2n * signedMin(type.width);
  // An end that wrapped round is put above its start, so that plain comparisons work.
  const ranges = [a, b].flatMap((node) => {
    return Array.from({ length: node.operands.length / 2 }, (_, index) => {
      const [start, end] = [0, 1].map((at) =>
        toSigned(node.integerAt(2 * index + at) ?? 0n, type.width),
      );
      return { start, end: end <= start ? end + size : end };
    });
  });
  const merged: typeof ranges = [];
  for (const range of ranges.toSorted((x, y) => Number(x.start - y.start))) {
    const last = merged.at(-1);
    if (!last || range.start > last.end) merged.push(range);
    else if (range.end > last.end) last.end = range.end;
  }
  const last = merged[merged.length - 1];
  while (merged.length > 1 && merged[0].start + size <= last.end) {
    const { end } = merged.splice(0, 1)[0];
    if (end + size > last.end) last.end = end + size;
  }
  if (last.end - last.start >= size) return undefined;
  const bounds = merged.flatMap(({ start, end }) => [start, end]);
  return pool.tuple(bounds.map((bound) => new ValueAsMetadata(constantInt(type, bound))));
};

/** The address spaces that both lists rule out. */
const sharedRanges: Merge = (a, b, pool) => {
  const [first, second] = [a, b].map((node) => rangesInMetadata(node, I32.width));
  const shared = first.flatMap((x) => second.map((y) => x.intersect(y)));
  const isExact = (range: IntegerRange): boolean =>
    [first, second].every((list) => list.some((outer) => outer.contains(range)));
  const bounds = shared
    .filter((range) => !range.isEmpty && isExact(range))
    .flatMap(({ lower, upper }) => [lower, upper]);
  if (bounds.length === 0) return undefined;
  return pool.tuple(bounds.map((bound) => new ValueAsMetadata(constantInt(I32, bound))));
};

/** A kind that is not listed is dropped, since nothing is known of what it claims. */
const MERGES = new Map<string, Merge | 'if-equal'>([
  ['tbaa', commonAliasTag],
  ['alias.scope', widerScopes],
  ['noalias', intersection],
  ['llvm.mem.parallel_loop_access', intersection],
  ['llvm.access.group', sharedAccessGroups],
  ['range', widerRanges],
  ['fpmath', moreAccurate],
  ['align', smaller],
  ['dereferenceable', smaller],
  ['dereferenceable_or_null', smaller],
  ['nonnull', keepFirst],
  ['noundef', keepFirst],
  ['invariant.load', keepFirst],
  ['nontemporal', keepFirst],
  ['nosanitize', keepFirst],
  ['noalias.addrspace', sharedRanges],
  ['mmra', sharedRelaxations],
  ['captures', 'if-equal'],
  ['callee_type', 'if-equal'],
  ['alloc_token', 'if-equal'],
]);

const ALLOCATION_PROFILE = ['memprof', 'callsite'];

/** Kinds that describe the instruction without claiming anything. */
const ALWAYS_KEPT = [
  'invariant.group',
  'llvm.preserve.access.index',
  'DIAssignID',
  ...ALLOCATION_PROFILE,
];

/** Breaking these gives poison, which `!noundef` turns into undefined behaviour. */
const VALUE_CLAIMS = ['range', 'nonnull', 'align'];

/** An instruction that stays where it is runs exactly when it did, so these still hold. */
const KEPT_IN_PLACE = [
  'tbaa',
  'alias.scope',
  'noalias',
  'llvm.mem.parallel_loop_access',
  'llvm.access.group',
  'dereferenceable',
  'dereferenceable_or_null',
  'invariant.load',
  'noundef',
  'noalias.addrspace',
  'prof',
];

/** A call that stands for two is made as often as both together. A lone profile is kept. */
function callCounts(kept: Instruction, other: Instruction, pool: MetadataPool): Attachment[] {
  const [a, b] = [kept.metadata('prof'), other.metadata('prof')];
  const only = a ?? b;
  if (!a || !b) return only ? [{ kind: 'prof', node: only }] : [];
  const isCount = (node: MDNode): boolean => node.stringAt(0) === 'branch_weights';
  if (!is(kept, 'call') || !kept.calledFunction || !isCount(a) || !isCount(b)) return [];
  const [x, y] = [a, b].map((node) => node.integerAt(node.operands.length - 1) ?? 0n);
  const sum = new ValueAsMetadata(constantInt(I64, lesser(x + y, allOnes(64))));
  return [{ kind: 'prof', node: pool.tuple([a.operands[0], sum]) }];
}

/** `moves` tells whether `kept` goes to a new place, where it runs on the other's paths too. */
export function mergeMetadata(kept: Instruction, other: Instruction, moves: boolean): void {
  const pool = kept.fn.module.metadata;
  const holdsInPlace = (kind: string): boolean =>
    KEPT_IN_PLACE.includes(kind) || (VALUE_CLAIMS.includes(kind) && !!kept.metadata('noundef'));
  const merged = kept.attachments.flatMap(({ kind, node }) => {
    if (kind === 'prof' && moves) return callCounts(kept, other, pool);
    if (ALWAYS_KEPT.includes(kind) || (!moves && holdsInPlace(kind))) return { kind, node };
    const [merge, theirs] = [MERGES.get(kind), other.metadata(kind)];
    if (!merge || !theirs) return [];
    if (theirs === node) return { kind, node };
    const result = merge === 'if-equal' ? undefined : merge(node, theirs, pool);
    return result ? { kind, node: result } : [];
  });
  if (moves && !kept.metadata('prof')) merged.push(...callCounts(kept, other, pool));
  // No prefix is shared with an instruction that has no tags, which leaves an empty list of them.
  if (!kept.metadata('mmra') !== !other.metadata('mmra')) {
    merged.push({ kind: 'mmra', node: pool.tuple([]) });
  }
  const isInherited = ({ kind }: Attachment): boolean =>
    ALLOCATION_PROFILE.includes(kind) && !kept.metadata(kind);
  setAttachments(kept, [...merged, ...other.attachments.filter(isInherited)]);
}

export function copyMetadata(to: Instruction, from: Instruction, ...kinds: string[]): void {
  for (const kind of kinds) setMetadata(to, kind, from.metadata(kind));
}
