/** The tests that must have been passed on the way to a block, or round a loop. */
import type { BasicBlock } from '../../ir/block';
import type { Value } from '../../ir/values';
import { logicalOperands } from '../../pattern/match';
import { isConditional } from '../block-shape';
import type { Loop } from '../loops';
import { comparisonOf } from '../values/comparison';
import type { Claim } from './claims';
import type { ScalarEvolution } from './index';

export interface Test {
  readonly condition: Value;
  readonly outcome: boolean;
}

/** The parts of `a && b` or `a || b`, whether written with `select` or not. */
export function asConnective(
  value: Value,
): { isAnd: boolean; parts: readonly Value[] } | undefined {
  if (value.type.kind !== 'integer') return undefined;
  const all = logicalOperands(value, 'and');
  const parts = all ?? logicalOperands(value, 'or');
  return parts && { isAnd: all !== undefined, parts };
}

const MAX_PARTS = 32;

/** The comparisons that all hold when the test comes out as it says. */
export function claimsOf(se: ScalarEvolution, { condition, outcome }: Test): Claim[] {
  const claims: Claim[] = [];
  const parts = new Set([condition]);
  for (const part of parts) {
    const connective = parts.size < MAX_PARTS ? asConnective(part) : undefined;
    for (const each of connective?.isAnd === outcome ? connective.parts : []) parts.add(each);
    const comparison = part.type.kind === 'integer' ? comparisonOf(part, outcome) : undefined;
    if (!comparison) continue;
    const { predicate, left, right } = comparison;
    claims.push({ predicate, left: se.of(left), right: se.of(right) });
  }
  return claims;
}

function testOnEdge(from: BasicBlock, to: BasicBlock): Test | undefined {
  const branch = from.terminator;
  if (!isConditional(branch) || from.uniqueSuccessor) return undefined;
  return { condition: branch.condition, outcome: branch.successors[0] === to };
}

/** The only block outside the loop that leads into it. */
export function entranceOf({ entrances }: Loop): BasicBlock | undefined {
  return entrances.every((block) => block === entrances[0]) ? entrances[0] : undefined;
}

/**
 * The nearest test comes first. The walk goes up while there is only one way in. From any other
 * block of a loop it goes on at the loop's entrance, and elsewhere it ends, in the block `top`.
 */
export function testsBefore(
  se: ScalarEvolution,
  block: BasicBlock,
): { tests: Test[]; top: BasicBlock } {
  const tests: Test[] = [];
  let top = block;
  // Blocks that never run may lead to each other in a ring.
  while (se.dominators.isReachable(top)) {
    const loop = top.singlePredecessor ? undefined : se.forest.loopOf(top);
    const from = loop ? entranceOf(loop) : top.singlePredecessor;
    if (!from) break;
    const test = testOnEdge(from, loop?.header ?? top);
    if (test) tests.push(test);
    top = from;
  }
  return { tests, top };
}

/** What `llvm.assume` has promised by the time that the block starts, or that it ends. */
export function assumedIn(se: ScalarEvolution, block: BasicBlock, by: 'start' | 'end'): Test[] {
  return se.assumptions
    .filter(
      ({ parent }) =>
        parent && (parent === block ? by === 'end' : se.dominators.dominates(parent, block)),
    )
    .map((assumption) => ({ condition: assumption.operand(0), outcome: true }));
}

/** The tests inside the loop that every iteration passes if another follows it. */
export function testsBeforeBackEdge(se: ScalarEvolution, loop: Loop, latch: BasicBlock): Test[] {
  const tests = [testOnEdge(latch, loop.header)];
  let block: BasicBlock | undefined = latch;
  while (block && block !== loop.header) {
    if (block.singlePredecessor) tests.push(testOnEdge(block.singlePredecessor, block));
    block = se.dominators.parent(block);
  }
  return tests.filter((test) => test !== undefined);
}

/** The test on the way from one block into a successor, and all those before it. */
export function testsBeforeEdge(se: ScalarEvolution, from: BasicBlock, to: BasicBlock): Test[] {
  const own = testOnEdge(from, to);
  return [...(own ? [own] : []), ...testsBefore(se, from).tests];
}
