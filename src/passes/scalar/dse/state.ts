/** What the parts of the pass share. */
import { AliasAnalysis } from '../../../core/analysis/alias';
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import { dominatorTree } from '../../../core/analysis/dominators';
import { reversePostorder } from '../../../core/analysis/graph-order';
import { loopsOf } from '../../../core/analysis/loops';
import { memorySSA, type MemorySSA, type MemoryVersion } from '../../../core/analysis/memory-ssa';
import { asAddress } from '../../../core/analysis/pointers';
import type { BasicBlock } from '../../../core/ir/block';
import { mayThrow } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { eraseKeepingDebugInfo } from '../../../core/transform/dead-code';
import { AssignmentIndex } from '../../../core/transform/debug-info/assignments';
import type { PassContext } from '../../pass';
import type { Reason } from '../../reason';
import { eraseUnused } from '../../shared/erase-unused';
import type { Span } from './coverage';
import { killersIn, type Write } from './writes';

/** Only so many writes are taken as killers. It is LLVM's limit. */
const MAX_WRITES = 5000;

export class State {
  readonly aliases: AliasAnalysis;
  readonly memory: MemorySSA;
  readonly assignments: AssignmentIndex;
  /** The last block's first, and within a block from the top down. */
  readonly writes: readonly Instruction[];
  /** The bytes of each write that later ones cover, where that is not all of them. */
  readonly covered = new Map<Instruction, readonly Span[]>();
  /**
   * For a write, the one before it that touches the same bytes, where the search has come by it. As
   * in LLVM, that is forgotten once the def just above the write is gone.
   */
  readonly previousWrite = new Map<
    Instruction,
    { readonly write: Instruction; readonly above: MemoryVersion }
  >();
  /** The blocks that may throw from an instruction which MemorySSA does not know. */
  readonly throwingBlocks = new Set<BasicBlock>();
  private readonly ranks: ReadonlyMap<BasicBlock, number>;
  private readonly isReducible: boolean;

  constructor(
    readonly fn: IRFunction,
    readonly cx: PassContext<unknown>,
  ) {
    this.aliases = new AliasAnalysis(fn, true);
    this.memory = memorySSA(fn);
    this.assignments = new AssignmentIndex(fn);
    const blocks = reversePostorder(fn);
    this.ranks = new Map(blocks.map((block, rank) => [block, rank]));
    this.isReducible = blocks.every((block) =>
      block.successors.every(
        (next) => this.isEarlier(block, next) || dominatorTree(fn).dominates(next, block),
      ),
    );
    const writes: Instruction[] = [];
    for (const inst of blocks.toReversed().flatMap((block) => block.instructions)) {
      const kind = this.memory.kindOf(inst);
      if (!kind && mayThrow(inst)) this.throwingBlocks.add(inst.block);
      if (kind === 'def' && writes.length < MAX_WRITES && killersIn(inst, this.aliases).length > 0)
        writes.push(inst);
    }
    this.writes = writes;
  }

  /** In reverse postorder, so that only a back edge leads to an earlier block. */
  isEarlier(a: BasicBlock, b: BasicBlock): boolean {
    return (this.ranks.get(a) ?? Infinity) < (this.ranks.get(b) ?? Infinity);
  }

  /** Whether the pointer is the same address whenever it is used. */
  isInvariant(pointer: Value): boolean {
    const plain = stripPointerCasts(pointer);
    const address = asAddress(plain);
    const base = address?.indices.every((index) => index.kind === 'int')
      ? stripPointerCasts(address.pointer)
      : plain;
    if (base.kind !== 'instruction' || base.block.isEntry) return true;
    return this.isReducible && !loopsOf(this.fn).loopOf(base.block);
  }

  /**
   * Alias analysis speaks of one iteration. A store to `a[i]` after the loop does not overwrite
   * every store to `a[i]` inside it.
   */
  isComparable(earlier: Write, later: Instruction): boolean {
    const { block } = earlier.inst;
    if (block === later.block) return true;
    const loop = this.isReducible ? loopsOf(this.fn).loopOf(block) : undefined;
    return (
      (loop && loop === loopsOf(this.fn).loopOf(later.block)) ||
      this.isInvariant(earlier.location.pointer)
    );
  }

  /** Deletes a write, and then what only it needed. */
  remove(inst: Instruction, reason: Reason, alsoDo?: () => void): void {
    const operands = inst.operands.filter(isInstruction);
    this.cx.rewrite(reason, () => {
      alsoDo?.();
      eraseKeepingDebugInfo(inst);
    });
    eraseUnused(operands, this.cx);
  }
}
