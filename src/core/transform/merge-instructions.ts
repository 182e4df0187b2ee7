/** Telling when two instructions do the same thing, and making one stand for both. */
import { setDebugLocation, setDetails, setFlags } from '../ir/edit';
import { callHas } from '../ir/effects';
import { OPTIONAL_FLAGS } from '../ir/flags';
import { isCallLike, type Details, type Instruction } from '../ir/instruction';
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

/** For an instruction that moves to where it runs in the other's place too. */
export function standFor(kept: Instruction, other: Instruction): void {
  keepCommonPromises(kept, other, true);
  mergeLocations(kept, other);
}
