/** Telling when two instructions do the same thing, and making one stand for both. */
import { addressSteps } from '../ir/address';
import { setDebugLocation, setDetails, setFlags } from '../ir/edit';
import { argumentAttribute, callHas } from '../ir/effects';
import { Flag, OPTIONAL_FLAGS } from '../ir/flags';
import { is, isCallLike, type CallLike, type Details, type Instruction } from '../ir/instruction';
import { isConstant, type Value } from '../ir/values';
import { mergedLocation } from './debug-info';
import { commonAttributes } from './merge-attributes';
import { mergeMetadata } from './merge-metadata';

function sameItems<T>(a: readonly T[] = [], b: readonly T[] = []): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

const PLAIN_DETAILS = [
  'predicate',
  'align',
  'ordering',
  'failureOrdering',
  'syncScope',
  'operation',
  'elementType',
  'functionType',
  'callingConvention',
  'tail',
  'hasUnwindDestination',
] as const;

function sameDetails(a: Partial<Details>, b: Partial<Details>): boolean {
  const bundles = ({ bundles: all = [] }: Partial<Details>): string[] =>
    all.map(({ tag, size }) => `${size} ${tag}`);
  return (
    PLAIN_DETAILS.every((key) => a[key] === b[key]) &&
    sameItems(a.positions, b.positions) &&
    sameItems(bundles(a), bundles(b))
  );
}

/** Whether they differ at most in their operands, their metadata and flags that can be dropped. */
export function isSameOperation(a: Instruction, b: Instruction): boolean {
  if (!isSameButForAttributes(a, b)) return false;
  return !isCallLike(a) || !isCallLike(b) || a.details.attributes.key === b.details.attributes.key;
}

/** The same, but calls may also differ in attributes that {@link keepCommonPromises} can weaken. */
export function isCompatibleOperation(a: Instruction, b: Instruction): boolean {
  if (!isSameButForAttributes(a, b)) return false;
  if (!isCallLike(a) || !isCallLike(b)) return true;
  return commonAttributes(a.details.attributes, b.details.attributes) !== undefined;
}

function isSameButForAttributes(a: Instruction, b: Instruction): boolean {
  if (a.opcode !== b.opcode || a.type !== b.type || a.operandCount !== b.operandCount) return false;
  if (((a.flags ^ b.flags) & ~OPTIONAL_FLAGS) !== 0) return false;
  const sameTypes = a.operandUses.every(({ value, index }) => value.type === b.operand(index).type);
  return sameTypes && sameDetails(a.details, b.details);
}

/** Whether they are the same operation on the same operands. */
export function isIdentical(a: Instruction, b: Instruction): boolean {
  return isSameOperation(a, b) && sameItems(a.operands, b.operands) && sameItems(a.keys, b.keys);
}

/** A `nomerge` call must keep its own place, and a `convergent` one its own set of threads. */
export function mayBeMerged(inst: Instruction): boolean {
  return !isCallLike(inst) || (!callHas(inst, 'nomerge') && !callHas(inst, 'convergent'));
}

/** Leaves `kept` with only the promises that both made. `moves` is as for {@link mergeMetadata}. */
export function keepCommonPromises(kept: Instruction, other: Instruction, moves: boolean): void {
  setFlags(kept, kept.flags & (other.flags | ~OPTIONAL_FLAGS));
  mergeMetadata(kept, other, moves);
  if (!isCallLike(kept) || !isCallLike(other)) return;
  const attributes = commonAttributes(kept.details.attributes, other.details.attributes);
  if (attributes && attributes !== kept.details.attributes) setDetails(kept, { attributes });
}

/** Gives `kept` a debug location that is true of both. */
export function mergeLocations(kept: Instruction, other: Instruction): void {
  const { module } = (kept.parent ? kept : other).fn;
  setDebugLocation(kept, mergedLocation(module, kept.debugLocation, other.debugLocation));
}

/** Intrinsics whose arguments must name a particular global, alloca or constant. */
const NEEDS_FIXED_ARGUMENTS = new RegExp(
  `^llvm\\.(${[
    'lifetime',
    'threadlocal',
    'gcroot',
    'localescape',
    'localrecover',
    'stackprotector',
    'eh\\.typeid',
    'init\\.trampoline',
    'icall\\.branch',
    'instrprof',
    'load\\.relative',
    'coro\\.(id|prepare|await|async)',
  ].join('|')})`,
);

export function isSwiftError(value: Value): boolean {
  if (value.kind === 'argument') return value.attributes.has('swifterror');
  return is(value, 'alloca') && value.has(Flag.swifterror);
}

/** Whether the operand could be a phi or a select instead, and the instruction still be valid. */
export function canOperandVary(inst: Instruction, index: number): boolean {
  const operand = inst.operand(index);
  if (['metadata', 'token', 'label'].includes(operand.type.kind) || isSwiftError(operand)) {
    return false;
  }
  if (isCallLike(inst)) return canCallOperandVary(inst, index);
  if (!isConstant(operand)) return true;
  if (inst.opcode === 'alloca') return !inst.block.isEntry;
  if (inst.opcode !== 'getelementptr') return inst.opcode !== 'landingpad';
  const steps = addressSteps(inst.details.elementType, inst.indices) ?? [];
  return steps.slice(0, index).every((step) => !step.struct);
}

function canCallOperandVary(call: CallLike, index: number): boolean {
  const operand = call.operand(index);
  const name = call.callee.kind === 'function' ? call.callee.name : '';
  if (NEEDS_FIXED_ARGUMENTS.test(name) || operand.kind === 'asm') return false;
  const isArgument = index < call.argumentCount;
  if (isArgument && argumentAttribute(call, index, 'inalloca')) return false;
  if (!isConstant(operand)) return true;
  if (call.callee.kind === 'asm') return false;
  const isIntrinsic = name.startsWith('llvm.');
  if (!isArgument) return index === call.operandCount - 1 && !isIntrinsic;
  if (isIntrinsic && index >= call.details.functionType.parameters.length) {
    return name === 'llvm.experimental.stackmap';
  }
  return !argumentAttribute(call, index, 'immarg');
}
