/** Costs that depend on an instruction's neighbours, with which it may share a machine instruction. */
import { addressSteps, strideOf } from '../../ir/address';
import { integerValue, isNullValue } from '../../ir/constants';
import {
  is,
  isBinary,
  type CastInstruction,
  type Instruction,
  type Store,
} from '../../ir/instruction';
import type { Opcode } from '../../ir/opcodes';
import { scalarWidth } from '../../ir/types';
import type { Use } from '../../ir/use';
import { isConstant, type Value } from '../../ir/values';
import type { CostKind } from './cost-table';
import { isX86, subtargetOf } from './subtarget';

/** `undefined` where the table's cost stands. */
export function costInContext(inst: Instruction, kind: CostKind): number | undefined {
  const subtarget = subtargetOf(inst.fn);
  if (isX86(subtarget)) {
    return inst.opcode === 'store' && kind !== 'throughput' ? x86StoreCost(inst) : undefined;
  }
  if (subtarget.family === 'arm') return isShiftedOperand(inst) ? 0 : undefined;
  return subtarget.family === 'aarch64' && isFusedOnAArch64(inst, kind) ? 0 : undefined;
}

/** Vector units widen as they add and multiply, in more ways than irlab knows. */
export function mayWidenInPlace(inst: Instruction): boolean {
  if (inst.type.kind !== 'vector' || subtargetOf(inst.fn).family === 'none') return false;
  const isExtension = (value: Value): boolean => is(value, 'zext') || is(value, 'sext');
  if (isBinary(inst)) return inst.operands.some(isExtension);
  return isExtension(inst) && inst.users.some(isBinary);
}

/** With an index in its address, a store takes two micro-operations. */
function x86StoreCost({ pointer }: Store): number {
  return is(pointer, 'getelementptr') && !pointer.indices.every(isConstant) ? 2 : 1;
}

const SHIFTS: readonly Opcode[] = ['shl', 'lshr', 'ashr'];
const TAKE_SHIFTED_OPERANDS: readonly Opcode[] = ['add', 'sub', 'and', 'or', 'xor', 'icmp'];

/** ARM's arithmetic can shift one of its operands by a constant. */
function isShiftedOperand(inst: Instruction): boolean {
  if (!SHIFTS.includes(inst.opcode) || inst.type.kind === 'vector' || !inst.hasOneUse) return false;
  const [user] = inst.users;
  const isTaken = user.kind === 'instruction' && TAKE_SHIFTED_OPERANDS.includes(user.opcode);
  return isTaken && inst.operand(1).kind === 'int';
}

function isFusedOnAArch64(inst: Instruction, kind: CostKind): boolean {
  if (inst.type.kind === 'vector') return false;
  if (inst.opcode === 'zext' || inst.opcode === 'sext') {
    for (let use = inst.firstUse; use; use = use.next) if (!extendsItself(use, inst)) return false;
    return true;
  }
  if (kind !== 'throughput') return false;
  if (inst.opcode === 'icmp') {
    // `ands` sets the flags that the comparison would.
    const { left, right, details } = inst;
    const isRegister = [32, 64].includes(scalarWidth(left.type));
    return isRegister && is(left, 'and') && isNullValue(right) && details.predicate[0] !== 'u';
  }
  // `fnmul` multiplies and negates.
  if (inst.opcode !== 'fneg' || ![32, 64].includes(scalarWidth(inst.type))) return false;
  return is(inst.value, 'fmul') || (inst.hasOneUse && is(inst.firstUse?.user, 'fmul'));
}

/** Whether the user can take the narrow value, and extend it on the way. */
function extendsItself({ user, index }: Use, extension: CastInstruction): boolean {
  if (is(user, 'shl')) return integerValue(user.right) !== undefined;
  if (is(user, 'trunc')) return user.type === extension.value.type;
  if (!is(user, 'getelementptr')) return false;
  const step = addressSteps(user.details.elementType, user.indices)?.[index - 1];
  const stride = step ? strideOf(user.fn.module.layout, step) : 0n;
  // The index is shifted by the stride's trailing zeros, which must be from 1 to 4.
  return stride % 2n === 0n && stride % 32n !== 0n;
}
