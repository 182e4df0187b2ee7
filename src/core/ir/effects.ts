/** What an instruction may do besides computing its result. */
import type { Attribute } from './attributes';
import { Flag } from './flags';
import { isCallLike, type CallLike, type Instruction, type Load, type Store } from './instruction';
import {
  Access,
  accessAnywhere,
  declaredEffects,
  effectsEverywhere,
  effectsOn,
  type MemoryEffects,
} from './memory-effects';
import type { Form } from './opcodes';
import { scalarType } from './types';
import type { Value } from './values';

/** A function attribute, on the call itself or on the function that it calls. */
export function callHas(call: CallLike, name: string): boolean {
  const { callee } = call;
  if (call.details.attributes.fn.has(name)) return true;
  return callee.kind === 'function' && callee.attributes.fn.has(name);
}

/** An attribute of one argument, on the call itself or on the function that it calls. */
export function argumentAttribute(
  call: CallLike,
  index: number,
  name: string,
): Attribute | undefined {
  const own = call.details.attributes.parameter(index).get(name);
  if (own) return own;
  const declared = call.calledFunction?.attributes.parameter(index).get(name);
  if (!declared || call.details.bundles.length === 0) return declared;
  return bundleAccess(call) & (RULED_OUT_BY.get(name) ?? Access.none) ? undefined : declared;
}

/** A callee's promise does not bind whoever gets the operand bundles of a call. */
const RULED_OUT_BY = new Map<string, number>([
  ['readnone', Access.readwrite],
  ['readonly', Access.write],
  ['writeonly', Access.read],
]);

export function resultAttribute(call: CallLike, name: string): Attribute | undefined {
  const own = call.details.attributes.result.get(name);
  return own ?? call.calledFunction?.attributes.result.get(name);
}

/** The tag of the bundle that an operand after the arguments belongs to. */
export function bundleTagAt(call: CallLike, index: number): string | undefined {
  let end = call.argumentCount;
  return call.details.bundles.find(({ size }) => index < (end += size))?.tag;
}

const BUNDLES_WITHOUT_ACCESS = ['ptrauth', 'kcfi', 'convergencectrl', 'deactivation-symbol'];
const BUNDLES_THAT_ONLY_READ = ['deopt', 'funclet'];

/** An operand bundle hands its values to something other than the callee, which may use them. */
function bundleAccess(call: CallLike): number {
  if (call.intrinsic === 'llvm.assume') return Access.none;
  let access: number = Access.none;
  for (const { tag } of call.details.bundles) {
    if (BUNDLES_THAT_ONLY_READ.includes(tag)) access |= Access.read;
    else if (!BUNDLES_WITHOUT_ACCESS.includes(tag)) access |= Access.readwrite;
  }
  return access;
}

export function callEffects(call: CallLike): MemoryEffects {
  const { callee } = call;
  const own = declaredEffects(call.details.attributes.fn);
  if (callee.kind !== 'function') return own;
  return own & (declaredEffects(callee.attributes.fn) | effectsEverywhere(bundleAccess(call)));
}

/** Neither volatile nor atomic. */
export function isSimpleAccess(inst: Load | Store): boolean {
  return !inst.has(Flag.volatile) && inst.details.ordering === undefined;
}

/** Not volatile, and imposing no order on other accesses. */
export function isUnorderedAccess(inst: Load | Store): boolean {
  return !inst.has(Flag.volatile) && (inst.details.ordering ?? 'unordered') === 'unordered';
}

function memoryAccess(inst: Instruction): number {
  if (isCallLike(inst)) return accessAnywhere(callEffects(inst));
  const isAccess = inst.opcode === 'load' || inst.opcode === 'store';
  // Other accesses may not move past an ordered one, as if it both read and wrote.
  if (isAccess && !isUnorderedAccess(inst)) return Access.readwrite;
  const { memory } = inst.info;
  if (!memory) return Access.none;
  if (memory === 'read') return Access.read;
  return memory === 'write' ? Access.write : Access.readwrite;
}

export function mayReadMemory(inst: Instruction): boolean {
  return (memoryAccess(inst) & Access.read) !== 0;
}

export function mayWriteMemory(inst: Instruction): boolean {
  return (memoryAccess(inst) & Access.write) !== 0;
}

export function mayTouchMemory(inst: Instruction): boolean {
  return memoryAccess(inst) !== Access.none;
}

/** For a call whose effects, if it has any, are on memory that no pointer of the program reaches. */
export function touchesOnlyInaccessibleMemory(inst: Instruction): boolean {
  return (
    isCallLike(inst) && (callEffects(inst) & ~effectsOn('inaccessiblemem', Access.readwrite)) === 0
  );
}

/** Whether an exception may leave the function from here. An `invoke` catches its own. */
export function mayThrow(inst: Instruction): boolean {
  if (inst.opcode === 'call') return !callHas(inst, 'nounwind');
  if (inst.opcode === 'cleanupret') return inst.successors.length === 0;
  if (inst.opcode === 'catchswitch') return !inst.details.hasUnwindDestination;
  if (inst.opcode === 'invoke') return mayUnwindPast(inst.successors[1].firstNonPhi);
  return inst.opcode === 'resume';
}

function mayUnwindPast(pad: Instruction): boolean {
  if (pad.opcode !== 'landingpad' || pad.has(Flag.cleanup)) return false;
  const catchesAll = pad.operands.some(({ kind, type }) =>
    type.kind === 'array' ? type.length === 0n : kind === 'zero',
  );
  return !catchesAll;
}

/** Whether it is sure to finish, by returning or by throwing. */
export function willReturn(inst: Instruction): boolean {
  if (inst.opcode === 'store') return !inst.has(Flag.volatile);
  return !isCallLike(inst) || callHas(inst, 'willreturn');
}

export function mayHaveSideEffects(inst: Instruction): boolean {
  return mayWriteMemory(inst) || mayThrow(inst) || !willReturn(inst);
}

/** Whether, once it starts, what follows it is sure to run. */
export function alwaysContinues(inst: Instruction): boolean {
  const { opcode, info } = inst;
  if (!info.terminator && opcode !== 'call' && opcode !== 'store') return true;
  if (opcode === 'unreachable' || opcode === 'ret') return false;
  return !mayThrow(inst) && willReturn(inst);
}

/**
 * Whether the result depends on the operands alone. For a call, that depends on the callee.
 * @internal
 */
export function isComputation({ info }: Instruction): boolean {
  return COMPUTATIONS.has(info.form);
}

const COMPUTATIONS = new Set<Form>([
  'unary',
  'binary',
  'cast',
  'compare',
  'select',
  'getelementptr',
  'extractelement',
  'insertelement',
  'shufflevector',
  'extractvalue',
  'insertvalue',
]);

/** The one argument that a call may write through, if it writes nothing else. */
export function onlyWrittenPointer(call: CallLike): Value | undefined {
  const elsewhere = callEffects(call) & ~effectsOn('argmem', Access.readwrite);
  if (accessAnywhere(elsewhere) & Access.write || call.details.bundles.length > 0) return undefined;
  const written = call.args.filter(
    ({ type }, index) => scalarType(type).kind === 'pointer' && !onlyReadsThrough(call, index),
  );
  return new Set(written).size === 1 ? written[0] : undefined;
}

/** The callee gets a copy of a `byval` argument, so it cannot write the original either. */
export function onlyReadsThrough(call: CallLike, index: number): boolean {
  return ['readonly', 'readnone', 'byval'].some((name) => argumentAttribute(call, index, name));
}
