import { callingConventionName } from '../../ir/calling-conventions';
import { constantInt, integerValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import {
  is,
  isBinary,
  isCallLike,
  isCast,
  type Alloca,
  type CallLike,
  type Details,
  type Instruction,
} from '../../ir/instruction';
import { addressSpaceOf, I32, VOID } from '../../ir/types';
import type { Value } from '../../ir/values';
import { quoteBytes } from '../../support/bytes';
import { flagsText, maskText, type Writer } from './writer';

const ONE = constantInt(I32, 1);
const CONTINUATION = '\n          ';

/** The instruction without its indentation. A few kinds take several lines. */
export function instructionText(w: Writer, inst: Instruction): string {
  const result = inst.type === VOID ? '' : `${w.value(inst)} = `;
  const tail = inst.details.tail ? `${inst.details.tail} ` : '';
  const isAccess = inst.opcode === 'load' || inst.opcode === 'store';
  const atomic = isAccess && inst.details.ordering ? ' atomic' : '';
  const operands = operandsText(w, inst);
  const location = inst.shownLocation ? `, !dbg ${w.metadata(inst.shownLocation)}` : '';
  const head = `${result}${tail}${inst.opcode}${atomic}${flagsText(inst.flags)}`;
  const ending = location + w.attachments(inst.attachments, ', ') + relocationComment(w, inst);
  return `${head}${operands && ' '}${operands}${ending}`;
}

/** A `gc.relocate` names its base and derived pointers by position. The comment spells them out. */
function relocationComment(w: Writer, inst: Instruction): string {
  if (inst.opcode !== 'call' || inst.intrinsic !== 'llvm.experimental.gc.relocate') return '';
  const [token, ...positions] = inst.args;
  const statepoint = is(token, 'landingpad') ? token.block.predecessors[0]?.last : token;
  const live = statepoint && isCallLike(statepoint) ? livePointers(statepoint) : [];
  const names = positions.map((position) => {
    const pointer = live[Number(integerValue(position))];
    return pointer ? w.value(pointer) : 'undef';
  });
  return ` ; (${names.join(', ')})`;
}

function livePointers(statepoint: CallLike): Value[] {
  let start = statepoint.argumentCount;
  for (const { tag, size } of statepoint.details.bundles) {
    if (tag === 'gc-live') return statepoint.operands.slice(start, start + size);
    start += size;
  }
  return statepoint.args;
}

function operandsText(w: Writer, inst: Instruction): string {
  if (isBinary(inst)) return `${w.typed(inst.left)}, ${w.value(inst.right)}`;
  if (isCast(inst)) return `${w.typed(inst.value)} to ${w.type(inst.type)}`;
  switch (inst.opcode) {
    case 'icmp':
    case 'fcmp':
      return `${inst.details.predicate} ${w.typed(inst.left)}, ${w.value(inst.right)}`;
    case 'call':
    case 'invoke':
    case 'callbr':
      return callText(w, inst);
    case 'phi': {
      const entries = inst.incoming.map((e) => `[ ${w.value(e.value)}, ${w.value(e.block)} ]`);
      return `${w.type(inst.type)} ${entries.join(', ')}`;
    }
    case 'alloca':
      return allocaText(w, inst);
    case 'load':
      return `${w.type(inst.type)}, ${w.typed(inst.pointer)}${accessText(inst.details)}`;
    case 'store':
    case 'cmpxchg':
      return `${w.typedList(inst.operands)}${accessText(inst.details)}`;
    case 'atomicrmw':
      return `${inst.details.operation} ${w.typedList(inst.operands)}${accessText(inst.details)}`;
    case 'fence':
      return accessText(inst.details).trimStart();
    case 'getelementptr':
      return `${w.type(inst.details.elementType)}, ${w.typedList(inst.operands)}`;
    case 'shufflevector':
      return `${w.typedList(inst.operands)}, ${maskText(inst.type, inst.details.positions)}`;
    case 'extractvalue':
    case 'insertvalue':
      return `${w.typedList(inst.operands)}, ${inst.details.positions.join(', ')}`;
    case 'va_arg':
      return `${w.typedList(inst.operands)}, ${w.type(inst.type)}`;
    default:
      return controlText(w, inst) ?? w.typedList(inst.operands);
  }
}

function controlText(w: Writer, inst: Instruction): string | undefined {
  const unwindText = (block: Value | undefined): string =>
    `unwind ${block ? w.typed(block) : 'to caller'}`;
  switch (inst.opcode) {
    case 'ret':
      return inst.returnValue ? undefined : 'void';
    case 'br':
      return inst.condition && w.typedList([inst.condition, ...inst.successors]);
    case 'switch': {
      const cases = inst.cases.map(({ value, block }) => `\n    ${w.typedList([value, block])}`);
      return `${w.typedList([inst.condition, inst.defaultBlock])} [${cases.join('')}\n  ]`;
    }
    case 'indirectbr':
      return `${w.typed(inst.operand(0))}, [${w.typedList(inst.successors)}]`;
    case 'landingpad': {
      const clauses = inst.operands.map((clause) => {
        return `${clause.type.kind === 'array' ? 'filter' : 'catch'} ${w.typed(clause)}`;
      });
      const cleanup = inst.has(Flag.cleanup) ? ['cleanup'] : [];
      return [w.type(inst.type), ...cleanup, ...clauses].join(CONTINUATION);
    }
    case 'catchswitch': {
      const [parent, ...handlers] = inst.operands;
      const unwind = inst.details.hasUnwindDestination ? handlers.shift() : undefined;
      return `within ${w.value(parent)} [${w.typedList(handlers)}] ${unwindText(unwind)}`;
    }
    case 'catchpad':
    case 'cleanuppad': {
      const parent = inst.operand(inst.operandCount - 1);
      return `within ${w.value(parent)} [${w.typedList(inst.operands.slice(0, -1))}]`;
    }
    case 'catchret':
      return `from ${w.value(inst.operand(0))} to ${w.typed(inst.operand(1))}`;
    case 'cleanupret':
      return `from ${w.value(inst.operand(0))} ${unwindText(inst.successors[0])}`;
    default:
      return undefined;
  }
}

function accessText({ syncScope, ordering, failureOrdering, align }: Partial<Details>): string {
  let text = syncScope ? ` syncscope(${quoteBytes(syncScope)})` : '';
  if (ordering) text += ` ${ordering}`;
  if (failureOrdering) text += ` ${failureOrdering}`;
  return align ? `${text}, align ${align}` : text;
}

function allocaText(w: Writer, inst: Alloca): string {
  const count = inst.operand(0);
  const space = addressSpaceOf(inst.type);
  let text = w.type(inst.details.elementType);
  if (count !== ONE) text += `, ${w.typed(count)}`;
  text += `, align ${inst.details.align}`;
  return space === 0 ? text : `${text}, addrspace(${space})`;
}

function callText(w: Writer, call: CallLike): string {
  const { callingConvention, attributes, functionType, tail } = call.details;
  const space = addressSpaceOf(call.callee.type);
  let text = callingConvention === 0 ? '' : `${callingConventionName(callingConvention)} `;
  text += w.attributes(attributes.result);
  const showsSpace = space !== 0 || w.module.layout.programSpace !== 0;
  if (showsSpace && call.opcode !== 'callbr') text += `addrspace(${space}) `;

  const args = call.args.map((value, index) => {
    return `${w.type(value.type)} ${w.attributes(attributes.parameter(index))}${w.value(value)}`;
  });
  if (tail === 'musttail' && call.fn.functionType.variadic) args.push('...');
  text += `${w.type(functionType.variadic ? functionType : call.type)} ${w.value(call.callee)}`;
  text += `(${args.join(', ')})${w.group(attributes.fn)}${bundlesText(w, call)}`;
  if (call.opcode === 'call') return text;

  const [normal, ...others] = call.successors;
  const rest = w.typedList(others);
  text += `${CONTINUATION}to ${w.typed(normal)}`;
  return call.opcode === 'invoke' ? `${text} unwind ${rest}` : `${text} [${rest}]`;
}

function bundlesText(w: Writer, call: CallLike): string {
  if (call.details.bundles.length === 0) return '';
  const rest = call.operands.slice(call.argumentCount);
  const bundles = call.details.bundles.map(({ tag, size }) => {
    return `${quoteBytes(tag)}(${w.typedList(rest.splice(0, size))})`;
  });
  return ` [ ${bundles.join(', ')} ]`;
}
