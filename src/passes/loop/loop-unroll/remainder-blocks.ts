/** The control flow around a remainder loop. Each function gives the blocks that it has added. */
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, nullValue, poison } from '../../../core/ir/constants';
import { createBranch } from '../../../core/ir/create';
import {
  addIncoming,
  renamePredecessor,
  setDebugLocation,
  setOperand,
} from '../../../core/ir/edit';
import type { Instruction, Phi } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { setWeights, weightsOf } from '../../../core/transform/branch-weights';
import { assume } from '../../../core/transform/calls';
import { cloneBlock, Copies, remapBlocks } from '../../../core/transform/clone-blocks';
import { replaceTerminator } from '../../../core/transform/edges';
import { setIncomingValue } from '../../../core/transform/phis';
import { splitPredecessors } from '../../../core/transform/split-blocks';
import { setSuccessor } from '../../../core/transform/terminators';
import { appendPhi, joinExits, splitEnd, type Body } from './iteration';
import {
  remainderBackEdge,
  repeated,
  setProbability,
  withinRemainder,
  type Probability,
} from './profile';

export interface Counts {
  /** How many iterations the unrolled loop does in each round. */
  readonly factor: number;
  readonly trips: Value;
  /** One less than `trips`. Unlike that, it never wraps. */
  readonly backEdges: Value;
  /** How many iterations are left over. */
  readonly extra: Value;
}

/** The weights of a branch that skips a loop which the profile shows to be hot. */
const RARELY = [1n, 127n];

/**
 *   preheader:  too few for one round? ──────────────┐
 *   loop:       factor iterations at a time          │
 *   after:      any left over? ──► epilogue ◄────────┘
 *   exit:       ◄──────────────────────┘
 */
export function addEpilogue(
  body: Body,
  counts: Counts,
  probability: Probability | undefined,
): BasicBlock[] {
  const { header, latch, preheader, phis } = body;
  const { factor } = counts;
  const exit = latchExit(body);
  const entrance = splitEnd(preheader, `${preheader.name}.new`);
  const after = splitPredecessors(exit, [latch], '.unr-lcssa', true);
  setDebugLocation(after.terminator, header.terminator.debugLocation);
  const top = splitEnd(after, `${header.name}.epil.preheader`);
  const guard = branch(preheader, hasNoFullRound(preheader, counts), top, entrance);

  const copies = addCountedCopy(body, 'epil', { entrance, top, bottom: exit }, counts.extra);
  const copyLatch = copies.of(latch);
  for (const phi of exit.phis) {
    addIncoming(phi, copies.of((phi.valueFrom(top) as Phi).valueFrom(latch)), copyLatch);
  }
  renamePredecessor(exit, top, after);
  for (const phi of phis) {
    const reached = appendPhi(after, `${phi.name}.unr`, [
      { value: phi.valueFrom(latch), block: latch },
    ]);
    const start = appendPhi(top, `${phi.name}.epil.init`, [
      { value: phi.valueFrom(entrance), block: preheader },
      { value: reached, block: after },
    ]);
    setIncomingValue(copies.of(phi) as Phi, top, start);
  }
  const isAnyLeft = hasExtra(new Builder(after.terminator), counts);
  const copyExit = splitPredecessors(exit, exit.predecessors, '.epilog-lcssa', true);
  const lateGuard = branch(after, isAnyLeft, top, exit);
  const builder = new Builder(top.terminator);
  assume(builder, hasExtra(builder, counts));
  countRounds(body, entrance, counts);

  if (probability !== undefined) {
    setProbability(guard, 1, repeated(probability, factor - 1));
    setProbability(lateGuard, 0, withinRemainder(probability, factor - 1));
    setProbability(copyLatch.terminator, 0, remainderBackEdge(probability, factor));
  }
  return [entrance, after, top, ...body.blocks.map((block) => copies.of(block)), copyExit];
}

/** The unrolled loop cannot keep its own test, which would run on into the leftover iterations. */
function countRounds(
  { header, latch }: Body,
  entrance: BasicBlock,
  { trips, extra }: Counts,
): void {
  const goal = new Builder(entrance.terminator).binary('sub', trips, extra, 'unroll_iter');
  const [next, name] = addCounter('niter', header, entrance, latch, goal);
  const predicate = latch.successors[0] === header ? 'ne' : 'eq';
  setOperand(
    latch.terminator,
    0,
    new Builder(latch.terminator).compare(predicate, next, goal, `${name}.ncmp`),
  );
}

/**
 *   preheader:  any left over? ──► prologue
 *   middle:     ◄──────────────────────┘   too few for one round? ──► exit
 *   loop:       factor iterations at a time
 */
export function addPrologue(body: Body, counts: Counts): BasicBlock[] {
  const { header, latch, preheader } = body;
  const exit = latchExit(body);
  const top = splitEnd(preheader, `${header.name}.prol.preheader`);
  const middle = splitEnd(top, `${header.name}.prol.loopexit`);
  const entrance = splitEnd(middle, `${preheader.name}.new`);
  const guard = branch(preheader, hasExtra(new Builder(preheader.terminator), counts), top, middle);

  const copies = addCountedCopy(body, 'prol', { entrance, top, bottom: middle }, counts.extra);
  const copyLatch = copies.of(latch);
  for (const phi of latch.successors.flatMap((next) => next.phis)) {
    const isOfHeader = phi.block === header;
    const reached = appendPhi(middle, `${phi.name}.unr`, [
      { value: isOfHeader ? phi.valueFrom(entrance) : poison(phi.type), block: preheader },
      { value: copies.of(phi.valueFrom(latch)), block: copyLatch },
    ]);
    if (isOfHeader) setIncomingValue(phi, entrance, reached);
    else addIncoming(phi, reached, middle);
  }
  const copyExit = splitPredecessors(middle, [copyLatch], '.unr-lcssa', true);
  const isDone = hasNoFullRound(middle, counts);
  const ownExit = splitPredecessors(exit, exit.predecessors, '.unr-lcssa', true);
  const lateGuard = branch(middle, isDone, exit, entrance);

  if (weightsOf(latch.terminator)) {
    for (const test of [guard, lateGuard]) setWeights(test, RARELY);
    setWeights(copyLatch.terminator, [BigInt((counts.factor - 2) >> 1), 1n]);
  }
  return [
    top,
    middle,
    entrance,
    ...body.blocks.map((block) => copies.of(block)),
    copyExit,
    ownExit,
  ];
}

interface Surroundings {
  /** The new preheader of the original. */
  readonly entrance: BasicBlock;
  /** The blocks just before and just after the copy. */
  readonly top: BasicBlock;
  readonly bottom: BasicBlock;
}

/** A copy of the loop that runs `times` times. The phis of `bottom` are the caller's to mend. */
function addCountedCopy(
  body: Body,
  name: string,
  { entrance, top, bottom }: Surroundings,
  times: Value,
): Copies {
  const copies = new Copies();
  const clones = body.blocks.map((block) => cloneBlock(block, `.${name}`, bottom, copies));
  const [header, latch] = [copies.of(body.header), copies.of(body.latch)];
  setSuccessor(top.terminator, 0, header);
  const [next, counterName] = addCounter(`${name}.iter`, header, top, latch, times);
  branch(
    latch,
    new Builder(latch.terminator).compare('ne', next, times, `${counterName}.cmp`),
    header,
    bottom,
  );
  renamePredecessor(header, entrance, top);
  remapBlocks(clones, copies);
  joinExits(
    body.exitEdges.filter(([from]) => from !== body.latch),
    copies,
  );
  return copies;
}

/** Counts iterations in the type of `goal`. Gives how many are done by the end of the latch, and the counter's name. */
function addCounter(
  name: string,
  header: BasicBlock,
  entrance: BasicBlock,
  latch: BasicBlock,
  goal: Value,
): [next: Value, name: string] {
  const counter = appendPhi(header, name, [{ value: nullValue(goal.type), block: entrance }]);
  const next = new Builder(latch.terminator).binary(
    'add',
    counter,
    integerOfType(goal.type, 1),
    `${counter.name}.next`,
  );
  addIncoming(counter, next, latch);
  return [next, counter.name];
}

function latchExit({ header, latch }: Body): BasicBlock {
  return latch.successors[Number(latch.successors[0] === header)];
}

function hasExtra(builder: Builder, { extra }: Counts): Value {
  return builder.compare('ne', extra, nullValue(extra.type), 'lcmp.mod');
}

function hasNoFullRound(block: BasicBlock, { backEdges, factor }: Counts): Value {
  return new Builder(block.terminator).compare(
    'ult',
    backEdges,
    integerOfType(backEdges.type, factor - 1),
  );
}

function branch(
  block: BasicBlock,
  condition: Value,
  ifTrue: BasicBlock,
  ifFalse: BasicBlock,
): Instruction {
  return replaceTerminator(block, createBranch(condition, ifTrue, ifFalse));
}
