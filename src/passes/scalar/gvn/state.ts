/** What the parts of `gvn` share while they work on one function. */
import { everyPredecessor } from '../../../core/analysis/block-shape';
import { LoopForest } from '../../../core/analysis/loops';
import { AddressTags } from '../../../core/analysis/memory-dependence';
import type { BasicBlock } from '../../../core/ir/block';
import { alwaysContinues } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import { splitEdge } from '../../../core/transform/critical-edges';
import { canGatherEdges, gatherEdges } from '../../../core/transform/loop-edges';
import type { PassContext } from '../../pass';
import type { Reason } from '../../reason';
import { ValueTable } from './value-table';

export interface Options {
  pre: boolean;
  loadPre: boolean;
  splitBackedges: boolean;
  followsMemory: boolean;
  usesMemorySsa: boolean;
}

export class State {
  table = new ValueTable();
  /** Blocks behind a branch that is never taken. They stay, for `simplifycfg` to delete. */
  readonly deadBlocks = new Set<BasicBlock>();
  /** Each block's place in reverse postorder, as of the latest round. */
  order: ReadonlyMap<BasicBlock, number> = new Map();
  /** Why instructions stayed. A later round may yet remove them, so these are told at the end. */
  readonly nearMisses = new Map<Instruction, Reason>();

  readonly addressTags = new AddressTags();
  private forest: LoopForest | undefined;

  constructor(readonly cx: PassContext<Options>) {}

  get followsMemory(): boolean {
    const { options, given } = this.cx;
    return given?.has('followsMemory') ? options.followsMemory : !options.usesMemorySsa;
  }

  loopsOf(fn: IRFunction): LoopForest {
    return (this.forest ??= new LoopForest(fn));
  }

  /** Once its rounds have begun, this is the only way in which `gvn` changes the control flow. */
  splitEdge(from: BasicBlock, to: BasicBlock): BasicBlock {
    const forest = this.loopsOf(from.fn);
    const loop = forest.loopOf(from);
    const isDedicatedExit =
      loop?.has(to) === false && everyPredecessor(to, (source) => forest.loopOf(source) === loop);
    const middle = splitEdge(from, to);
    forest.add(middle, forest.commonLoop(from, to));
    // The new block is outside the loop, so the loop's other edges to its exit need one of their own.
    const others = isDedicatedExit
      ? to.predecessors.filter((source) => source !== middle && source !== from)
      : [];
    if (others.length > 0 && canGatherEdges(to, others)) gatherEdges(forest, to, others, 'split');
    return middle;
  }
}

/** The nearest instruction, from this one up in its block, that may throw or never return. */
export function exitAtOrAbove(last: Instruction | undefined): Instruction | undefined {
  let inst = last;
  while (inst && alwaysContinues(inst)) inst = inst.previous;
  return inst;
}
