/**
 * A value's rank says how late it becomes available: constants first, then arguments, then each
 * block in turn. Combining the lowest ranks first lets constants fold and invariants leave loops.
 */
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import type { BasicBlock } from '../../../core/ir/block';
import { alwaysContinues, mayTouchMemory } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import { complementedValue } from '../../../core/pattern/match';
import type { Value } from '../../../core/ir/values';
import { negatedValue } from './forms';

const RANKS_PER_BLOCK = 2 ** 16;

export class Ranks {
  private readonly ranks = new Map<Value, number>();

  /** `blocks` are the reachable ones, in reverse postorder. */
  constructor(fn: IRFunction, blocks: readonly BasicBlock[]) {
    let count = 2;
    for (const argument of fn.args) this.ranks.set(argument, ++count);
    for (const block of blocks) {
      let rank = ++count * RANKS_PER_BLOCK;
      this.ranks.set(block, rank);
      // What cannot move is ranked by where it stands; the rest by its operands, when asked.
      for (const inst of block.instructions) {
        const canMove = !mayTouchMemory(inst) && isSafeToSpeculate(inst) && alwaysContinues(inst);
        if (!canMove) this.ranks.set(inst, ++rank);
      }
    }
  }

  has(inst: Instruction): boolean {
    return this.ranks.has(inst);
  }

  of(value: Value): number {
    const waiting = [value];
    for (let top = waiting.at(-1); top?.kind === 'instruction'; top = waiting.at(-1)) {
      const needed = this.ranks.has(top) ? undefined : this.tryToRank(top);
      if (needed) waiting.push(needed);
      else waiting.pop();
    }
    return this.ranks.get(value) ?? 0;
  }

  /** Gives the operand that must be ranked first, if there is one. */
  private tryToRank(inst: Instruction): Instruction | undefined {
    const ceiling = this.ranks.get(inst.block) ?? 0;
    let rank = 0;
    for (const operand of inst.operands) {
      if (rank === ceiling) break;
      if (operand.kind === 'instruction' && !this.ranks.has(operand)) return operand;
      rank = Math.max(rank, this.ranks.get(operand) ?? 0);
    }
    // `-x` and `~x` rank with `x`, so that sorting puts them where they can cancel.
    this.ranks.set(inst, (negatedValue(inst) ?? complementedValue(inst)) ? rank : rank + 1);
    return undefined;
  }
}
