/** The locations and debug records of a function must belong to that function. */
import { isUndefOrPoison } from '../../ir/constants';
import { operationsOf } from '../../ir/debug-expression';
import { nodeField, numberField } from '../../ir/debug-nodes';
import type { DebugRecord } from '../../ir/debug-record';
import { DEBUG_FLAGS } from '../../ir/dwarf';
import type { IRFunction } from '../../ir/function';
import { isCallLike, type Instruction } from '../../ir/instruction';
import type { MDNode } from '../../ir/metadata';
import { unless, type Complaint, type Report } from '../report';
import { fragmentComplaint } from './nodes';

/** Follows `step` to its end, and remembers the end for every node on the way. */
function endFinder(step: (node: MDNode) => MDNode | undefined): (start: MDNode) => MDNode {
  const ends = new WeakMap<MDNode, MDNode>();
  return (first) => {
    // Nearly every instruction has a location of its own, so those are not worth remembering.
    const start = step(first) ?? first;
    let end = ends.get(start);
    if (end) return end;
    const path = new Set([start]);
    for (const node of path) {
      end = ends.get(node) ?? node;
      const next = ends.has(node) ? undefined : step(node);
      if (next) path.add(next);
    }
    for (const node of path) ends.set(node, end ?? start);
    return end ?? start;
  };
}

const outerScope = (node: MDNode): MDNode | undefined =>
  node.tag === 'DISubprogram' ? undefined : nodeField(node, 'scope');

/** The subprogram whose source text a location or a variable is in. */
const writtenIn = endFinder(outerScope);
/** The subprogram that a location has ended up in, after any inlining. */
const inlinedInto = endFinder((node) => nodeField(node, 'inlinedAt') ?? outerScope(node));

export function verifyLocations(fn: IRFunction, report: Report): void {
  const subprogram = fn.metadata('dbg');
  const parameters = new Map<number, MDNode>();
  const locationComplaint = (location: MDNode): Complaint => {
    if (location.tag !== 'DILocation') return 'its location must be a !DILocation';
    const isOwn = !subprogram || inlinedInto(location) === subprogram;
    return unless(isOwn, "its location is in another function, and has no 'inlinedAt' in this one");
  };
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let inst = block.first; inst; inst = inst.next) {
      const own = inst.shownLocation ? locationComplaint(inst.shownLocation) : callComplaint(inst);
      const complaint = own ?? assignmentComplaint(inst);
      if (complaint) report.add(inst, `on this ${inst.opcode}, ${complaint}`);
      for (const record of inst.debugRecords) {
        const found =
          locationComplaint(record.debugLocation) ??
          recordComplaint(record) ??
          (subprogram && parameterComplaint(record, parameters));
        if (found) report.add(record, `in this #dbg_${record.kind}, ${found}`);
      }
    }
  }
}

/** If the call were inlined, the callee's locations would need its location as `inlinedAt`. */
function callComplaint(inst: Instruction): Complaint {
  const callee = isCallLike(inst) ? inst.calledFunction : undefined;
  if (!callee?.metadata('dbg') || callee.isDeclaration || callee.isInterposable) return undefined;
  return unless(!inst.fn.metadata('dbg'), '!dbg is needed, as both functions have debug info');
}

const ASSIGNING = /^llvm\.(mem(cpy|move|set)|.*(store|scatter)$)/;

function assignmentComplaint(inst: Instruction): Complaint {
  if (inst.attachments.length === 0 || !inst.metadata('DIAssignID')) return undefined;
  const assigns = isCallLike(inst)
    ? ASSIGNING.test(inst.intrinsic ?? '')
    : inst.opcode === 'store' || inst.opcode === 'alloca';
  return unless(assigns, '!DIAssignID has no place: it is for allocas and for stores');
}

function recordComplaint(record: DebugRecord): Complaint {
  const { kind, variable, expression, assignId, addressExpression } = record;
  const wanted = kind === 'label' ? 'DILabel' : 'DILocalVariable';
  if (variable.tag !== wanted) return `the thing described must be a !${wanted}`;
  if (writtenIn(variable) !== writtenIn(record.debugLocation)) {
    return `the !${wanted} and the location are in different subprograms`;
  }
  if (!expression) return undefined;
  if ([expression, addressExpression ?? expression].some(({ tag }) => tag !== 'DIExpression')) {
    return 'each expression must be a !DIExpression';
  }
  if (assignId && assignId.tag !== 'DIAssignID') return 'the fourth part must be a !DIAssignID';
  if (record.locations.some((each) => each.kind === 'node' && each.operands.length > 0)) {
    return 'the first part must be a value, or !{} for none';
  }
  const place = kind === 'declare' && !record.isArgumentList ? record.values.at(0) : undefined;
  if (place && place.type.kind !== 'pointer' && place.type.kind !== 'integer') {
    return 'the first part must be a pointer to the variable';
  }
  if (expression.scalars.length === 0) return undefined;
  if (operationsOf(expression)[0].name === 'LLVM_entry_value' && !isEntryValue(record)) {
    return 'DW_OP_LLVM_entry_value is only for a swiftasync argument';
  }
  const isArtificial = (numberField(variable, 'flags') & DEBUG_FLAGS.of('Artificial')) !== 0;
  const complaint = isArtificial ? undefined : fragmentComplaint(variable, expression);
  return complaint && `the expression ${complaint}`;
}

function isEntryValue({ values }: DebugRecord): boolean {
  return values.every((value) => {
    return value.kind === 'argument' ? value.attributes.has('swiftasync') : isUndefOrPoison(value);
  });
}

function parameterComplaint(record: DebugRecord, known: Map<number, MDNode>): Complaint {
  const { variable, debugLocation } = record;
  const position = numberField(variable, 'arg');
  if (position === 0 || nodeField(debugLocation, 'inlinedAt')) return undefined;
  const earlier = known.get(position) ?? variable;
  known.set(position, variable);
  return unless(earlier === variable, `a second variable claims to be argument ${position}`);
}
