/** The metadata that alias analysis reads: `!tbaa` access tags, and lists of scopes. */
import type { ConstantInt } from '../ir/constants';
import type { MDNode } from '../ir/metadata';
import { firstComplaint, unless, type Complaint, type Report } from './report';

export function scopeListComplaint(list: MDNode): Complaint {
  return firstComplaint(list.operands, (_, index) => {
    const scope = list.nodeAt(index);
    if (!isNamedNode(scope, 2)) {
      return 'each scope must hold itself or a name, then a domain, then perhaps a description';
    }
    const fits = isNamedNode(scope.nodeAt(1), 1);
    return unless(fits, 'a domain must hold itself or a name, then perhaps a description');
  });
}

/** Whether it starts with an identity, has `size` operands, and then at most one string. */
function isNamedNode(node: MDNode | undefined, size: number): node is MDNode {
  if (!node || (node.nodeAt(0) !== node && node.stringAt(0) === undefined)) return false;
  return node.operands.length === size + (node.stringAt(size) === undefined ? 0 : 1);
}

/** A tag is `!{base type, accessed type, offset}`. Types with sizes add the size of the access. */
export function aliasTagComplaint(tag: MDNode, report: Report): Complaint {
  const [base, accessed, offset] = [tag.nodeAt(0), tag.nodeAt(1), tag.valueAt(2)];
  if (!base || !accessed || offset?.kind !== 'int') {
    return 'a tag must hold a base type, an accessed type and a constant offset';
  }
  const hasSizes = accessed.operands.length >= 3 && accessed.nodeAt(0) !== undefined;
  if (hasSizes && tag.integerAt(3) === undefined) return 'the size must follow the offset';
  const flagAt = hasSizes ? 4 : 3;
  const flag = tag.integerAt(flagAt);
  if (tag.operands.length !== flagAt + (flag === 0n || flag === 1n ? 1 : 0)) {
    return 'a tag can only end in one flag, 0 or 1, that says whether the memory is constant';
  }
  if (!hasSizes && !isScalar(accessed, report)) {
    return 'the accessed type must be a scalar: a name and a parent that leads to a root';
  }
  return pathComplaint({ base, accessed, offset, hasSizes }, report);
}

const isRoot = (type: MDNode): boolean => type.operands.length < 2;

const knownScalars = new WeakMap<Report, Set<MDNode>>();

function isScalar(start: MDNode, report: Report): boolean {
  const known = knownScalars.get(report) ?? new Set();
  knownScalars.set(report, known);
  const chain = new Set<MDNode>();
  let type: MDNode | undefined = start;
  do {
    const size = type.integerAt(2) === 0n ? 3 : 2;
    if (type.operands.length !== size || type.stringAt(0) === undefined) return false;
    chain.add(type);
    type = type.nodeAt(1);
    if (!type || chain.has(type)) return false;
  } while (!isRoot(type) && !known.has(type));
  for (const scalar of chain) known.add(scalar);
  return true;
}

interface Access {
  readonly base: MDNode;
  readonly accessed: MDNode;
  readonly offset: ConstantInt;
  readonly hasSizes: boolean;
}

interface Field {
  readonly type: MDNode;
  readonly offset: ConstantInt;
}

/** Follows the offset down through the fields of the base type, which must reach the access. */
function pathComplaint({ base, accessed, offset, hasSizes }: Access, report: Report): Complaint {
  const path = new Set<MDNode>();
  let left = offset.value;
  let type: MDNode | undefined = base;
  while (type && !isRoot(type)) {
    if (path.has(type)) return 'a type contains itself';
    path.add(type);
    const fields = fieldsOf(type, hasSizes);
    if (typeof fields === 'string') return fields;
    if (fields.some((field) => field.offset.type !== offset.type)) {
      return 'all offsets must have one integer type';
    }
    if (type === accessed) return unless(left === 0n, 'the offset lands inside the accessed type');
    if (fields.length === 0) {
      if (!hasSizes && !isScalar(type, report)) return 'a type with no fields must be a scalar';
      type = type.nodeAt(hasSizes ? 0 : 1);
      continue;
    }
    const within = left;
    const field: Field | undefined = fields.findLast((each) => each.offset.value <= within);
    left -= field?.offset.value ?? 0n;
    type = field?.type;
  }
  return 'the base type has no field of the accessed type at that offset';
}

function fieldsOf(type: MDNode, hasSizes: boolean): Field[] | string {
  const count = type.operands.length;
  if (count === 2) return [];
  const [first, stride] = hasSizes ? [3, 3] : [1, 2];
  const hasHead = hasSizes ? type.integerAt(1) !== undefined : type.stringAt(0) !== undefined;
  if (!hasHead) return hasSizes ? 'a type needs a size' : 'a type must start with its name';
  const fields: Field[] = [];
  for (let at = first; at < count; at += stride) {
    const [member, offset] = [type.nodeAt(at), type.valueAt(at + 1)];
    if (!member || offset?.kind !== 'int' || (hasSizes && type.integerAt(at + 2) === undefined)) {
      return `each field needs a type and a constant offset${hasSizes ? ' and size' : ''}`;
    }
    if (offset.value < (fields.at(-1)?.offset.value ?? 0n)) return 'the offsets must not go down';
    fields.push({ type: member, offset });
  }
  return fields;
}
