/** Profile metadata: branch weights, entry counts, and the call stacks of allocations. */
import { isCallLike, type Instruction } from '../ir/instruction';
import type { MDNode } from '../ir/metadata';
import { counted } from '../support/words';
import { firstComplaint, unless, type Complaint } from './report';

function holdsIntegersFrom(node: MDNode, first: number): boolean {
  return node.operands.every((_, at) => at < first || node.integerAt(at) !== undefined);
}

/** `!{!"unknown", !"pass"}` says that a pass could not work the profile out. */
function unknownComplaint(node: MDNode): Complaint {
  const fits = node.operands.length === 2 && !!node.stringAt(1);
  return unless(fits, '"unknown" must be followed by the name of a pass');
}

export function entryCountComplaint(node: MDNode): Complaint {
  const kind = node.stringAt(0);
  if (kind === 'unknown') return unknownComplaint(node);
  const isCount = kind === 'function_entry_count' || kind === 'synthetic_function_entry_count';
  const fits = isCount && node.valueAt(1) !== undefined;
  return unless(fits, '!prof must be like !{!"function_entry_count", i64 100}');
}

function weightCounts(inst: Instruction): number[] {
  if (inst.opcode === 'call') return [1];
  if (inst.opcode === 'invoke') return [1, 2];
  if (inst.opcode === 'select') return [2];
  const branches = ['br', 'switch', 'indirectbr', 'callbr'].includes(inst.opcode);
  return branches ? [inst.successorUses.length] : [];
}

export function weightsComplaint(node: MDNode, inst: Instruction): Complaint {
  const kind = node.stringAt(0);
  if (kind === 'VP') return valueProfileComplaint(node, inst);
  if (kind !== 'branch_weights' && kind !== 'unknown') {
    return 'it must start with !"branch_weights", !"VP" or !"unknown"';
  }
  const counts = weightCounts(inst);
  if (counts.length === 0) return `${inst.opcode} makes no choice, so it has no weights`;
  if (kind === 'unknown') return unknownComplaint(node);
  const first = node.stringAt(1) === undefined ? 1 : 2;
  const given = node.operands.length - first;
  if (!counts.includes(given)) {
    const needed = counts.join(' or ');
    return `it has ${counted(given, 'weight')}, but this ${inst.opcode} needs ${needed}`;
  }
  return unless(holdsIntegersFrom(node, first), 'each weight must be a constant integer');
}

const VIRTUAL_TABLE_PROFILE = 2n;

function valueProfileComplaint(node: MDNode, inst: Instruction): Complaint {
  const kind = node.integerAt(1);
  if (kind === undefined || kind > VIRTUAL_TABLE_PROFILE || node.operands.length % 2 === 0) {
    return '"VP" must be followed by a kind from 0 to 2, a total, and pairs of value and count';
  }
  return unless(kind === VIRTUAL_TABLE_PROFILE || isCallLike(inst), 'this kind is only for calls');
}

export function callStackComplaint(node: MDNode | undefined): Complaint {
  const fits = node !== undefined && node.operands.length > 0 && holdsIntegersFrom(node, 0);
  return unless(fits, 'a call stack must be a list of one or more integers');
}

export function memoryProfileComplaint(node: MDNode): Complaint {
  if (node.operands.length === 0) return 'it must list at least one allocation';
  return firstComplaint(node.operands, (_, index) => {
    const entry = node.nodeAt(index);
    if (entry?.stringAt(1) === undefined) return 'each entry needs a call stack and a string';
    const sizesFit = entry.operands.slice(2).every((size) => {
      return size?.kind === 'node' && size.operands.length === 2 && holdsIntegersFrom(size, 0);
    });
    return (
      callStackComplaint(entry.nodeAt(0)) ??
      unless(sizesFit, 'after its string, an entry can only have pairs of integers')
    );
  });
}
