/** Rewrites that let several cases of a switch share one way into a phi. */
import { jumpTarget } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { setUse } from '../../../../core/ir/edit';
import type { Phi, Switch } from '../../../../core/ir/instruction';
import { positionOfKey } from '../../../../core/ir/key-positions';
import type { Use } from '../../../../core/ir/use';
import { isConstant } from '../../../../core/ir/values';
import { addTo } from '../../../../core/support/lists';
import { setSuccessor } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import type { Context } from '../options';

/** Where the block goes, if it holds nothing but a jump and only the switch leads there. */
function emptyArmTarget(arm: BasicBlock): BasicBlock | undefined {
  return arm.first === arm.last && arm.uniquePredecessor ? jumpTarget(arm) : undefined;
}

/** Of empty arms that go to the same block and give its phis the same values, one is enough. */
export function mergeDuplicateArms(inst: Switch, cx: Context): boolean {
  const { successors } = inst;
  const firsts = new Map<string, BasicBlock>();
  const replacements = new Map<BasicBlock, BasicBlock>();
  for (const arm of new Set(successors)) {
    const target = emptyArmTarget(arm);
    if (!target) continue;
    const key = [target, ...target.phis.map((phi) => phi.valueFrom(arm))]
      .map(({ id }) => id)
      .join();
    const first = firsts.get(key);
    if (first) replacements.set(arm, first);
    else firsts.set(key, arm);
  }
  if (replacements.size === 0) return false;
  cx.rewrite(
    why`The switch in ${inst.block} no longer needs ${[...replacements.keys()]}:
      other cases do exactly the same`,
    () => {
      successors.forEach((arm, edge) => {
        const first = replacements.get(arm);
        if (first) setSuccessor(inst, edge, first);
      });
    },
  );
  return true;
}

/**
 * Where a case hands a phi its own value, hands it the condition instead. Such arms become alike.
 *
 *   phi i32 [ 1, %case1 ], [ 2, %case2 ]   =>   phi i32 [ %x, %case1 ], [ %x, %case2 ]
 */
export function forwardSwitchCondition(inst: Switch, cx: Context): boolean {
  if (!cx.options.forwardSwitchCondition) return false;
  const { block, condition, successors } = inst;
  const edgeCounts = new Map<BasicBlock, number>();
  for (const successor of successors) {
    edgeCounts.set(successor, (edgeCounts.get(successor) ?? 0) + 1);
  }
  const entryFor = (phi: Phi, source: BasicBlock): Use =>
    phi.operandUses[positionOfKey(phi.keys, source)];

  const direct: Use[] = [];
  const throughArms = new Map<Phi, Use[]>();
  for (const { value, block: arm } of inst.cases) {
    if (edgeCounts.get(arm) !== 1) continue;
    for (const phi of arm.phis) {
      if (phi.valueFrom(block) === value) direct.push(entryFor(phi, block));
    }
    const phi = emptyArmTarget(arm)?.phis.find((candidate) => candidate.valueFrom(arm) === value);
    if (phi) addTo(throughArms, phi, entryFor(phi, arm));
  }
  const shared = [...throughArms].filter(
    ([phi, entries]) => entries.length > 1 || phi.operands.includes(condition),
  );
  const uses = [...direct, ...shared.flatMap(([, entries]) => entries)];
  if (uses.length === 0 || isConstant(condition)) return false;
  const phis = [...new Set(uses.map(({ user }) => user))];
  cx.rewrite(
    why`Gave ${phis} the condition ${condition} in place of the value of each case`,
    () => {
      for (const use of uses) setUse(use, condition);
    },
  );
  return true;
}
