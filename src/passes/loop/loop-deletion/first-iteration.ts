/** Walks through a loop's first iteration, with each phi of the header at its start, to see which edges it can take. */
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import { entranceOf } from '../../../core/analysis/scalar-evolution/conditions';
import { simplifyInstruction } from '../../../core/analysis/simplify';
import type { BasicBlock } from '../../../core/ir/block';
import { is, isBinary, type Instruction } from '../../../core/ir/instruction';
import { isUndefOrPoison } from '../../../core/ir/constants';
import type { Value } from '../../../core/ir/values';
import { addTo } from '../../../core/support/lists';
import { destinationFor } from '../../../core/transform/terminators';
import { blocksInOrder, isIrreducible } from '../shared/body';

export function leavesInFirstIteration(loop: Loop, forest: LoopForest): boolean {
  const entrance = entranceOf(loop);
  if (!entrance || isIrreducible(loop, forest)) return false;
  const values = new Map<Value, Value>();
  const valueOf = (value: Value): Value => values.get(value) ?? value;
  const sources = new Map([[loop.header, [entrance]]]);

  const evaluate = (inst: Instruction, from: readonly BasicBlock[]): Value | undefined => {
    if (is(inst, 'phi')) {
      const given = new Set(
        from
          .map((block) => valueOf(inst.valueFrom(block)))
          .filter((value) => value.kind !== 'poison'),
      );
      return given.size === 1 && inst.type.kind === 'integer' ? [...given][0] : undefined;
    }
    const isFollowed = isBinary(inst) || is(inst, 'icmp') || is(inst, 'select');
    return isFollowed ? simplifyInstruction(inst, inst.operands.map(valueOf)) : undefined;
  };

  for (const block of blocksInOrder(loop)) {
    const from = sources.get(block);
    if (!from) continue;
    // What an inner loop computes may be of any of its iterations.
    const isOwn = forest.loopOf(block) === loop;
    for (const inst of isOwn ? block.instructions : []) {
      const value = evaluate(inst, from);
      if (value) values.set(inst, value);
    }
    for (const next of isOwn
      ? successorsTaken(block.terminator, loop, valueOf)
      : block.successors) {
      if (next === loop.header) return false;
      addTo(sources, next, block);
    }
  }
  return true;
}

function successorsTaken(
  terminator: Instruction,
  loop: Loop,
  valueOf: (value: Value) => Value,
): BasicBlock[] {
  if (!isConditional(terminator) && !is(terminator, 'switch')) return terminator.successors;
  const known = valueOf(terminator.condition);
  if (known.kind === 'int') return [destinationFor(terminator, known)];
  // To branch on it is undefined, so any way will do.
  const isUndefined =
    isUndefOrPoison(known) && known !== terminator.condition && loop.isExiting(terminator.block);
  return isUndefined ? [] : terminator.successors;
}
