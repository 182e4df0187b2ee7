/**
 * Which instructions are sure to run once the loop is entered. One that could trap may be hoisted
 * only then: the trap comes sooner, but it would have come anyway.
 */
import { isConditional } from '../../../core/analysis/block-shape';
import { dominatorTree } from '../../../core/analysis/dominators';
import { simplifyInstruction } from '../../../core/analysis/simplify';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { comesBefore, type BasicBlock } from '../../../core/ir/block';
import { integerValue } from '../../../core/ir/constants';
import { alwaysContinues } from '../../../core/ir/effects';
import { is, isCompare, type Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { isLoadFromChecked } from './checked-loads';
import type { Site } from './site';

export class Certainty {
  /** For each block, the instructions that may throw or never return. */
  private readonly stops = new Map<BasicBlock, Instruction[]>();
  private readonly reached = new Map<BasicBlock, boolean>();
  /** The last block asked about that each iteration passes once. Later answers build on its own. */
  private milestone: BasicBlock | undefined;

  constructor(private readonly site: Site) {
    for (const block of site.loop.blocks) {
      this.stops.set(
        block,
        block.instructions.filter((inst) => !alwaysContinues(inst)),
      );
    }
  }

  get mayStopAnywhere(): boolean {
    return [...this.site.loop.blocks].some((block) => this.firstStop(block));
  }

  isSureToRun(inst: Instruction): boolean {
    const { block } = inst;
    const stop = this.firstStop(block);
    if (stop && comesBefore(stop, inst)) return false;
    if (!this.reached.has(block)) this.reached.set(block, this.isAlwaysReached(block));
    return this.reached.get(block) === true;
  }

  /** Whether running it in the preheader does no harm that the loop would not have done. */
  mayRunEarly(inst: Instruction): boolean {
    const { cx, preheader } = this.site;
    const isHarmless = isSafeToSpeculate(inst) || isLoadFromChecked(inst, preheader.terminator);
    return (cx.options.speculate && isHarmless) || this.isSureToRun(inst);
  }

  /** The blocks that can run before this one in an iteration, from `start` on. */
  blocksBefore(block: BasicBlock, start = this.site.loop.header): Set<BasicBlock> {
    const { loop } = this.site;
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
    const { loop, forest } = this.site;
    const tree = dominatorTree(block.fn);
    if (!loop.latches.every((latch) => tree.dominates(block, latch))) return false;
    const { milestone } = this;
    if (forest.loopOf(block) === loop) this.milestone = block;
    if (!milestone || !tree.dominates(milestone, block)) return this.leadsTo(loop.header, block);
    return this.reached.get(milestone) === true && this.leadsTo(milestone, block);
  }

  /** Whether the first iteration, once at `start`, is sure to get to `block`. */
  private leadsTo(start: BasicBlock, block: BasicBlock): boolean {
    const { loop, cx } = this.site;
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
    if (endless) {
      cx.note(
        why`opt takes ${block} to be sure to run, and may move more out of its loop. irlab does not,
          because the loop at ${endless} is allowed never to end`,
      );
    }
    return !endless;
  }

  /** Whether the block heads an inner loop that makes no promise to finish. */
  private mayNeverEnd(block: BasicBlock): boolean {
    const inner = this.site.forest.loopOf(block);
    if (inner === this.site.loop || inner?.header !== block) return false;
    const promises = ['mustprogress', 'willreturn'].some((name) =>
      block.fn.attributes.fn.has(name),
    );
    return !promises && !inner.property('llvm.loop.mustprogress');
  }

  /** Whether the first iteration is known not to leave by this edge. */
  private isNotTakenAtFirst({ terminator: branch }: BasicBlock, exit: BasicBlock): boolean {
    if (!isConditional(branch) || !exit.singlePredecessor) return false;
    const { loop, preheader } = this.site;
    const atFirst = (value: Value): Value =>
      is(value, 'phi') && value.block === loop.header ? value.valueFrom(preheader) : value;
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
