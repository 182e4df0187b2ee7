/** Recognizes and builds the pieces of sums and products, of integers and of floats alike. */
import { Builder } from '../../../core/ir/builder';
import { isNullValue, nullValue } from '../../../core/ir/constants';
import { createBinary, createUnary } from '../../../core/ir/create';
import { FAST_MATH, Flag } from '../../../core/ir/flags';
import {
  is,
  isBinary,
  type BinaryInstruction,
  type Instruction,
} from '../../../core/ir/instruction';
import { match } from '../../../core/pattern/match';
import { scalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';

export const isFloat = (value: Value): boolean => scalarType(value.type).kind === 'float';

/** Regrouping floats changes how they round, so each instruction has to allow it. */
export function allowsRegrouping(inst: Instruction): boolean {
  return !isFloat(inst) || inst.has(Flag.reassoc | Flag.nsz);
}

/** `add` for `add` and `fadd`, and so on. */
export function familyOf({ opcode }: Instruction): string {
  if (opcode === 'fadd') return 'add';
  if (opcode === 'fsub') return 'sub';
  return opcode === 'fmul' ? 'mul' : opcode;
}

/** Whether it is such an operation and can be taken apart, since only one thing uses its result. */
export function isInner(
  value: Value | undefined,
  ...families: string[]
): value is BinaryInstruction {
  if (!value || !isBinary(value) || !value.hasOneUse) return false;
  return families.includes(familyOf(value)) && allowsRegrouping(value);
}

export function onlyUser(value: Value): Instruction | undefined {
  const user = value.hasOneUse ? value.firstUse?.user : undefined;
  return user?.kind === 'instruction' ? user : undefined;
}

/** `x`, if the value is `-x`. */
export function negatedValue(value: Value): Value | undefined {
  if (is(value, 'fneg')) return value.value;
  if (is(value, 'sub')) return match(value, '-x')?.x;
  if (!is(value, 'fsub')) return undefined;
  return value.has(Flag.nsz) && isNullValue(value.left)
    ? value.right
    : match(value, '-0.0 fsub x')?.x;
}

/** Puts a new instruction above `model`, with its debug location and fast-math flags. */
export function emit(
  family: 'add' | 'mul',
  left: Value,
  right: Value,
  model: Instruction,
  name = '',
): BinaryInstruction {
  const opcode = isFloat(left) ? (`f${family}` as const) : family;
  return new Builder(model).add(createBinary(opcode, left, right, model.flags & FAST_MATH), name);
}

export function createNegation(value: Value, model: Instruction): Instruction {
  if (isFloat(value)) return createUnary('fneg', value, model.flags & FAST_MATH);
  return createBinary('sub', nullValue(value.type), value);
}
