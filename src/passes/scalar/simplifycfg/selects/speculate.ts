/**
 * Runs the one instruction of a side block before the branch, and picks the results by selects.
 * Unlike `phi-to-select.ts`, this works when other paths lead to the join too.
 *
 *   head: br i1 %c, label %side, label %join            head: %y = add i32 %x, 1
 *   side: %y = add i32 %x, 1                      =>          %s = select i1 %c, i32 %y, i32 %x
 *   join: phi [ %y, %side ], [ %x, %head ], ...         join: phi [ %s, %side ], [ %s, %head ], ...
 */
import {
  assumptionsIn,
  bodyOf,
  jumpTarget,
  shortBodyOf,
  type ConditionalBranch,
} from '../../../../core/analysis/block-shape';
import { isSafeToSpeculate } from '../../../../core/analysis/speculation';
import type { BasicBlock } from '../../../../core/ir/block';
import { eraseDebugRecord, moveWithRecords, setOperand } from '../../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../../core/ir/effects';
import { is, type Instruction, type Phi } from '../../../../core/ir/instruction';
import { positionOfKey } from '../../../../core/ir/key-positions';
import { isInstruction, type Value } from '../../../../core/ir/values';
import { isPredictable } from '../../../../core/transform/branch-weights';
import { eraseUnreached } from '../../../../core/transform/dead-blocks';
import { dropLocation } from '../../../../core/transform/debug-info';
import { mergeLocations } from '../../../../core/transform/merge-instructions';
import { dropUBImplyingAnnotations } from '../../../../core/transform/drop-annotations';
import { costFor, selectCostFor } from '../../../shared/costs';
import { why } from '../../../reason';
import { faultCausedBy } from '../blocks/undefined-edges';
import type { Context } from '../options';
import { isProbe } from '../probes';
import { selectLike, sourcesOf } from './hoisting';
import { valueAlreadyThere } from './known-stores';

export function speculateSideBlock(branch: ConditionalBranch, cx: Context): boolean {
  const { block: head, successors, condition } = branch;
  // A select on a floating-point comparison is often slower than the branch.
  if (!cx.options.speculateBlocks || is(condition, 'fcmp')) return false;
  const [side, join] = successors[0].singlePredecessor ? successors : successors.toReversed();
  if (!side.singlePredecessor || jumpTarget(side) !== join) return false;
  const body = shortBodyOf(side);
  if (!body || isPredictable(branch, successors.indexOf(join), cx.options.predictablePercent)) {
    return false;
  }

  const dropped = assumptionsIn(body);
  const work = body.filter((inst) => !dropped.has(inst) && !isProbe(inst));
  if (work.length > 1 || is(side.first, 'phi')) return false;
  const inst = work.at(0);
  const store = is(inst, 'store') && cx.options.speculateStores ? inst : undefined;
  const oldValue = store && valueAlreadyThere(store, branch, cx);
  if (inst && !oldValue && !isCheapAndSafe(inst, branch, cx)) return false;
  const phis = join.phis.filter((phi) => phi.valueFrom(side) !== phi.valueFrom(head));
  if ((phis.length === 0 && !oldValue) || !isWorthSelects(phis, inst, branch, side, cx)) {
    return false;
  }

  const chose = inst ? why`Ran ${inst} before the branch in ${head}, and chose` : 'Chose';
  const reason = store
    ? why`Ran ${store} before the branch in ${head}:
        on the other path it writes back the value that is there`
    : why`${chose} the value of ${phis} by a select, so that ${side} is not needed`;
  cx.rewrite(reason, () => {
    if (store && oldValue) {
      const values = successors.map((next) => (next === side ? store.value : oldValue));
      setOperand(store, 0, selectLike(branch, values, 'spec.store.select'));
      mergeLocations(store, branch);
    }
    hoistWork(side, work, branch);
    for (const phi of phis) {
      const values = sourcesOf(branch, join).map((source) => phi.valueFrom(source));
      const select = selectLike(branch, values, 'spec.select');
      for (const source of [head, side]) setOperand(phi, positionOfKey(phi.keys, source), select);
    }
  });
  return true;
}

function isCheapAndSafe(inst: Instruction, branch: Instruction, cx: Context): boolean {
  return isSafeToSpeculate(inst, branch) && costFor(inst, cx) <= cx.options.speculationBudget;
}

function isWorthSelects(
  phis: readonly Phi[],
  inst: Instruction | undefined,
  { block: head }: Instruction,
  side: BasicBlock,
  cx: Context,
): boolean {
  // An operand that serves only this instruction could have been moved down to it instead.
  const isDedicated = (operand: Value): boolean =>
    isInstruction(operand) &&
    operand.block === head &&
    !mayHaveSideEffects(operand) &&
    operand.users.every((user) => user === inst);
  if (inst?.operands.some(isDedicated)) return false;

  let [count, cost] = [inst ? 1 : 0, 0];
  for (const phi of phis) {
    const values = [phi.valueFrom(head), phi.valueFrom(side)];
    // It is better to remove such an edge than to select its value.
    if (values.some((value) => faultCausedBy(value, phi))) return false;
    if (values.some(({ kind }) => kind === 'expression')) count++;
    cost += selectCostFor(phi, cx);
  }
  return count <= 1 && cost <= cx.options.speculationBudget;
}

function hoistWork(side: BasicBlock, work: readonly Instruction[], branch: Instruction): void {
  for (const { debugRecords } of side.instructions) {
    for (const record of debugRecords) if (record.kind !== 'assign') eraseDebugRecord(record);
  }
  eraseUnreached(bodyOf(side).filter((inst) => !work.includes(inst)));
  for (const inst of work) {
    if (!is(inst, 'store')) dropLocation(inst);
    dropUBImplyingAnnotations(inst);
  }
  moveWithRecords(work, branch);
}
