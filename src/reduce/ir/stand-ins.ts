/** What takes the place of a value that a delta removes. */
import { nullValue, poison, type Constant } from '../../core/ir/constants';
import { setOperand, setUse, takeName } from '../../core/ir/edit';
import type { Instruction } from '../../core/ir/instruction';
import type { Type } from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import type { Value } from '../../core/ir/values';
import { replaceAndErase } from '../../core/transform/dead-code';

const SPIRV_WITHOUT_ZERO = ['Image', 'SignedImage', 'Type', 'IntegralConstant', 'Literal'];

export function hasZero(type: Type): boolean {
  if (type.kind !== 'target') return true;
  const { name } = type;
  if (name.startsWith('spirv.')) return !SPIRV_WITHOUT_ZERO.includes(name.slice('spirv.'.length));
  return name === 'aarch64.svcount' || name === 'riscv.vector.tuple';
}

export function standIn(type: Type): Constant {
  return hasZero(type) ? nullValue(type) : poison(type);
}

/** Whether values of the type can be passed, returned and replaced by constants. */
export function isOrdinary({ kind }: Type): boolean {
  return !['void', 'label', 'metadata', 'token', 'x86_amx'].includes(kind);
}

/** An unnamed replacement inherits the name. In dead code, an instruction can be its own operand. */
export function replaceKeepingName(inst: Instruction, value: Value): void {
  if (value.name === '') takeName(value, inst);
  replaceAndErase(inst, value === inst ? standIn(inst.type) : value);
}

/** A phi must have one value for each block, however many edges come from there. */
export function replaceUse(use: Use, value: Value): void {
  const { user } = use;
  if (user.kind !== 'instruction' || user.opcode !== 'phi') return setUse(use, value);
  const from = user.incomingBlocks[use.index];
  for (const [index, block] of user.incomingBlocks.entries()) {
    if (block === from) setOperand(user, index, value);
  }
}
