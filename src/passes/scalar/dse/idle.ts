/**
 * Writes that change nothing, because memory is known to hold their value already.
 *
 *   %v = load i32, ptr %p
 *   store i32 %v, ptr %p      =>      (nothing)
 */
import { AliasAnalysis } from '../../../core/analysis/alias';
import { isConditional } from '../../../core/analysis/block-shape';
import { dominatorTree } from '../../../core/analysis/dominators';
import { memorySSA, type MemoryVersion } from '../../../core/analysis/memory-ssa';
import { clobberOf, clobberOfLocation } from '../../../core/analysis/memory-ssa/walker';
import { repeatedByte } from '../../../core/analysis/repeated-byte';
import { allocatorOf } from '../../../core/facts/library/allocators';
import { isNullValue } from '../../../core/ir/constants';
import { is, isCallLike, type Instruction, type Store } from '../../../core/ir/instruction';
import { isMemset } from '../../../core/ir/memory-operations';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import type { Value } from '../../../core/ir/values';
import { isCompatibleOperation } from '../../../core/transform/merge-instructions';
import { why, type Reason } from '../../reason';
import { accessWords, accessWordsFrom } from '../../shared/access-words';
import { coverageOf } from './coverage';
import { MAX_SCANNED } from './liveness';
import type { State } from './state';
import { mayRead, removableWrite, type Write } from './writes';

/** The byte that a `memset` writes, or the value that a store does. */
function writtenValue(inst: Instruction): Value | undefined {
  if (is(inst, 'store')) return inst.value;
  return isMemset(inst) ? inst.operand(1) : undefined;
}

export function removeIdleWrite(inst: Instruction, state: State): boolean {
  const value = writtenValue(inst);
  const write = value && removableWrite(inst);
  if (!value || !write) return false;
  let because = byAllocation(write, value, state);
  if (is(inst, 'store')) because ??= byTest(inst, state) ?? byLoad(inst, state);
  if (because)
    state.remove(inst, why`Deleted ${accessWords(inst)}, which changes nothing: ${because}`);
  return !!because;
}

function lastWriteBefore({ inst, location }: Write): MemoryVersion {
  if (is(inst, 'store')) return clobberOf(inst, { skipsSelf: true }).version;
  return clobberOfLocation(
    memorySSA(inst.fn).definingAccess(inst),
    location,
    new AliasAnalysis(inst.fn),
  ).version;
}

function byAllocation(write: Write, value: Value, { memory }: State): Reason | undefined {
  const { object } = write;
  const contents = isCallLike(object) ? allocatorOf(object)?.contents : undefined;
  const isInitial = contents === 'zeroed' ? isNullValue(value) : contents && value.kind === 'undef';
  return isInitial && isCallLike(object) && memory.dominates(lastWriteBefore(write), object)
    ? why`${object} is still as it was allocated`
    : undefined;
}

/** `if (*p == v) *p = v`. Equal pointers may still differ in what they are allowed to reach. */
function byTest(store: Store, { fn, memory }: State): Reason | undefined {
  const { block, pointer, value } = store;
  const tree = dominatorTree(fn);
  const branch = tree.parent(block)?.terminator;
  if (!branch || !isConditional(branch) || !is(branch.condition, 'icmp')) return undefined;
  const { operands, details } = branch.condition;
  const load = operands.find(
    (side, at) => is(side, 'load') && side.pointer === pointer && operands[1 - at] === value,
  );
  if (!is(load, 'load') || !isEqualityPredicate(details.predicate)) return undefined;
  if (value.type.kind === 'pointer' && !isNullValue(value)) return undefined;
  const ifEqual = branch.successors[details.predicate === 'eq' ? 0 : 1];
  if (!tree.edgeDominates(branch.block, ifEqual, block)) return undefined;
  const isUnchanged = memory.dominates(clobberOf(store, { skipsSelf: true }).version, load);
  return isUnchanged ? why`${branch.condition} has found ${value} there` : undefined;
}

function byLoad(store: Store, { memory }: State): Reason | undefined {
  const load = store.value;
  if (!is(load, 'load') || load.pointer !== store.pointer) return undefined;
  const loaded = memory.definingAccess(load);
  const versions = new Set(
    loaded === memory.definingAccess(store) ? [] : [clobberOf(store).version],
  );
  for (const version of versions) {
    if (version === store || (version === loaded && version.kind !== 'block')) continue;
    if (version.kind !== 'block' || versions.size > MAX_SCANNED) return undefined;
    for (const source of version.predecessors) versions.add(memory.versionAtEnd(source));
  }
  return why`${load} was loaded from there, and nothing has written there since`;
}

/** A write that only repeats the one before it, or part of a `memset`. */
export function removeRepeatedWrite(inst: Instruction, state: State): void {
  const write = removableWrite(inst);
  const noted = state.previousWrite.get(inst);
  const above = state.memory.definingAccess(inst);
  const previous = noted?.above === above && noted.write.parent ? noted.write : above;
  if (!write || previous.kind !== 'instruction') return;
  if (!repeats(write, previous, state) || mayRead(inst, write.location, state.aliases)) return;
  state.remove(
    inst,
    why`Deleted ${accessWords(inst)}, which changes nothing: ${accessWordsFrom(previous, inst)} has written the same`,
  );
}

function repeats(write: Write, previous: Instruction, state: State): boolean {
  const { inst } = write;
  if (
    isCompatibleOperation(inst, previous) &&
    inst.operands.every((value, at) => value === previous.operand(at))
  )
    return true;
  const fill = isMemset(previous) ? removableWrite(previous) : undefined;
  if (!fill || !is(inst, 'store') || coverageOf(fill, write, state).kind !== 'whole') return false;
  return repeatedByte(inst.value, state.fn.module.layout) === previous.operand(1);
}
