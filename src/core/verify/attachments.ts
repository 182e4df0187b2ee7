/** The metadata attached to instructions: where each kind may be, and what it must hold. */
import { CAPTURE_COMPONENTS } from '../ir/attribute-table';
import { mayTouchMemory } from '../ir/effects';
import { isCallLike, type Instruction } from '../ir/instruction';
import type { MDNode } from '../ir/metadata';
import { I32, I64, scalarType } from '../ir/types';
import { isPowerOfTwo } from '../numeric/integer';
import { aliasTagComplaint, scopeListComplaint } from './alias-metadata';
import { callStackComplaint, memoryProfileComplaint, weightsComplaint } from './profile';
import { rangeListComplaint } from './ranges';
import { firstComplaint, unless, type Complaint, type Report } from './report';

interface Place {
  readonly name: string;
  readonly fits: (inst: Instruction) => boolean;
}

interface Rule {
  readonly on?: Place;
  /** Looks at the node alone, so it is asked once however many instructions share the node. */
  readonly node?: (node: MDNode, report: Report) => Complaint;
  readonly pair?: (node: MDNode, inst: Instruction) => Complaint;
}

function opcodes(...names: string[]): Place {
  return { name: names.join(', '), fits: ({ opcode }) => names.includes(opcode) };
}

function givingPointer({ name, fits }: Place): Place {
  return {
    name: `${name} of a pointer`,
    fits: (inst) => fits(inst) && inst.type.kind === 'pointer',
  };
}

const CALLS = opcodes('call', 'invoke', 'callbr');
const ACCESSES = ['load', 'store', 'atomicrmw', 'cmpxchg', 'call'];
const POINTER_LOAD = givingPointer(opcodes('load'));
const BYTE_COUNT: Rule = { on: givingPointer(opcodes('load', 'inttoptr')), node: numberComplaint };

const RULES: ReadonlyMap<string, Rule> = new Map(
  Object.entries<Rule>({
    'alias.scope': { node: scopeListComplaint },
    align: { on: POINTER_LOAD, node: (node) => numberComplaint(node) ?? alignmentComplaint(node) },
    alloc_token: {
      on: CALLS,
      node: (node) => {
        const fits = node.stringAt(0) !== undefined && node.integerAt(1) !== undefined;
        return unless(fits && node.operands.length === 2, 'it must hold a string and an integer');
      },
    },
    annotation: { node: annotationComplaint },
    callee_type: { on: CALLS, node: calleeTypesComplaint },
    callsite: { on: CALLS, node: callStackComplaint },
    captures: {
      on: {
        name: 'store of a pointer',
        fits: (inst) => inst.opcode === 'store' && inst.value.type.kind === 'pointer',
      },
      node: capturesComplaint,
    },
    dereferenceable: BYTE_COUNT,
    dereferenceable_or_null: BYTE_COUNT,
    fpmath: {
      on: { name: 'an operation on floats', fits: ({ type }) => scalarType(type).kind === 'float' },
      node: accuracyComplaint,
    },
    'invariant.group': { on: opcodes('load', 'store') },
    'llvm.access.group': { node: accessGroupComplaint },
    memprof: { on: CALLS, node: memoryProfileComplaint },
    mmra: {
      on: {
        name: 'an instruction that touches memory',
        fits: (inst) =>
          isCallLike(inst) ? mayTouchMemory(inst) : [...ACCESSES, 'fence'].includes(inst.opcode),
      },
      node: (node) => {
        const fits = isTag(node) || node.operands.every((_, at) => isTag(node.nodeAt(at)));
        return unless(fits, 'it must be a pair of strings, or a list of such pairs');
      },
    },
    noalias: { node: scopeListComplaint },
    'noalias.addrspace': {
      on: opcodes(...ACCESSES),
      node: (node) => rangeListComplaint(node, I32),
    },
    nofree: { on: givingPointer(opcodes('inttoptr')), node: emptyComplaint },
    nonnull: { on: POINTER_LOAD, node: emptyComplaint },
    prof: { pair: weightsComplaint },
    range: {
      on: opcodes('load', 'call', 'invoke'),
      pair: (node, { type }) => rangeListComplaint(node, scalarType(type)),
    },
    tbaa: { on: opcodes(...ACCESSES, 'va_arg'), node: aliasTagComplaint },
  }),
);

export function verifyAttachments(inst: Instruction, report: Report): void {
  for (const { kind, node } of inst.attachments) {
    const rule = RULES.get(kind);
    if (!rule) continue;
    if (rule.on && !rule.on.fits(inst)) {
      report.add(inst, `!${kind} cannot be on this ${inst.opcode}: it is for ${rule.on.name}`);
      continue;
    }
    const isNew = rule.node && report.isFirstVisit(kind, node);
    const complaint = isNew ? rule.node(node, report) : rule.pair?.(node, inst);
    if (complaint) report.add(inst, `the !${kind} here is faulty: ${complaint}`);
  }
}

function emptyComplaint(node: MDNode): Complaint {
  return unless(node.operands.length === 0, 'it must be empty, !{}');
}

function numberComplaint(node: MDNode): Complaint {
  const value = node.valueAt(0);
  const fits = node.operands.length === 1 && value?.kind === 'int' && value.type === I64;
  return unless(fits, 'it must hold one constant i64');
}

function alignmentComplaint(node: MDNode): Complaint {
  const bytes = node.integerAt(0) ?? 0n;
  const fits = isPowerOfTwo(bytes) && bytes <= 1n << 32n;
  return unless(fits, 'an alignment is a power of two, at most 2^32');
}

function capturesComplaint({ operands }: MDNode): Complaint {
  const fits = operands.every(
    (word) => word?.kind === 'string' && CAPTURE_COMPONENTS.has(word.bytes),
  );
  return unless(fits && operands.length > 0, 'it must list words such as !"address"');
}

function accuracyComplaint(node: MDNode): Complaint {
  const value = node.valueAt(0);
  if (node.operands.length !== 1 || value?.kind !== 'float' || value.type.format.name !== 'float') {
    return 'it must hold one constant of type float';
  }
  const infinity = 0x7f80_0000n;
  return unless(value.bits > 0n && value.bits < infinity, 'the accuracy must be a positive number');
}

function holdsOnlyStrings(node: MDNode | undefined): node is MDNode {
  return node?.tag === '' && node.operands.every((operand) => operand?.kind === 'string');
}

function isTag(node: MDNode | undefined): boolean {
  return holdsOnlyStrings(node) && node.operands.length === 2;
}

function annotationComplaint(node: MDNode): Complaint {
  const fits = node.operands.every((operand, at) => {
    return operand?.kind === 'string' || holdsOnlyStrings(node.nodeAt(at));
  });
  return unless(fits && node.operands.length > 0, 'it must list strings, or tuples of strings');
}

function accessGroupComplaint(node: MDNode): Complaint {
  const fits = node.operands.every((group) => {
    return group?.kind === 'node' && group.distinct && group.operands.length === 0;
  });
  return unless(fits, "it must be a group, 'distinct !{}', or a list of groups");
}

function calleeTypesComplaint(node: MDNode): Complaint {
  return firstComplaint(node.operands, (_, at) => {
    const fits = node.nodeAt(at)?.stringAt(1)?.endsWith('.generalized') ?? false;
    return unless(fits, 'each entry must be a type whose name ends in ".generalized"');
  });
}
