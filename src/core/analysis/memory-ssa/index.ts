/**
 * MemorySSA puts memory into SSA form, as if all of it were one variable (Novillo, 2007). Whatever
 * may write is a MemoryDef, and makes a new version of memory. Whatever only reads is a MemoryUse
 * of some version. Where different versions meet, a block has a MemoryPhi.
 *
 *   entry:  store i32 0, ptr %p      ; 1 = MemoryDef(liveOnEntry)
 *   then:   store i32 1, ptr %q      ; 2 = MemoryDef(1)
 *   join:                            ; 3 = MemoryPhi({entry,1},{then,2})
 *           %v = load i32, ptr %p    ; MemoryUse(3)
 *
 * The links are worked out when they are asked for, from the defs of each block and the dominator
 * tree. So a pass edits the IR as it likes, and the answers are always those of a fresh build.
 * `clobberOf`, in `walker.ts`, looks past the defs that cannot touch what an instruction reads.
 */
import { comesBefore, type BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { present } from '../../support/invariant';
import { eachPredecessor } from '../block-shape';
import { dominatorTree, type DominatorTree } from '../dominators';
import { cachedAnalysis } from '../manager';
import { BlockDefs } from './defs';

/** Memory as it is when the function starts. */
export const LIVE_ON_ENTRY = { kind: 'liveOnEntry' } as const;

/** A MemoryDef or MemoryUse is known by its instruction, and a MemoryPhi by its block. */
export type MemoryAccess = Instruction | BasicBlock;

/** A MemoryDef, a MemoryPhi, or what the function starts with. */
export type MemoryVersion = MemoryAccess | typeof LIVE_ON_ENTRY;

export class MemorySSA {
  private readonly defs: BlockDefs;
  private readonly tree: DominatorTree;
  private readonly withPhi = new Set<BasicBlock>();
  private readonly withoutPhi = new Set<BasicBlock>();
  /** For a block, a dominator such that none in between has a def or a phi. */
  private readonly shortcuts = new Map<BasicBlock, BasicBlock>();
  private seen = { cfgVersion: -1, gains: -1, losses: -1 };
  /** Known until the function's next edit. Each case of a switch may ask about the same def. */
  private users: { version: number; lists: Map<MemoryVersion, MemoryAccess[]> } | undefined;

  constructor(readonly fn: IRFunction) {
    this.defs = new BlockDefs(fn);
    this.tree = dominatorTree(fn);
  }

  kindOf(inst: Instruction): 'def' | 'use' | undefined {
    return this.defs.kindOf(inst);
  }

  /** From the top down. The list changes with later edits: copy it to edit while walking it. */
  defsIn(block: BasicBlock): readonly Instruction[] {
    this.catchUp();
    return this.defs.in(block);
  }

  /** The defs and uses, from the top down. */
  accessesIn(block: BasicBlock): Instruction[] {
    return block.instructions.filter((inst) => this.kindOf(inst));
  }

  hasPhi(block: BasicBlock): boolean {
    this.catchUp();
    return this.needsPhi(block);
  }

  /** The version just above any instruction. In unreachable code it is `LIVE_ON_ENTRY`. */
  definingAccess(inst: Instruction): MemoryVersion {
    this.catchUp();
    if (!this.tree.isReachable(inst.block)) return LIVE_ON_ENTRY;
    return this.defs.above(inst) ?? this.versionAtStart(inst.block);
  }

  /** What a MemoryPhi in one of its successors takes from this block. */
  versionAtEnd(block: BasicBlock): MemoryVersion {
    this.catchUp();
    if (!this.tree.isReachable(block)) return LIVE_ON_ENTRY;
    return this.defs.in(block).at(-1) ?? this.versionAtStart(block);
  }

  /** The reachable defs and uses whose defining access this is, and the phis that take it. */
  usersOf(version: MemoryVersion): readonly MemoryAccess[] {
    if (this.users?.version !== this.fn.version)
      this.users = { version: this.fn.version, lists: new Map() };
    const list = this.users.lists.get(version) ?? this.findUsers(version);
    this.users.lists.set(version, list);
    return list;
  }

  private findUsers(version: MemoryVersion): MemoryAccess[] {
    this.catchUp();
    const users = new Set<MemoryAccess>();
    const entered = new Set<BasicBlock>();
    const scan = (block: BasicBlock, first: Instruction | undefined): void => {
      for (let inst = first; inst; inst = inst.next) {
        const kind = this.kindOf(inst);
        if (kind) users.add(inst);
        if (kind === 'def') return;
      }
      for (const next of block.successors) (this.needsPhi(next) ? users : entered).add(next);
    };
    const start = blockOf(version) ?? this.fn.entry;
    if (!this.tree.isReachable(start)) return [];
    scan(start, version.kind === 'instruction' ? version.next : start.first);
    for (const block of entered) scan(block, block.first);
    return [...users];
  }

  /** Whether every path to `b` passes `a`. An access dominates itself. */
  dominates(a: MemoryVersion, b: MemoryVersion): boolean {
    const [upper, lower] = [blockOf(a), blockOf(b)];
    if (!upper || !lower) return !upper;
    if (upper !== lower) return this.tree.dominates(upper, lower);
    return a === b || a.kind !== 'instruction' || (b.kind === 'instruction' && comesBefore(a, b));
  }

  /** A lost def can only take phis away, so it leaves most of what is known true. */
  private catchUp(): void {
    this.defs.catchUp();
    const { gains, losses } = this.defs;
    const { cfgVersion } = this.fn;
    if (gains !== this.seen.gains || cfgVersion !== this.seen.cfgVersion) {
      this.withoutPhi.clear();
      this.shortcuts.clear();
    } else if (losses === this.seen.losses) return;
    this.withPhi.clear();
    this.seen = { cfgVersion, gains, losses };
  }

  private versionAtStart(block: BasicBlock): MemoryVersion {
    const passed: BasicBlock[] = [];
    let version: MemoryVersion | undefined;
    let at = block;
    while (!version) {
      if (at.isEntry) version = LIVE_ON_ENTRY;
      else if (this.needsPhi(at)) version = at;
      else {
        passed.push(at);
        at = this.shortcuts.get(at) ?? this.dominatorOf(at);
        version = this.defs.in(at).at(-1);
      }
    }
    for (const each of passed) this.shortcuts.set(each, at);
    return version;
  }

  private dominatorOf(block: BasicBlock): BasicBlock {
    return present(this.tree.parent(block), 'the dominator of a reachable block');
  }

  /**
   * A block is in the iterated dominance frontier of the defs just when there is one on some path to
   * it from its immediate dominator. That takes only a search of the blocks between the two.
   */
  private needsPhi(block: BasicBlock): boolean {
    if (this.withPhi.has(block)) return true;
    if (this.withoutPhi.has(block) || block.singlePredecessor) return false;
    const top = this.tree.parent(block);
    if (!top) return false;
    // Each block that was met, and the later one from which the search came to it.
    const cameFrom = new Map<BasicBlock, BasicBlock | undefined>([[block, undefined]]);
    for (const later of cameFrom.keys()) {
      const isClear = this.withoutPhi.has(later);
      for (const earlier of isClear ? [this.dominatorOf(later)] : eachPredecessor(later)) {
        if (earlier === top || !this.tree.isReachable(earlier)) continue;
        if (this.defs.in(earlier).length > 0 || this.withPhi.has(earlier)) {
          for (let at: BasicBlock | undefined = later; at; at = cameFrom.get(at)) {
            if (this.tree.parent(at) === top) this.withPhi.add(at);
          }
          return true;
        }
        if (!cameFrom.has(earlier)) cameFrom.set(earlier, later);
      }
    }
    for (const met of cameFrom.keys()) this.withoutPhi.add(met);
    return false;
  }
}

/** `LIVE_ON_ENTRY` is in no block. */
export function blockOf(version: MemoryVersion): BasicBlock | undefined {
  if (version.kind === 'liveOnEntry') return undefined;
  return version.kind === 'block' ? version : version.block;
}

/** It may be held during edits. */
export const memorySSA = cachedAnalysis('listens', (fn) => new MemorySSA(fn));
