/**
 * Must-execute analysis: which instructions are sure to run once a loop is entered. One that could
 * trap may be hoisted only then: the trap comes sooner, but it would have come anyway.
 */
import { comesBefore, type BasicBlock } from '../ir/block';
import { integerValue } from '../ir/constants';
import { alwaysContinues } from '../ir/effects';
import { is, isCompare, type Instruction } from '../ir/instruction';
import type { Value } from '../ir/values';
import { isConditional } from './block-shape';
import { dominatorTree } from './dominators';
import type { Loop, LoopForest } from './loops';
import { simplifyInstruction } from './simplify';

export class MustExecute {
  /** For each block, the instructions that may throw or never return. */
  private readonly stops = new Map<BasicBlock, Instruction[]>();
  private readonly reached = new Map<BasicBlock, boolean>();
  /** The last block asked about that each iteration passes once. Later answers build on its own. */
  private milestone: BasicBlock | undefined;

  /** `onEndlessLoop` hears of a block that would be sure to run, if an inner loop had to end. */
  constructor(
    private readonly loop: Loop,
    private readonly forest: LoopForest,
    private readonly onEndlessLoop?: (block: BasicBlock, innerHeader: BasicBlock) => void,
  ) {
    for (const block of loop.blocks) {
      this.stops.set(
        block,
        block.instructions.filter((inst) => !alwaysContinues(inst)),
      );
    }
  }

  get mayStopAnywhere(): boolean {
    return [...this.loop.blocks].some((block) => this.firstStop(block));
  }

  isSureToRun(inst: Instruction): boolean {
    const { block } = inst;
    const stop = this.firstStop(block);
    if (stop && comesBefore(stop, inst)) return false;
    if (!this.reached.has(block)) this.reached.set(block, this.isAlwaysReached(block));
    return this.reached.get(block) === true;
  }

  /** The blocks that can run before this one in an iteration, from `start` on. */
  blocksBefore(block: BasicBlock, start = this.loop.header): Set<BasicBlock> {
    const { loop } = this;
    const before = new Set(block === start ? [] : block.predecessors);
    for (const earlier of before) {
      if (earlier === start) continue;
      for (const source of earlier.predecessors) if (loop.has(source)) before.add(source);
    }
    return before;
  }

  private firstStop(block: BasicBlock): Instruction | undefined {
    return this.stops.get(block)?.find(({ parent }) => parent === block);
  }

  private isAlwaysReached(block: BasicBlock): boolean {
    const { loop, forest } = this;
    const tree = dominatorTree(block.fn);
    if (!loop.latches.every((latch) => tree.dominates(block, latch))) return false;
    const { milestone } = this;
    if (forest.loopOf(block) === loop) this.milestone = block;
    if (!milestone || !tree.dominates(milestone, block)) return this.leadsTo(loop.header, block);
    return this.reached.get(milestone) === true && this.leadsTo(milestone, block);
  }

  /** Whether the first iteration, once at `start`, is sure to get to `block`. */
  private leadsTo(start: BasicBlock, block: BasicBlock): boolean {
    const { loop } = this;
    const tree = dominatorTree(block.fn);
    const before = this.blocksBefore(block, start);
    const staysOnCourse = (from: BasicBlock, to: BasicBlock): boolean =>
      to === block || before.has(to) || (!loop.has(to) && this.isNotTakenAtFirst(from, to));
    for (const earlier of before) {
      if (this.firstStop(earlier)) return false;
      if (tree.dominates(block, earlier)) continue;
      if (!earlier.successors.every((to) => staysOnCourse(earlier, to))) return false;
    }
    const endless = [...before].find((b) => !tree.dominates(block, b) && this.mayNeverEnd(b));
    if (endless) this.onEndlessLoop?.(block, endless);
    return !endless;
  }

  /** Whether the block heads an inner loop that is allowed never to finish. */
  private mayNeverEnd(block: BasicBlock): boolean {
    const inner = this.forest.loopOf(block);
    if (inner === this.loop || inner?.header !== block) return false;
    return !inner.mustProgress;
  }

  /** Whether the first iteration is known not to leave by this edge. */
  private isNotTakenAtFirst({ terminator: branch }: BasicBlock, exit: BasicBlock): boolean {
    if (!isConditional(branch) || !exit.singlePredecessor) return false;
    const { loop } = this;
    const { preheader } = loop;
    const atFirst = (value: Value): Value =>
      preheader && is(value, 'phi') && value.block === loop.header
        ? value.valueFrom(preheader)
        : value;
    let answer: Value | undefined = branch.condition;
    if (
      answer &&
      isCompare(answer) &&
      answer.operands.some((operand) => atFirst(operand) !== operand)
    ) {
      answer = simplifyInstruction(answer, answer.operands.map(atFirst));
    }
    const bit = answer && integerValue(answer);
    return bit !== undefined && branch.successors[Number(bit)] === exit;
  }
}
