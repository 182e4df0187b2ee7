/** For a load, the nearest instruction on each path that tells, or may change, what it reads. */
import type { BasicBlock } from '../ir/block';
import { isComputation, isSimpleAccess, mayWriteMemory } from '../ir/effects';
import { intrinsicOf, is, type Instruction, type Load, type Store } from '../ir/instruction';
import { hasMoreUsesThan } from '../ir/use';
import type { Value } from '../ir/values';
import { translateAddress } from './address-translation';
import { AliasAnalysis, isLocalObject, locationOf, underlyingObject } from './alias';
import type { MemoryLocation } from './alias';
import { eachPredecessor } from './block-shape';
import { dominatorTree } from './dominators';
import { earlierInGroup } from './invariant-groups';

/** Where a search gives up. These are LLVM's limits, so that the same loads are found. */
const MAX_INSTRUCTIONS = 100;
const MAX_BLOCKS = 200;
const MAX_STEPS_BETWEEN = 5000;

export interface Dependence {
  readonly block: BasicBlock;
  /** What the load's address is called in that block. */
  readonly address: Value | undefined;
  /** Absent where the search gave up, or reached the start of the function. */
  readonly inst?: Instruction;
  /** Whether `inst` accesses that very address, or creates it. Otherwise it may overlap. */
  readonly isExact?: boolean;
}

type Relation = 'exact' | 'overlaps' | 'unrelated';

/** The first instruction found, on any path from `earlier` down to `later`, that `clobbers`. */
export function obstacleBetween(
  earlier: Instruction,
  later: Instruction,
  clobbers: (inst: Instruction) => boolean,
): Instruction | 'too far' | undefined {
  const seen = new Set<BasicBlock>();
  const pending: [BasicBlock, Instruction | undefined][] = [[later.block, later.previous]];
  let steps = 0;
  for (const [block, last] of pending) {
    let inst = last;
    for (; inst && inst !== earlier; inst = inst.previous) {
      if (++steps > MAX_STEPS_BETWEEN) return 'too far';
      if (clobbers(inst)) return inst;
    }
    for (const source of inst ? [] : block.predecessors) {
      if (!seen.has(source)) pending.push([source, source.last]);
      seen.add(source);
    }
  }
  return undefined;
}

/** Whether the store puts back what was read from the location, with no write in between. */
function restores(
  store: Store,
  load: Load,
  location: MemoryLocation,
  aliases: AliasAnalysis,
): boolean {
  const { value } = store;
  const { size } = location;
  if (!is(value, 'load') || value.block !== store.block) return false;
  // Aligned accesses of one size either coincide or do not meet.
  const align = Math.min(store.details.align, load.details.align);
  if (typeof size !== 'bigint' || size !== locationOf(store).size || align < size) return false;
  if (aliases.overlap(locationOf(value), location) !== 'must') return false;
  return !obstacleBetween(value, store, (inst) => aliases.mayWrite(inst, location));
}

function relationOf(inst: Instruction, load: Load, location: MemoryLocation): Relation {
  if (isComputation(inst) && inst !== location.pointer) return 'unrelated';
  const aliases = new AliasAnalysis(load.fn, true);
  const isInvariant = load.metadata('invariant.load') !== undefined;
  if (inst.opcode === 'load' || inst.opcode === 'store') {
    const { ordering = 'unordered' } = inst.details;
    const acquires = inst.opcode === 'load' && ordering !== 'monotonic';
    if (ordering !== 'unordered' && (acquires || !isSimpleAccess(load))) return 'overlaps';
    const overlap = aliases.overlap(locationOf(inst), location);
    if (overlap === 'must') return 'exact';
    if (inst.opcode === 'load') return overlap === 'partial' ? 'overlaps' : 'unrelated';
    if (overlap === 'no' || isInvariant || !aliases.mayWrite(inst, location)) return 'unrelated';
    return restores(inst, load, location, aliases) ? 'unrelated' : 'overlaps';
  }
  if (intrinsicOf(inst) === 'llvm.lifetime.start') {
    return inst.operand(0) === location.pointer ? 'exact' : 'unrelated';
  }
  if (isLocalObject(inst) && underlyingObject(location.pointer) === inst) return 'exact';
  if (inst === location.pointer && is(inst, 'select')) return 'exact';
  if (isInvariant || !mayWriteMemory(inst)) return 'unrelated';
  if (inst.opcode === 'fence' && inst.details.ordering === 'release') return 'unrelated';
  return aliases.mayWrite(inst, location) ? 'overlaps' : 'unrelated';
}

/** Looks upward from `last`. Gives nothing if the answer lies in the block's predecessors. */
function scan(
  load: Load,
  location: MemoryLocation,
  block: BasicBlock,
  last: Instruction | undefined,
): Dependence | undefined {
  const address = location.pointer;
  let count = 0;
  for (let inst = last; inst; inst = inst.previous) {
    if (++count >= MAX_INSTRUCTIONS) return { block, address };
    const relation = relationOf(inst, load, location);
    if (relation !== 'unrelated') return { block, address, inst, isExact: relation === 'exact' };
  }
  return block.isEntry ? { block, address } : undefined;
}

export function dependenceInGroup(load: Load): Dependence | undefined {
  const nearest = earlierInGroup(load).at(-1);
  return nearest && { block: nearest.block, address: load.pointer, inst: nearest, isExact: true };
}

export function dependenceInBlock(load: Load): Dependence | undefined {
  return scan(load, locationOf(load), load.block, load.previous);
}

/** Giving up at once spares each load below a large switch a visit to all its cases. */
function hasTooManySources(block: BasicBlock): boolean {
  if (!hasMoreUsesThan(block, MAX_BLOCKS)) return false;
  const tree = dominatorTree(block.fn);
  const sources = new Set<BasicBlock>();
  for (const source of eachPredecessor(block)) {
    if (tree.isReachable(source) && sources.add(source).size > MAX_BLOCKS) return true;
  }
  return false;
}

/**
 * LLVM keeps one set of answers for each address. Once two loads with different alias tags have
 * asked about an address, it answers both without tags, and so finds fewer loads.
 */
export class AddressTags {
  private readonly first = new Map<Value, string>();

  /** The location, without its tags if they are not those of every earlier question. */
  admit(location: MemoryLocation): MemoryLocation {
    const { pointer, tagged } = location;
    const tags = ['tbaa', 'alias.scope', 'noalias']
      .map((kind) => tagged?.metadata(kind)?.id)
      .join();
    const isAgreed = (this.first.get(pointer) ?? tags) === tags;
    this.first.set(pointer, isAgreed ? tags : 'mixed');
    return isAgreed ? location : { ...location, tagged: undefined };
  }

  /** For an address that has gained uses, of which the earlier answers know nothing. */
  forget(pointer: Value): void {
    this.first.delete(pointer);
  }
}

/** For a load with none in its own block. Every path to it passes one of the blocks given. */
export function dependencesAbove(load: Load, tags = new AddressTags()): Dependence[] | undefined {
  const tree = dominatorTree(load.fn);
  const found: Dependence[] = [];
  const addresses = new Map<BasicBlock, Value | undefined>();
  const pending: [BasicBlock, MemoryLocation | undefined][] = [];

  /** Fails if a predecessor has been searched for another address: it can have only one answer. */
  const goAbove = (to: BasicBlock, location: MemoryLocation): boolean => {
    const address = location.pointer;
    const sources = [...new Set(to.predecessors)].filter((from) => tree.isReachable(from));
    const names = sources.map((from) => translateAddress(address, { from, to }));
    if (sources.some((from, at) => addresses.has(from) && addresses.get(from) !== names[at])) {
      return false;
    }
    const fresh = sources.filter((from) => !addresses.has(from));
    if (addresses.size + fresh.length > MAX_BLOCKS) return false;
    sources.forEach((from, at) => addresses.set(from, names[at]));
    // The first path to reach a block decides its address there, so the order is LLVM's.
    const isRenamed = names.some((name) => name !== address);
    for (const from of isRenamed ? fresh.toReversed() : fresh) {
      const pointer = addresses.get(from);
      pending.push([
        from,
        pointer === address ? location : pointer && tags.admit({ ...location, pointer }),
      ]);
    }
    return true;
  };

  if (hasTooManySources(load.block)) return undefined;
  goAbove(load.block, tags.admit(locationOf(load)));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [block, location] = next;
    const dependence = location && scan(load, location, block, block.last);
    if (dependence) found.push(dependence);
    else if (!location || hasTooManySources(block) || !goAbove(block, location))
      found.push({ block, address: location?.pointer });
  }
  return found;
}
