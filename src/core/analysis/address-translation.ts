/**
 * What an address is called in a predecessor.
 *
 *   join:  %i = phi i64 [ %a, %left ], [ %b, %right ]
 *          %p = getelementptr i32, ptr %base, i64 %i      ; in %left, this is %base[%a]
 */
import type { BasicBlock } from '../ir/block';
import { isCast, type Instruction } from '../ir/instruction';
import { isInstruction, type Value } from '../ir/values';
import { spendFuel } from '../support/fuel';
import { dominatorTree } from './dominators';
import { asAddress } from './pointers';
import { simplifyInstruction } from './simplify';

const MAX_STEPS = 64;

export interface Edge {
  readonly from: BasicBlock;
  readonly to: BasicBlock;
}

/** Makes a copy of `step` with these operands, where no such instruction exists. */
type Rebuild = (step: Instruction, operands: Value[]) => Value;

function isAddressStep(inst: Instruction): boolean {
  if (inst.opcode === 'add') return inst.right.kind === 'int';
  return inst.opcode === 'getelementptr' || isCast(inst);
}

/** An instruction that computes `step` of these operands before `block` ends. */
function existingStep(step: Instruction, operands: Value[], block: BasicBlock): Value | undefined {
  const tree = dominatorTree(block.fn);
  return operands[0].users
    .filter(isInstruction)
    .find(
      (user) =>
        user.opcode === step.opcode &&
        user.parent?.parent === block.fn &&
        user.operands.every((operand, index) => operand === operands[index]) &&
        user.operandCount === operands.length &&
        user.type === step.type &&
        asAddress(user)?.elementType === asAddress(step)?.elementType &&
        tree.dominates(user.block, block),
    );
}

/** Without `rebuild`, the answer may be an instruction that has not run when `from` ends. */
export function translateAddress(
  address: Value,
  { from, to }: Edge,
  rebuild?: Rebuild,
): Value | undefined {
  const tree = dominatorTree(to.fn);
  let steps = 0;
  const translate = (value: Value): Value | undefined => {
    if (value.kind !== 'instruction' || tree.strictlyDominates(value.block, to)) return value;
    spendFuel();
    if (value.opcode === 'phi' && value.block === to) return value.valueFrom(from);
    if (!isAddressStep(value) || ++steps > MAX_STEPS) return undefined;
    const operands = value.operands.map(translate);
    if (!operands.every((operand) => operand !== undefined)) return undefined;
    if (operands.every((operand, index) => operand === value.operand(index))) {
      if (!rebuild || tree.dominates(value.block, from)) return value;
      return rebuild(value, operands);
    }
    const simpler = simplifyInstruction(value, operands);
    if (simpler && tree.isAvailableAt(simpler, from.terminator)) return simpler;
    return existingStep(value, operands, from) ?? rebuild?.(value, operands);
  };
  return translate(address);
}
