/** Rewrites of a switch whose condition is a select, a three-way comparison or a minimum. */
import { isDeadEnd } from '../../../../core/analysis/block-shape';
import { Builder } from '../../../../core/ir/builder';
import { integerOfType } from '../../../../core/ir/constants';
import { createBranch } from '../../../../core/ir/create';
import { removeCase, setOperand } from '../../../../core/ir/edit';
import { intrinsicOf, is, type Switch, type SwitchCase } from '../../../../core/ir/instruction';
import { positionOfKey } from '../../../../core/ir/key-positions';
import { setWeights, totalWeight, weightsOf } from '../../../../core/transform/branch-weights';
import { copyMetadata } from '../../../../core/transform/merge-metadata';
import { removePredecessor } from '../../../../core/transform/phis';
import {
  destinationFor,
  narrowTerminator,
  setSuccessor,
} from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import { branchOnSelect } from '../branches/indirect';
import type { Context } from '../options';
import { removeCasesWhere, removeUnordered } from '../../../../core/transform/switch-cases';
import { dispatchOf } from './dispatch';

/** `switch (c ? 1 : 2)` is a branch on `c`. */
export function foldSwitchOnSelect(inst: Switch, cx: Context): boolean {
  const { condition: select } = inst;
  if (!is(select, 'select') || !dispatchOf(inst)) return false;
  const values = [select.trueValue, select.falseValue];
  if (!values.every(({ kind }) => kind === 'int')) return false;
  const weights = weightsOf(inst);
  const chosen = weights && values.map((value) => weights[positionOfKey(inst.keys, value) + 1]);
  branchOnSelect(
    inst,
    select,
    values.map((value) => destinationFor(inst, value)),
    chosen,
    cx,
  );
  return true;
}

const ORDERS = [
  { result: -1, predicates: { 'llvm.ucmp': 'ult', 'llvm.scmp': 'slt' } },
  { result: 0, predicates: { 'llvm.ucmp': 'eq', 'llvm.scmp': 'eq' } },
  { result: 1, predicates: { 'llvm.ucmp': 'ugt', 'llvm.scmp': 'sgt' } },
] as const;

/** A switch on `llvm.ucmp` that treats two of the three results alike needs only one `icmp`. */
export function foldSwitchOnThreeWayCompare(inst: Switch, cx: Context): boolean {
  const { condition: call, block, successors } = inst;
  const name = intrinsicOf(call);
  if (!is(call, 'call') || !call.hasOneUse || (name !== 'llvm.ucmp' && name !== 'llvm.scmp')) {
    return false;
  }
  const edges = ORDERS.map(
    ({ result }) => positionOfKey(inst.keys, integerOfType(call.type, result)) + 1,
  );
  const targets = edges.map((edge) => successors[edge]);
  const odd = targets.findIndex(
    (target) => targets.indexOf(target) === targets.lastIndexOf(target),
  );
  const isComplete =
    new Set(edges).size === 3 &&
    (edges.includes(0) ? edges[odd] === 0 : isDeadEnd(inst.defaultBlock));
  if (!isComplete || new Set(targets).size !== 2) return false;
  if (inst.keys.length !== (edges[odd] === 0 ? 2 : 3)) return false;

  cx.rewrite(
    why`The switch in ${block} treats two results of ${call} alike, so one comparison will do`,
    () => {
      const test = new Builder(inst).compare(
        ORDERS[odd].predicates[name],
        call.operand(0),
        call.operand(1),
      );
      const branch = narrowTerminator(
        block,
        createBranch(test, targets[odd], targets[(odd + 1) % 3]),
        true,
      );
      copyMetadata(branch, inst, 'unpredictable');
      const weights = weightsOf(inst);
      if (!weights) return;
      const taken = weights[edges[odd]];
      setWeights(branch, [taken, totalWeight(edges.map((edge) => weights[edge])) - taken]);
    },
  );
  return true;
}

/** In `switch (umin(x, 3))` the case for 3 can be the default of a switch on `x`. */
export function foldSwitchOnMinimum(inst: Switch, cx: Context): boolean {
  const { condition, block, defaultBlock } = inst;
  if (!is(condition, 'call') || condition.intrinsic !== 'llvm.umin') return false;
  const [value, limit] = condition.args;
  if (limit.kind !== 'int') return false;
  const isTooLarge = (entry: SwitchCase): boolean => entry.value.value > limit.value;
  if (inst.cases.some(isTooLarge)) {
    cx.rewrite(why`${condition} is at most ${limit}, so the cases above that are dead`, () => {
      removeCasesWhere(inst, isTooLarge);
    });
    return true;
  }
  const position = positionOfKey(inst.keys, limit);
  if (position < 0 || !isDeadEnd(defaultBlock)) return false;
  cx.rewrite(
    why`${block} now switches on ${value} itself, with the case for ${limit} as its default`,
    () => {
      const weights = weightsOf(inst)?.slice();
      setSuccessor(inst, 0, destinationFor(inst, limit));
      removeCase(inst, position);
      setOperand(inst, 0, value);
      removePredecessor(defaultBlock, block);
      if (!weights) return;
      weights[0] = weights[position + 1];
      removeUnordered(weights, position + 1);
      setWeights(inst, weights);
    },
  );
  return true;
}
