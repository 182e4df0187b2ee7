/** A select whose condition is settled by the way that control came. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { knownBits } from '../../../core/analysis/values/known-bits';
import type { BasicBlock } from '../../../core/ir/block';
import { is, type Incoming, type Select } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import { complementedValue } from '../../../core/pattern/match';
import { addPhi, valueOnEdge } from '../../../core/transform/phis';
import { why } from '../../reason';
import { combine } from '../combine';
import { foldIntoPhi } from '../shared/into-phi';
import { hasAssumptions } from '../../../core/analysis/values/assumptions';

export const CONDITION_IS_PHI = combine(['select'], (inst, cx) =>
  foldIntoPhi(inst, inst.condition, cx),
);

export const KNOWN_CONDITION = combine(['select'], (inst, cx) => {
  const { condition } = inst;
  if (condition.type.kind === 'vector' || !hasAssumptions(cx.fn)) return false;
  const outcome = knownBits(condition, cx.query).onlyValue;
  if (outcome === undefined) return false;
  return cx.replace(
    inst,
    why`${condition} is known to be ${String(outcome === 1n)} at ${inst}`,
    () => inst.operand(outcome === 1n ? 1 : 2),
  );
});

/** The arm that each edge into `block` would choose, if a branch above has told them all apart. */
function armsByEdge(inst: Select, block: BasicBlock): Incoming[] | undefined {
  const tree = dominatorTree(block.fn);
  const branch = tree.isReachable(block) ? tree.parent(block)?.terminator : undefined;
  if (!is(branch, 'br') || !branch.condition) return undefined;
  const isInverted = complementedValue(branch.condition) === inst.condition;
  const targets = isInverted ? branch.successors.toReversed() : branch.successors;
  if ((!isInverted && branch.condition !== inst.condition) || targets[0] === targets[1])
    return undefined;

  const incoming: Incoming[] = [];
  for (const from of block.predecessors) {
    const side = targets.findIndex(
      (target) =>
        (from === branch.block && target === block) ||
        tree.edgeDominates(branch.block, target, from),
    );
    const value = side < 0 ? undefined : valueOnEdge(inst.operand(side + 1), from, block);
    if (!value || !tree.isAvailableAt(value, from.terminator)) return undefined;
    incoming.push({ value, block: from });
  }
  return incoming;
}

/** Where the two sides of a branch on `c` meet, `c ? x : y` is a phi. */
export const TO_PHI = combine(['select'], (inst, cx) => {
  if (inst.condition.hasOneUse) return false;
  for (const block of new Set(
    [inst, ...inst.operands].filter(isInstruction).map((each) => each.block),
  )) {
    const incoming = armsByEdge(inst, block);
    if (!incoming) continue;
    return cx.replace(
      inst,
      why`The way into ${block} tells what ${inst.condition} is, so ${inst} is a phi`,
      () => addPhi(block, inst.type, incoming, ''),
    );
  }
  return false;
});
