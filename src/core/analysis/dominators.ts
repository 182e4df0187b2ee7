/** Dominance among the blocks, edges and values of a function. */
import { comesBefore, type BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Use } from '../ir/use';
import type { Value } from '../ir/values';
import { cachedAnalysis } from './cached';
import { DominanceTree } from './dominance';

export class DominatorTree extends DominanceTree<BasicBlock> {
  constructor(fn: IRFunction) {
    super({
      root: fn.entry,
      successors: (block) => block.successors,
      predecessors: (block) => block.predecessors,
    });
  }

  /** Whether every path to `block` takes the one edge from `from` to `to`. */
  edgeDominates(from: BasicBlock, to: BasicBlock, block: BasicBlock): boolean {
    if (!this.dominates(to, block)) return false;
    const entries = to.predecessors.filter((other) => other === from || !this.dominates(to, other));
    return entries.length === 1;
  }

  /** Whether `value` is always computed before `inst` runs. */
  isAvailableAt(value: Value, inst: Instruction): boolean {
    if (value.kind !== 'instruction' || !this.isReachable(inst.block)) return true;
    if (value.block === inst.block) return comesBefore(value, inst);
    return this.isAvailableAtEnd(value, inst.block);
  }

  /** Whether `value` may stand in this use. A phi uses it at the end of the incoming block. */
  dominatesUse(value: Value, { user, index }: Use): boolean {
    if (value.kind !== 'instruction' || user.kind !== 'instruction') return true;
    if (user.opcode !== 'phi') return this.isAvailableAt(value, user);
    const from = user.incomingBlocks[index];
    if (value.opcode === 'invoke' && from === value.block) {
      if (user.block === value.successors[0]) return true;
    }
    return !this.isReachable(from) || this.isAvailableAtEnd(value, from);
  }

  private isAvailableAtEnd(inst: Instruction, block: BasicBlock): boolean {
    // An invoke has a result only when it returns normally.
    if (inst.opcode === 'invoke') return this.edgeDominates(inst.block, inst.successors[0], block);
    return this.dominates(inst.block, block);
  }
}

export const dominatorTree = cachedAnalysis('cfgVersion', (fn) => new DominatorTree(fn));
