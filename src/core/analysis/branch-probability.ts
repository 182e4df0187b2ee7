/**
 * Static branch prediction (Ball and Larus, 1993). A branch's own weights come first. Without any,
 * rare blocks are avoided, loops go round again, and two things are seldom equal.
 */
import { calledLibraryFunction } from '../facts/library';
import type { BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';
import { is, isBinary, type Compare, type Instruction, type Phi } from '../ir/instruction';
import { applyTo } from '../ir/operation';
import { isConstant, type Value } from '../ir/values';
import { blockFrequencies } from './block-frequency';
import { isConditional } from './block-shape';
import { foldOperation } from './fold';
import { searchBlocks } from './graph-order';
import { LoopForest, type Loop } from './loops';
import { cachedAnalysis } from './manager';
import { BlockWeight, RareBlocks } from './rare-blocks';

type Odds = readonly number[];

const LIKELY: Odds = [20, 12];
const UNLIKELY: Odds = [12, 20];
const NUMBERS_PER_NAN = 2 ** 20 - 1;
const ROUNDS_PER_EXIT = 31;
/** Probabilities are multiples of one in this many. */
const RESOLUTION = 2 ** 31;

/** The odds of each terminator's edges. One that is left out has even odds. */
export const estimatedOdds = cachedAnalysis('function', (fn: IRFunction) => {
  const forest = new LoopForest(fn);
  const rare = new RareBlocks(fn, forest);
  const known = new Map<Instruction, Odds>();
  for (const { terminator: exit, successors } of searchBlocks(fn).preorder) {
    if (successors.length < 2) continue;
    const odds = byMetadata(exit, rare) ?? byTargets(exit, rare, forest) ?? byCondition(exit);
    if (odds) known.set(exit, odds);
  }
  return known;
});

/** How often each block is expected to run for one call of its function. */
export const estimatedFrequencies = cachedAnalysis('function', (fn: IRFunction) => {
  const odds = estimatedOdds(fn);
  return blockFrequencies(fn, (exit) => odds.get(exit));
});

function byMetadata(exit: Instruction, rare: RareBlocks): Odds | undefined {
  const node = exit.metadata('prof');
  if (node?.stringAt(0) !== 'branch_weights') return undefined;
  const given = node.operands.flatMap((_, at) => node.integerAt(at) ?? []).map(Number);
  const { successors, block } = exit;
  if (given.length !== successors.length) return undefined;
  const isDead = successors.map((to) => rare.weightOfEdge(block, to) === BlockWeight.never);
  const total = given.reduce((sum, weight) => sum + weight);
  if (isDead.every(Boolean)) return given.map(() => 1);
  return given.map((weight, edge) => {
    const share = total === 0 ? 1 / given.length : weight / total;
    return isDead[edge] ? Math.min(share, 1 / RESOLUTION) : share;
  });
}

function byTargets(exit: Instruction, rare: RareBlocks, forest: LoopForest): Odds | undefined {
  const { block, successors } = exit;
  const loop = forest.loopOf(block);
  const selfDefeating = loop ? selfDefeatingTargets(exit, loop) : [];
  const weights = successors.map((to) => {
    const weight = rare.weightOfEdge(block, to);
    const divisor =
      (rare.isExit(block, to) ? ROUNDS_PER_EXIT : 1) * (selfDefeating.includes(to) ? 2 : 1);
    if (divisor === 1 || weight === BlockWeight.never) return weight;
    return Math.max(Math.floor((weight ?? BlockWeight.ordinary) / divisor), 1);
  });
  if (weights.every((weight) => weight === undefined)) return undefined;
  const odds = weights.map((weight) => weight ?? BlockWeight.ordinary);
  return odds.some((weight) => weight > 0) ? odds : undefined;
}

/** In `if (++n >= MAX) n = 0`, to take the branch makes sure that the next round does not. */
function selfDefeatingTargets(exit: Instruction, loop: Loop): BasicBlock[] {
  if (!isConditional(exit)) return [];
  const test = exit.condition;
  if (!(is(test, 'icmp') || is(test, 'fcmp')) || !isConstant(test.right)) return [];
  const steps: Instruction[] = [test];
  let source = test.left;
  while (isBinary(source) && isConstant(source.right) && loop.has(source.block)) {
    steps.push(source);
    source = source.left;
  }
  if (!is(source, 'phi') || !loop.has(source.block)) return [];
  const { layout } = exit.fn.module;
  const outcomeFor = (start: Value): Value | undefined =>
    steps.reduceRight<Value | undefined>((value, step) => {
      return value && foldOperation(applyTo(step, [value, step.operand(1)]), layout);
    }, start);

  const phis = new Set<Phi>([source]);
  const targets: BasicBlock[] = [];
  for (const phi of phis) {
    for (const { value, block } of phi.incoming) {
      if (!loop.has(block)) continue;
      if (is(value, 'phi')) phis.add(value);
      const outcome = isConstant(value) ? outcomeFor(value) : undefined;
      if (outcome?.kind !== 'int') continue;
      if (exit.successors[Number(outcome.value)] === block) targets.push(block);
    }
  }
  return targets;
}

function byCondition(exit: Instruction): Odds | undefined {
  const test = isConditional(exit) ? exit.condition : undefined;
  if (is(test, 'icmp')) return byIntegerTest(test);
  if (!is(test, 'fcmp')) return undefined;
  const { predicate } = test.details;
  if (predicate === 'ord') return [NUMBERS_PER_NAN, 1];
  if (predicate === 'uno') return [1, NUMBERS_PER_NAN];
  if (predicate === 'ueq') return UNLIKELY;
  return ['oeq', 'one', 'une'].includes(predicate) ? LIKELY : undefined;
}

const EQUALITY: Partial<Record<string, Odds>> = { eq: UNLIKELY, ne: LIKELY };

/** Zero and negative numbers tend to mean that something went wrong. */
const AGAINST_CONSTANT = new Map<bigint, Partial<Record<string, Odds>>>([
  [0n, { ...EQUALITY, slt: UNLIKELY, sgt: LIKELY }],
  [1n, { slt: UNLIKELY }],
  [-1n, { ...EQUALITY, sgt: LIKELY }],
]);

const COMPARES_STRINGS = /^(strn?(case)?cmp|memcmp|bcmp)$/;

function byIntegerTest({ left, right, details: { predicate } }: Compare): Odds | undefined {
  if (left.type.kind === 'pointer') return EQUALITY[predicate];
  if (right.kind !== 'int') return undefined;
  const mask = is(left, 'and') && left.right.kind === 'int' ? left.right.value : 0n;
  // A single bit is as likely to be set as not.
  if (mask !== 0n && (mask & (mask - 1n)) === 0n) return undefined;
  const isOrder = is(left, 'call') && COMPARES_STRINGS.test(calledLibraryFunction(left) ?? '');
  return (isOrder ? EQUALITY : AGAINST_CONSTANT.get(right.signed))?.[predicate];
}
