/** The tests of a loop for which a copy of the loop could be made. */
import { AliasAnalysis, locationOf } from '../../../core/analysis/alias';
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { isSimpleAccess } from '../../../core/ir/effects';
import { is, isCompare, type Instruction } from '../../../core/ir/instruction';
import { I1 } from '../../../core/ir/types';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { conditionOf, invariantLeaves, junctionOf } from './conditions';
import type { Context } from './options';

export const NO_MORE_PARTIAL = 'llvm.loop.unswitch.partial.disable';

export interface Candidate {
  /** A conditional branch, a switch or a select. */
  readonly test: Instruction;
  /**
   * - `whole`: its condition is invariant.
   * - `leaves`: some operands of its `and` or `or` are, and can settle it one way.
   * - `path`: it reads memory that is not written for as long as it goes one way.
   */
  readonly kind: 'whole' | 'leaves' | 'path';
  /** The condition, the leaves, or the instructions that compute the condition, itself first. */
  readonly values: readonly Value[];
  /** The edge of a branch that the copy of the loop always takes. */
  readonly settledEdge: number;
}

export function findCandidates(loop: Loop, cx: Context): Candidate[] {
  const candidates = [...loop.blocks]
    .filter((block) => cx.forest.loopOf(block) === loop)
    .flatMap((block) => block.instructions.filter(isChoice))
    .flatMap((test) => asCandidate(test, loop) ?? []);
  const { terminator } = loop.header;
  if (!cx.hasMemorySSA || loop.property(NO_MORE_PARTIAL)) return candidates;
  if (candidates.some(({ test }) => test === terminator)) return candidates;
  return candidates.concat(invariantOnOnePath(terminator, loop) ?? []);
}

function isChoice(inst: Instruction): boolean {
  if (is(inst, 'select')) return inst.condition.type === I1 && inst.type !== I1;
  return (isConditional(inst) || is(inst, 'switch')) && !inst.block.uniqueSuccessor;
}

function asCandidate(test: Instruction, loop: Loop): Candidate | undefined {
  const condition = conditionOf(test);
  if (isConstant(condition)) return undefined;
  if (loop.isInvariant(condition))
    return { test, kind: 'whole', values: [condition], settledEdge: 0 };
  const values = is(test, 'switch') ? [] : invariantLeaves(condition, loop);
  const settledEdge = junctionOf(condition) === 'or' ? 0 : 1;
  return values.length > 0 ? { test, kind: 'leaves', values, settledEdge } : undefined;
}

/** `while (…) { if (*p) a(); else *p = b(); }`: once `*p` holds, it holds to the end. */
function invariantOnOnePath(test: Instruction, loop: Loop): Candidate | undefined {
  if (!isConditional(test) || test.block.uniqueSuccessor) return undefined;
  const { condition } = test;
  if (!(isCompare(condition) || is(condition, 'trunc')) || loop.isInvariant(condition))
    return undefined;
  const values: Instruction[] = [condition];
  const pending = condition.operands;
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (!isInstruction(value) || loop.isInvariant(value)) continue;
    if (!is(value, 'getelementptr') && !(is(value, 'load') && isSimpleAccess(value)))
      return undefined;
    if (values.push(value) > MAX_COPIED) return undefined;
    pending.push(...value.operands);
  }
  const aliases = new AliasAnalysis(test.fn);
  const locations = values.flatMap((inst) => (is(inst, 'load') ? locationOf(inst) : []));
  const isClobber = (inst: Instruction): boolean =>
    locations.some((location) => aliases.mayWrite(inst, location));
  const settledEdge = test.successors.findIndex((first) => {
    const path = blocksFrom(first, loop);
    return path.length > 1 && !path.some((block) => block.instructions.some(isClobber));
  });
  return settledEdge < 0 ? undefined : { test, kind: 'path', values, settledEdge };
}

/** An instruction is copied once for each use, so a condition of more is not looked into. */
const MAX_COPIED = 100;

/** The header, and the blocks that an iteration can pass from `first` on. */
function blocksFrom(first: BasicBlock, loop: Loop): BasicBlock[] {
  const found = new Set([loop.header, first]);
  for (const block of found) {
    if (block !== loop.header && loop.has(block))
      for (const next of block.successors) found.add(next);
  }
  return [...found].filter((block) => loop.has(block));
}
