/** Rough costs of instructions, as LLVM estimates them for a module's target. */
import { addressSteps, fieldOffsetOf, strideOf } from '../ir/address';
import { integerValue } from '../ir/constants';
import type { CastInstruction, GetElementPtr, Instruction } from '../ir/instruction';
import { isCast } from '../ir/instruction';
import { isScalable, sizeInBits } from '../ir/type-layout';
import { scalarWidth } from '../ir/types';
import { isGlobal } from '../ir/values';
import { fitsSigned, toSigned } from '../numeric/integer';

export const Cost = { free: 0, basic: 1, expensive: 4 } as const;

/** Size and latency together: what it costs to run the instruction on a path that did not need it. */
export function costOf(inst: Instruction): number {
  if (isCast(inst)) return isFreeCast(inst) ? Cost.free : Cost.basic;
  if (/^[usf](div|rem)$/.test(inst.opcode)) return Cost.expensive;
  switch (inst.opcode) {
    case 'getelementptr':
      return isFreeAddress(inst) ? Cost.free : Cost.basic;
    case 'freeze':
    case 'extractvalue':
    case 'phi':
      return Cost.free;
    case 'call':
      return inst.intrinsic ? Cost.basic : Cost.basic * (inst.argumentCount + 1);
    default:
      return Cost.basic;
  }
}

function isFreeCast({ opcode, type, value, fn }: CastInstruction): boolean {
  const { layout } = fn.module;
  const [from, to] = [value.type, type].map((side) => Number(sizeInBits(layout, side)));
  if (opcode === 'bitcast') return type === value.type;
  if (opcode === 'inttoptr') return layout.nativeWidths.includes(from) && from <= to;
  if (opcode === 'ptrtoint') return layout.nativeWidths.includes(to) && to >= from;
  return opcode === 'trunc' && layout.nativeWidths.includes(to);
}

/** `base + offset + scale × index`, where the scale is 0 if there is no index. */
interface AddressingMode {
  readonly baseIsGlobal: boolean;
  readonly offset: bigint;
  readonly scale: bigint;
}

/** Whether a load or store could compute this address by itself, on the module's target. */
export function isFreeAddress(address: GetElementPtr): boolean {
  const { layout, triple } = address.fn.module;
  let offset = 0n;
  let scale = 0n;
  for (const step of addressSteps(address.details.elementType, address.indices) ?? []) {
    const constant = integerValue(step.index);
    if (isScalable(step.reached) || (constant === undefined && scale !== 0n)) return false;
    if (constant === undefined) {
      scale = strideOf(layout, step);
    } else {
      const count = toSigned(constant, scalarWidth(step.index.type));
      offset += fieldOffsetOf(layout, step) ?? count * strideOf(layout, step);
    }
  }
  return hasAddressingMode(triple, { baseIsGlobal: isGlobal(address.pointer), offset, scale });
}

function hasAddressingMode(
  triple: string,
  { baseIsGlobal, offset, scale }: AddressingMode,
): boolean {
  if (/^(x86_64|i[3-6]86)/.test(triple)) {
    return fitsSigned(offset, 32) && [0n, 1n, 2n, 4n, 8n].includes(scale);
  }
  if (/^(nvptx|amdgcn)/.test(triple))
    return !baseIsGlobal && scale === 0n && fitsSigned(offset, 32);
  return !baseIsGlobal && offset === 0n && scale <= 1n;
}
