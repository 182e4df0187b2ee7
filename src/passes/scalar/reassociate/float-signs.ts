/** `x + y * -2.0` is exactly `x - y * 2.0`. With positive constants, more products are alike. */
import { Builder } from '../../../core/ir/builder';
import { floatOfType, splatElement, type ConstantFloat } from '../../../core/ir/constants';
import { createBinary } from '../../../core/ir/create';
import { setOperand } from '../../../core/ir/edit';
import { is, type BinaryInstruction, type Instruction } from '../../../core/ir/instruction';
import { isConstant, type Value } from '../../../core/ir/values';
import { negateFloat } from '../../../core/numeric/float-arithmetic';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { isInner, onlyUser } from './forms';
import type { State } from './state';

interface NegativeFactor {
  readonly user: BinaryInstruction;
  readonly index: number;
  readonly constant: ConstantFloat;
}

function negativeFactors(root: Value): NegativeFactor[] {
  const factors: NegativeFactor[] = [];
  const waiting = [root];
  for (let user = waiting.pop(); user; user = waiting.pop()) {
    if (!(is(user, 'fmul') || is(user, 'fdiv')) || !user.hasOneUse) continue;
    if (isConstant(user.left) && (user.opcode === 'fmul' || isConstant(user.right))) continue;
    for (const [index, operand] of user.operands.entries()) {
      const constant = splatElement(operand) ?? operand;
      if (constant.kind === 'float' && constant.value.negative) {
        factors.push({ user, index, constant });
      }
      waiting.push(operand);
    }
  }
  return factors;
}

/** The operands whose sign can move into the opcode. */
const SIGNED_TERMS = [
  ['fadd', 1],
  ['fadd', 0],
  ['fsub', 1],
] as const;

/** Gives the instruction that now stands in the place of `inst`. */
export function makeFactorsPositive(inst: Instruction, { cx }: State): Instruction {
  let sum = inst;
  for (const [opcode, index] of SIGNED_TERMS) {
    if (sum.opcode !== opcode) continue;
    const old = sum;
    const [term, other] = [old.operand(index), old.operand(1 - index)];
    const factors = negativeFactors(term);
    const flips = factors.length % 2 === 1;
    // A subtraction that would be turned back into a sum is not worth making.
    const isUndone = [term, other, onlyUser(old)].some((value) => isInner(value, 'add', 'sub'));
    if (factors.length === 0 || (flips && opcode === 'fadd' && isUndone)) continue;
    sum = cx.rewrite(why`Moved the minus signs of the constants in ${term} out to ${old}`, () => {
      for (const { user, index: at, constant } of factors) {
        setOperand(user, at, floatOfType(user.type, negateFloat(constant.value)));
      }
      if (!flips) return old;
      const flipped = createBinary(opcode === 'fadd' ? 'fsub' : 'fadd', other, term, old.flags);
      replaceAndErase(old, new Builder(old).add(flipped));
      return flipped;
    });
  }
  return sum;
}
