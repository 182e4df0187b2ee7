/** Rough costs of instructions, as LLVM estimates them for a module's target. */
import { addressSteps, fieldOffsetOf, strideOf } from '../ir/address';
import { integerValue } from '../ir/constants';
import {
  intrinsicOf,
  isBinary,
  isCast,
  type BinaryInstruction,
  type CallLike,
  type CastInstruction,
  type GetElementPtr,
  type Instruction,
} from '../ir/instruction';
import type { Module } from '../ir/module';
import { isIntegerDivision } from '../ir/opcodes';
import { isScalable, sizeInBits } from '../ir/type-layout';
import { scalarWidth, type Type } from '../ir/types';
import { isConstant, isGlobal } from '../ir/values';
import { fitsSigned, isPowerOfTwo, toSigned } from '../numeric/integer';

export const Cost = { free: 0, basic: 1, expensive: 4 } as const;

/** `other` is a target whose costs irlab only guesses, from the widths in its data layout. */
type CostTarget = 'none' | 'x86-64' | 'x86' | 'arm' | 'other';

export function costTargetOf({ triple }: Module): CostTarget {
  if (triple === '' || triple.startsWith('unknown')) return 'none';
  if (/^(x86_64|amd64)/.test(triple)) return 'x86-64';
  if (/^i[3-9]86/.test(triple)) return 'x86';
  return /^(arm(?!64)|thumb)/.test(triple) ? 'arm' : 'other';
}

/** Whether {@link costOf} knows this cost, and is not guessing it. */
export function isCostModelled(inst: Instruction): boolean {
  const target = costTargetOf(inst.fn.module);
  if (target === 'none') return true;
  if (target === 'other' || [inst, ...inst.operands].some(({ type }) => type.kind === 'vector')) {
    return false;
  }
  const name = intrinsicOf(inst)?.slice('llvm.'.length);
  return !name || FREE_INTRINSICS.test(name) || (target === 'x86-64' && X86_INTRINSICS.has(name));
}

/** Size and latency together: what it costs to run it on a path that did not need it. */
export function costOf(inst: Instruction): number {
  const { module } = inst.fn;
  if (isCast(inst)) return isFreeCast(inst) ? Cost.free : Cost.basic;
  if (isBinary(inst)) return arithmeticCost(inst);
  switch (inst.opcode) {
    case 'getelementptr':
      return isFreeAddress(inst) ? Cost.free : Cost.basic;
    case 'freeze':
    case 'extractvalue':
    case 'phi':
      return Cost.free;
    case 'select':
      return selectCost(module, inst.type);
    case 'icmp':
      return costTargetOf(module) === 'arm' ? Cost.basic : registersFor(module, inst.left.type);
    case 'call':
      return callCost(inst);
    default:
      return Cost.basic;
  }
}

export function selectCost(module: Module, type: Type): number {
  // SSE2 has no conditional move: it takes an and, an and-not and an or.
  const isInSse = type.kind === 'vector' || (type.kind === 'float' && scalarWidth(type) <= 64);
  return costTargetOf(module) === 'x86-64' && isInSse ? 3 : registersFor(module, type);
}

/** An integer that is wider than the machine's registers is worked on piece by piece. */
function registersFor(module: Module, type: Type): number {
  if (costTargetOf(module) === 'none' || type.kind !== 'integer') return 1;
  const widest = Math.max(32, ...module.layout.nativeWidths);
  return 2 ** Math.ceil(Math.log2(Math.ceil(type.width / widest)));
}

function arithmeticCost(inst: BinaryInstruction): number {
  const { opcode, type, operands, right, fn } = inst;
  const target = costTargetOf(fn.module);
  const isWidenable = operands.some((operand) => intrinsicOf(operand) === WIDENABLE_CONDITION);
  if (isWidenable && (opcode === 'and' || opcode === 'or')) return Cost.free;
  const isDivision = isIntegerDivision(opcode) || opcode === 'fdiv' || opcode === 'frem';
  if (target === 'arm') {
    if (isDivision) return opcode.startsWith('f') ? Cost.expensive : Cost.basic;
    return registersFor(fn.module, type);
  }
  if (target === 'x86-64' || target === 'x86') {
    const isByPowerOfTwo = isPowerOfTwo(integerValue(right) ?? 0n);
    if (isByPowerOfTwo && ['udiv', 'urem', 'mul'].includes(opcode)) return Cost.basic;
    if (isByPowerOfTwo && opcode === 'srem') return 6;
    if (opcode === 'mul') return Math.ceil(scalarWidth(type) / 32);
    if (opcode === 'fdiv' && target === 'x86-64' && scalarWidth(type) <= 64) return Cost.basic;
  }
  return isDivision ? Cost.expensive : Cost.basic;
}

export const WIDENABLE_CONDITION = 'llvm.experimental.widenable.condition';

/** These become no machine code. */
const FREE_INTRINSICS = new RegExp(
  `^(${[
    'allow\\.',
    '(ptr\\.|var\\.)?annotation',
    'arithmetic\\.fence',
    'assume',
    'experimental\\.(gc\\.re|noalias|widenable)',
    'invariant\\.',
    'is\\.constant',
    '(launder|strip)\\.invariant',
    'lifetime\\.',
    'objectsize',
    'pseudoprobe',
    'sideeffect',
    'threadlocal\\.address',
  ].join('|')})`,
);

/** On the plain x86-64 processor, which has SSE2 and nothing newer. */
const X86_INTRINSICS = new Map(
  Object.entries({
    1: 'bswap sqrt expect',
    2: 'ctlz cttz fabs copysign fmuladd maximum minimum',
    3: 'abs smax smin umax umin fshl fshr',
    5: 'scmp ucmp',
    6: 'sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow',
    7: 'uadd.sat usub.sat minnum maxnum smul.with.overflow umul.with.overflow',
    9: 'sadd.sat ssub.sat',
    10: 'floor ceil trunc round rint nearbyint sin cos exp exp2 log log2 log10 pow fma',
    15: 'ctpop',
    19: 'bitreverse',
  }).flatMap(([cost, names]) => names.split(' ').map((name) => [name, Number(cost)] as const)),
);

function callCost(call: CallLike): number {
  const name = call.intrinsic?.slice('llvm.'.length);
  if (!name) return Cost.basic * (call.argumentCount + 1);
  if (FREE_INTRINSICS.test(name)) return Cost.free;
  if (!costTargetOf(call.fn.module).startsWith('x86')) return Cost.basic;
  const isFixedRotation =
    name.startsWith('fsh') && call.operand(0) === call.operand(1) && isConstant(call.operand(2));
  if (isFixedRotation) return Cost.basic;
  const mustHandleZero = name === 'ctlz' && integerValue(call.operand(1)) === 0n;
  const isWideSwap = name === 'bswap' && scalarWidth(call.type) > 32;
  return (X86_INTRINSICS.get(name) ?? Cost.basic) + Number(mustHandleZero || isWideSwap);
}

function isFreeCast({ opcode, type, value, fn }: CastInstruction): boolean {
  const { layout } = fn.module;
  const target = costTargetOf(fn.module);
  const [from, to] = [value.type, type].map((side) => Number(sizeInBits(layout, side)));
  if (opcode === 'bitcast') return type === value.type;
  if (type.kind === 'vector') return false;
  if (opcode === 'inttoptr') return layout.nativeWidths.includes(from) && from <= to;
  if (opcode === 'ptrtoint') return layout.nativeWidths.includes(to) && to >= from;
  // Writing half of a register clears the rest of it.
  if (opcode === 'zext') return target === 'x86-64' && from === 32 && to === 64;
  if (opcode !== 'trunc') return false;
  return layout.nativeWidths.includes(to) || (target !== 'none' && from <= 64);
}

/** `base + offset + scale × index`, where the scale is 0 if there is no index. */
interface AddressingMode {
  readonly baseIsGlobal: boolean;
  readonly offset: bigint;
  readonly scale: bigint;
}

/** Whether a load or store could compute this address by itself, on the module's target. */
export function isFreeAddress(address: GetElementPtr): boolean {
  const { module } = address.fn;
  const { layout } = module;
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
  return hasAddressingMode(module, { baseIsGlobal: isGlobal(address.pointer), offset, scale });
}

function hasAddressingMode(module: Module, mode: AddressingMode): boolean {
  const { baseIsGlobal, offset, scale } = mode;
  const target = costTargetOf(module);
  if (target === 'x86-64' || target === 'x86') {
    // Position-independent code reaches a global only relative to the instruction pointer.
    if (baseIsGlobal && target === 'x86-64') return scale === 0n && offset === 0n;
    return fitsSigned(offset, 32) && [0n, 1n, 2n, 4n, 8n].includes(scale);
  }
  if (baseIsGlobal) return false;
  if (/^(nvptx|amdgcn)/.test(module.triple)) return scale === 0n && fitsSigned(offset, 32);
  if (target === 'none') return offset === 0n && scale <= 1n;
  return scale === 0n ? fitsSigned(offset, 12) : offset === 0n && isPowerOfTwo(scale);
}
