/**
 * A branch on a load can be threaded once the load is a phi. It becomes one if some predecessors
 * have just stored or loaded the value: the others then load it for themselves.
 */
import { AliasAnalysis } from '../../../core/analysis/alias';
import { locationOf } from '../../../core/analysis/alias/location';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { poison } from '../../../core/ir/constants';
import { createLoad } from '../../../core/ir/create';
import { setDebugLocation, takeName } from '../../../core/ir/edit';
import { alwaysContinues, isUnorderedAccess, mayWriteMemory } from '../../../core/ir/effects';
import { is, type Instruction, type Load } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import {
  castSameBits,
  MAX_INSTRUCTIONS_SCANNED,
  valueLeftBy,
} from '../../../core/transform/available-load';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { copyMetadata, mergeMetadata } from '../../../core/transform/merge-metadata';
import { addPhi, valueOnEdge } from '../../../core/transform/phis';
import { splitPredecessors } from '../../../core/transform/split-blocks';
import { why } from '../../reason';
import type { Context } from './context';

interface Available {
  readonly source: Instruction;
  readonly value: Value;
}

export function forwardLoad(load: Load, cx: Context): boolean {
  const { block, pointer } = load;
  if (!isUnorderedAccess(load) || block.singlePredecessor || block.isPad) return false;
  if (isInstruction(pointer) && pointer.block === block && pointer.opcode !== 'phi') return false;
  const aliases = new AliasAnalysis(load.fn);
  const local = scan(load, pointer, above(load), aliases);
  if (local === 'blocked') return false;
  if (local) {
    cx.rewrite(why`${load} reads what ${local.source} has just shown to be there`, () => {
      keepSharedMetadata(local, load, false, cx);
      const value = local.value === load ? poison(load.type) : local.value;
      replaceAndErase(load, castSameBits(new Builder(load), value, load.type));
    });
    return true;
  }

  const available = new Map<BasicBlock, Available>();
  const missing: BasicBlock[] = [];
  for (const from of new Set(block.predecessors)) {
    const found = scan(load, valueOnEdge(pointer, from, block), leadingUpTo(from), aliases);
    if (found && found !== 'blocked') available.set(from, found);
    else missing.push(from);
  }
  if (available.size === 0 || (missing.length > 0 && !canLoadEarlier(load, missing))) return false;
  cx.rewrite(
    why`${load} became a phi: its value is already known at the end of ${[...available.keys()]}`,
    () => replaceByPhi(load, available, missing, cx),
  );
  return true;
}

function* above(inst: Instruction): Generator<Instruction> {
  for (let earlier = inst.previous; earlier; earlier = earlier.previous) yield earlier;
}

/** From the end of the block upwards, and on for as long as there is only one way in. */
function* leadingUpTo(last: BasicBlock): Generator<Instruction> {
  for (let block: BasicBlock | undefined = last; block; block = block.singlePredecessor) {
    yield block.terminator;
    yield* above(block.terminator);
  }
}

/** Nothing, if all the instructions were looked at and none of them touches the address. */
function scan(
  load: Load,
  pointer: Value,
  instructions: Iterable<Instruction>,
  aliases: AliasAnalysis,
): Available | 'blocked' | undefined {
  const location = { ...locationOf(load), pointer };
  let count = 0;
  for (const source of instructions) {
    if (++count > MAX_INSTRUCTIONS_SCANNED) return 'blocked';
    const value = valueLeftBy(source, load, pointer);
    if (value) return { source, value };
    if (mayWriteMemory(source) && aliases.mayWrite(source, location)) return 'blocked';
  }
  return undefined;
}

function canLoadEarlier(load: Load, sources: readonly BasicBlock[]): boolean {
  const canSplit = sources.every(({ terminator }) => !is(terminator, 'indirectbr'));
  return canSplit && (isSafeToSpeculate(load) || [...above(load)].every(alwaysContinues));
}

function keepSharedMetadata(
  { source, value }: Available,
  load: Load,
  moves: boolean,
  cx: Context,
): void {
  if (source !== value) return;
  mergeMetadata(source, load, moves);
  cx.values.forget(source);
}

function replaceByPhi(
  load: Load,
  available: ReadonlyMap<BasicBlock, Available>,
  missing: readonly BasicBlock[],
  cx: Context,
): void {
  const { block, type } = load;
  const values = new Map<BasicBlock, Value>();
  if (missing.length > 0) {
    const isOneEdge =
      missing.length === 1 && is(missing[0].terminator, 'br') && missing[0].singleSuccessor;
    const from = isOneEdge ? missing[0] : splitPredecessors(block, missing, 'thread-pre-split');
    const earlier = createLoad(type, valueOnEdge(load.pointer, from, block), load.details);
    new Builder(from.terminator).add(earlier, `${load.name}.pr`);
    setDebugLocation(earlier, load.debugLocation);
    copyMetadata(earlier, load, ...ALIAS_METADATA);
    values.set(from, earlier);
  }
  for (const [from, known] of available) {
    values.set(from, castSameBits(new Builder(from.terminator), known.value, type));
    keepSharedMetadata(known, load, true, cx);
  }
  const entries = block.predecessors.map((from) => ({
    value: present(values.get(from), 'the value in a predecessor'),
    block: from,
  }));
  const phi = addPhi(block, type, entries, '');
  takeName(phi, load);
  setDebugLocation(phi, load.debugLocation);
  replaceAndErase(load, phi);
}
