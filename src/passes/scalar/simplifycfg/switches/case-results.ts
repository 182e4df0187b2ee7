/** Finds the constants that each way through a switch gives to the phis where the ways meet. */
import { isUsedOnlyLocally, jumpTarget } from '../../../../core/analysis/block-shape';
import { foldOperation } from '../../../../core/analysis/fold';
import type { BasicBlock } from '../../../../core/ir/block';
import {
  isUndefOrPoison,
  TRUE,
  type Constant,
  type ConstantInt,
} from '../../../../core/ir/constants';
import { mayHaveSideEffects } from '../../../../core/ir/effects';
import { Flag } from '../../../../core/ir/flags';
import { is, type Instruction, type Switch } from '../../../../core/ir/instruction';
import { applyTo } from '../../../../core/ir/operation';
import { isConstant, isGlobal, type Value } from '../../../../core/ir/values';

/** A constant for each phi of `join`, in their order. */
export interface CaseResult {
  readonly join: BasicBlock;
  readonly constants: readonly Constant[];
}

/** `value` is that of the case that leads to `target`, or nothing for the default. */
export function resultOfCase(
  inst: Switch,
  target: BasicBlock,
  value?: ConstantInt,
): CaseResult | undefined {
  const known = new Map<Value, Constant>(value && [[inst.condition, value]]);
  const constantFor = (operand: Value): Constant | undefined =>
    isConstant(operand) ? operand : known.get(operand);
  let [source, join] = [inst.block, target];
  // An arm whose code folds away for this value can be skipped.
  for (let step = target.first; step; step = step.next) {
    if (step.isTerminator) {
      const next = jumpTarget(target);
      if (!next) return undefined;
      [source, join] = [target, next];
      break;
    }
    const folded = foldWith(step, constantFor);
    if (!folded) break;
    if (!isUsedOnlyLocally(step)) return undefined;
    known.set(step, folded);
  }
  const constants = join.phis.map((phi) => constantFor(phi.valueFrom(source)));
  return constants.length > 0 && constants.every(canBeInTable) ? { join, constants } : undefined;
}

function foldWith(
  inst: Instruction,
  constantFor: (operand: Value) => Constant | undefined,
): Constant | undefined {
  if (is(inst, 'phi') || mayHaveSideEffects(inst)) return undefined;
  const operands = inst.operands.map(constantFor);
  if (is(inst, 'select') && operands[0]?.kind === 'int') {
    return operands[operands[0] === TRUE ? 1 : 2];
  }
  return operands.every((operand) => operand !== undefined)
    ? foldOperation(applyTo(inst, operands), inst.fn.module.layout)
    : undefined;
}

/** Whether the linker can write it down: it is the same in every thread and needs no code. */
function canBeInTable(constant: Constant | undefined): constant is Constant {
  let base: Value | undefined = constant;
  while (base?.kind === 'expression' && base.opcode === 'getelementptr') {
    if (((base.details.flags ?? 0) & Flag.inbounds) === 0) return false;
    base = base.operands[0];
  }
  if (!base) return false;
  if (isGlobal(base)) {
    return base.properties.threadLocal === '' && base.properties.dllStorage !== 'dllimport';
  }
  if (base.kind === 'zero') return base.type.kind === 'pointer';
  return base.kind === 'int' || base.kind === 'float' || isUndefOrPoison(base);
}
