/** What `!tbaa`, `!alias.scope` and `!noalias` promise, as the Language Reference defines them. */
import type { Instruction } from '../../../core/ir/instruction';
import type { MDNode } from '../../../core/ir/metadata';
import type { Execution } from '../execution/execution';
import { notCovered } from '../no-proof';

/** A scope is a new one in each call of its function, and each time that it is declared. */
interface Scope {
  readonly key: string;
  readonly domain: MDNode | undefined;
}

export interface Tags {
  readonly key: string;
  /** The (type, offset) pairs from the tag's own up to the root. */
  readonly path: readonly string[];
  readonly scopes: readonly Scope[];
  readonly excluded: readonly Scope[];
}

export const UNTAGGED: Tags = { key: '', path: [], scopes: [], excluded: [] };
const MAX_PATH = 256;

function pathOf(tag: MDNode): string[] {
  const path: string[] = [];
  let offset = tag.integerAt(2) ?? 0n;
  for (let type = tag.nodeAt(0); type;) {
    if (type.nodeAt(0) || path.length === MAX_PATH) notCovered('this form of !tbaa');
    path.push(`${type.id} ${offset}`);
    // After a type's name come its fields, each with its offset. A scalar's one field is its parent.
    let field = 1;
    while ((type.integerAt(field + 3) ?? offset + 1n) <= offset) field += 2;
    offset -= type.integerAt(field + 1) ?? 0n;
    type = type.nodeAt(field);
  }
  return path;
}

export function tagsOf(cx: Execution, inst: Instruction, tag = inst.metadata('tbaa')): Tags {
  if (inst.attachments.length === 0) return UNTAGGED;
  const frame = cx.frames.findLast(({ fn }) => fn === inst.fn);
  const [scopes, excluded] = ['alias.scope', 'noalias'].map((kind) => {
    const nodes = inst.metadata(kind)?.operands.filter((node) => node?.kind === 'node') ?? [];
    return nodes.map((node) => {
      return {
        key: `${node.id} ${frame?.serial} ${frame?.scopes.get(node)}`,
        domain: node.nodeAt(1),
      };
    });
  });
  const key = [
    tag?.id,
    ...[scopes, excluded].map((list) => list.map((scope) => scope.key).join()),
  ].join(';');
  return { key, path: tag ? pathOf(tag) : [], scopes, excluded };
}

export function isInvariant(load: Instruction): boolean {
  return Boolean(load.metadata('invariant.load') ?? load.metadata('tbaa')?.integerAt(3));
}

function isExcludedBy({ scopes }: Tags, { excluded }: Tags): boolean {
  const isListed = (scope: Scope): boolean => excluded.some(({ key }) => key === scope.key);
  return scopes.some(({ domain }) => scopes.filter((one) => one.domain === domain).every(isListed));
}

/** Whether two accesses are promised not to overlap. */
export function areApart(a: Tags, b: Tags): boolean {
  if (isExcludedBy(a, b) || isExcludedBy(b, a)) return true;
  const haveOneRoot = a.path.length > 0 && a.path.at(-1) === b.path.at(-1);
  return haveOneRoot && !a.path.includes(b.path[0]) && !b.path.includes(a.path[0]);
}
