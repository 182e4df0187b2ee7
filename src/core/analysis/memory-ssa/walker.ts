/**
 * The walker climbs MemorySSA from an access to its clobber: the nearest version of memory in which
 * what the access touches may have been written.
 *
 *   store i32 0, ptr @a       ; 1 = MemoryDef(liveOnEntry)
 *   store i32 1, ptr @b       ; 2 = MemoryDef(1)
 *   %v = load i32, ptr @a     ; its defining access is 2, and its clobber is 1
 *
 * A phi is passed if no path between it and its immediate dominator clobbers. Otherwise the phi is
 * the answer, so a clobber always dominates its access.
 */
import type { BasicBlock } from '../../ir/block';
import { Flag } from '../../ir/flags';
import { intrinsicOf, is, isCallLike } from '../../ir/instruction';
import type { Instruction, Load } from '../../ir/instruction';
import { Access } from '../../ir/memory-effects';
import { hasMoreUsesThan } from '../../ir/use';
import { isConstant, type Value } from '../../ir/values';
import { present } from '../../support/invariant';
import { addTo } from '../../support/lists';
import { translateAddress } from '../address-translation';
import { AliasAnalysis, locationOf, onlyLocationOf, type MemoryLocation } from '../alias';
import { stripPointerCasts } from '../alias/objects';
import { dominatorTree } from '../dominators';
import { earlierInGroup } from '../invariant-groups';
import { cachedAnalysis } from '../manager';
import { asAddress } from '../pointers';
import { mayBeInCycle } from '../reachability';
import { blockOf, LIVE_ON_ENTRY, memorySSA, type MemorySSA, type MemoryVersion } from '.';

/** After this many defs, the next is taken to clobber. It is LLVM's limit. */
const MAX_DEFS = 100;

/** A phi with more edges than this is not looked past. */
const MAX_EDGES = 1000;

export interface WalkSettings {
  /** The walk ends at the first version that is made outside these blocks, such as a loop's. */
  readonly within?: { has(block: BasicBlock): boolean };
  /** Whether a def that meets itself, round a loop, does not count as its own clobber. */
  readonly skipsSelf?: boolean;
  /** Whether `!invariant.group` is of no account. */
  readonly ignoresGroups?: boolean;
}

/** What the walk looks for writes to. For a call there is no location: it is all that it touches. */
type Target = TracedLocation | undefined;

interface TracedLocation extends MemoryLocation {
  /** Whether it has passed a phi above which its pointer has no name. */
  readonly isUntranslated?: boolean;
}

class Walk {
  /** The def that stopped the walk, which lies above the answer if that is a phi. */
  culprit: Instruction | undefined;
  private readonly memory: MemorySSA;
  private defsLeft = MAX_DEFS;

  constructor(
    private readonly aliases: AliasAnalysis,
    private readonly inst: Instruction | undefined,
    private readonly settings: WalkSettings,
  ) {
    this.memory = memorySSA(aliases.fn);
  }

  from(start: MemoryVersion, target: Target): MemoryVersion {
    const { within } = this.settings;
    let targets = [target];
    let version = start;
    for (let block = blockOf(version); block && (within?.has(block) ?? true);) {
      if (version.kind === 'instruction') {
        const def = version;
        if (targets.some((each) => this.stopsAt(def, each))) break;
        version = this.memory.definingAccess(def);
      } else {
        const dominator = present(dominatorTree(block.fn).parent(block), "a phi's dominator");
        const above = this.memory.versionAtEnd(dominator);
        const passed = this.pastPhi(block, above, targets);
        if (!passed) break;
        [version, targets] = [above, passed];
      }
      block = blockOf(version);
    }
    return version;
  }

  /** What the targets are called when they get to `above`, if every path leaves them alone. */
  private pastPhi(phi: BasicBlock, above: MemoryVersion, targets: Target[]): Target[] | undefined {
    const seen = new Map<MemoryVersion, Target[]>();
    const pending = targets.map((target): [MemoryVersion, Target] => [phi, target]);
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [version, target] = next;
      if (seen.get(version)?.some((other) => isSameTarget(other, target))) continue;
      addTo(seen, version, target);
      if (version === above || version.kind === 'liveOnEntry') continue;
      if (version.kind === 'instruction') {
        const isSkipped = version === this.inst && this.settings.skipsSelf;
        if (!isSkipped && this.stopsAt(version, target)) return undefined;
        pending.push([this.memory.definingAccess(version), target]);
        continue;
      }
      if (hasMoreUsesThan(version, MAX_EDGES)) return undefined;
      for (const from of version.predecessors) {
        if (!dominatorTree(from.fn).isReachable(from)) continue;
        pending.push([this.memory.versionAtEnd(from), target && onEdge(target, from, version)]);
      }
    }
    return seen.get(above);
  }

  private stopsAt(def: Instruction, target: Target): boolean {
    if (--this.defsLeft <= 0) return true;
    if (this.clobbers(def, target)) this.culprit = def;
    return this.culprit !== undefined;
  }

  private clobbers(def: Instruction, target: Target): boolean {
    const { inst, aliases } = this;
    const intrinsic = intrinsicOf(def);
    if (intrinsic === 'llvm.invariant.start' || intrinsic === 'llvm.invariant.end') return false;
    if (!target) return !inst || !isCallLike(inst) || aliases.accessAgainstCall(def, inst) !== 0;
    if (is(def, 'load') && is(inst, 'load')) return !mayBeReordered(def, inst);
    return (aliases.access(def, target) & Access.write) !== 0;
  }
}

function isSameTarget(a: Target, b: Target): boolean {
  if (a?.pointer !== b?.pointer || a?.size !== b?.size) return false;
  return !a?.isOfAnyIteration === !b?.isOfAnyIteration && !a?.isUntranslated === !b?.isUntranslated;
}

function mayBeReordered(earlier: Load, later: Load): boolean {
  if (earlier.has(Flag.volatile) && later.has(Flag.volatile)) return false;
  const acquires = earlier.details.ordering === 'acquire' || earlier.details.ordering === 'seq_cst';
  return !acquires && later.details.ordering !== 'seq_cst';
}

/** Whether the pointer is plainly the same in every iteration of any loop. */
function isFixed(pointer: Value): boolean {
  const isFixedBase = (value: Value): boolean =>
    value.kind !== 'instruction' || is(value, 'alloca');
  const plain = stripPointerCasts(pointer);
  if (isFixedBase(plain) || (plain.kind === 'instruction' && plain.block.isEntry)) return true;
  const address = asAddress(plain);
  return !!address?.indices.every(isConstant) && isFixedBase(stripPointerCasts(address.pointer));
}

/** Above a phi may lie an earlier iteration, in which the same name meant another address. */
function onEdge(location: TracedLocation, from: BasicBlock, to: BasicBlock): TracedLocation {
  const translated = location.isUntranslated
    ? undefined
    : translateAddress(location.pointer, { from, to });
  const pointer = translated ?? location.pointer;
  if (isFixed(pointer)) return { ...location, pointer };
  const isOfAnyIteration = location.isOfAnyIteration || mayBeInCycle(to);
  return { ...location, pointer, size: 'anywhere', isOfAnyIteration, isUntranslated: !translated };
}

/** Whether it is a load of something that never changes. */
export function readsConstantMemory(inst: Instruction): boolean {
  if (!is(inst, 'load')) return false;
  return (
    !!inst.metadata('invariant.load') || new AliasAnalysis(inst.fn).isConstant(locationOf(inst))
  );
}

export interface Clobber {
  readonly version: MemoryVersion;
  /** A def that may write there: the version itself, or one above a phi. None if the walk gave up. */
  readonly writer?: Instruction;
}

function findClobber(inst: Instruction, settings: WalkSettings): Clobber {
  const memory = memorySSA(inst.fn);
  if (readsConstantMemory(inst)) return { version: LIVE_ON_ENTRY };
  const usesGroup = !settings.ignoresGroups && !inst.has(Flag.volatile);
  const [first] = usesGroup && is(inst, 'load') ? earlierInGroup(inst) : [];
  if (first) {
    return { version: memory.kindOf(first) === 'def' ? first : memory.definingAccess(first) };
  }
  const walk = new Walk(new AliasAnalysis(inst.fn), inst, settings);
  const version = walk.from(memory.definingAccess(inst), onlyLocationOf(inst));
  return { version, writer: walk.culprit };
}

const knownClobbers = cachedAnalysis('function', () => new Map<Instruction, Clobber>());

/** For a def or a use. Without settings, the answer is kept until the next edit. */
export function clobberOf(inst: Instruction, settings?: WalkSettings): Clobber {
  if (settings) return findClobber(inst, settings);
  const known = knownClobbers(inst.fn);
  const clobber = known.get(inst) ?? findClobber(inst, {});
  known.set(inst, clobber);
  return clobber;
}

/** The nearest version, from `start` itself upward, in which the location may have been written. */
export function clobberOfLocation(
  start: MemoryVersion,
  location: MemoryLocation,
  aliases: AliasAnalysis,
): Clobber {
  const walk = new Walk(aliases, undefined, {});
  return { version: walk.from(start, location), writer: walk.culprit };
}
