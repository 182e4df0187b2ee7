/** What a function's target can do in one instruction, or at all. */
import type { IRFunction } from '../../ir/function';
import { isReserved } from '../../ir/intrinsics';
import { pointerSizedType } from '../../ir/type-layout';
import { scalarWidth, type Type, type VectorType } from '../../ir/types';
import type { LibraryName } from '../library';
import type { MathName } from '../library/math';
import { isPositionIndependent, isX86, subtargetOf, type Family } from './subtarget';

/** The scalars that fit in a register. For an `other` target, the data layout names the integers. */
const REGISTER_TYPES: Record<Family, { integers: readonly number[]; floats: readonly string[] }> = {
  none: { integers: [], floats: [] },
  'x86-64': { integers: [8, 16, 32, 64], floats: ['half', 'float', 'double', 'x86_fp80', 'fp128'] },
  x86: { integers: [8, 16, 32], floats: ['float', 'double', 'x86_fp80'] },
  aarch64: { integers: [32, 64], floats: ['half', 'bfloat', 'float', 'double', 'fp128'] },
  arm: { integers: [32], floats: ['float', 'double'] },
  wasm: { integers: [32, 64], floats: ['float', 'double'] },
  other: { integers: [], floats: ['float', 'double'] },
};

/** The widths of vector registers, and the features that bring them. */
const VECTOR_REGISTERS: readonly [feature: string, bits: number][] = [
  ['sse2', 128],
  ['avx', 256],
  ['avx512f', 512],
  ['neon', 64],
  ['neon', 128],
  ['simd128', 128],
];

function isLegalVector(fn: IRFunction, { element, length, scalable }: VectorType): boolean {
  const { family, features } = subtargetOf(fn);
  const width = scalarWidth(element);
  if (family === 'none' || scalable || ![8, 16, 32, 64].includes(width)) return false;
  return VECTOR_REGISTERS.some(([name, bits]) => bits === width * length && features.has(name));
}

/** A legal type is one that the target has registers for. Without a target, none is. */
export function isLegalType(fn: IRFunction, type: Type): boolean {
  const { layout } = fn.module;
  const { family } = subtargetOf(fn);
  const { integers, floats } = REGISTER_TYPES[family];
  if (type.kind === 'pointer') return isLegalType(fn, pointerSizedType(layout, type));
  if (type.kind === 'vector') return isLegalVector(fn, type);
  if (type.kind === 'float') return floats.includes(type.format.name);
  if (type.kind !== 'integer') return false;
  return (family === 'other' ? layout.nativeWidths : integers).includes(type.width);
}

/** Whether a load or store of a legal type is as fast at any address as at an aligned one. */
export function hasFastMisalignedAccess(fn: IRFunction): boolean {
  const { family, features } = subtargetOf(fn);
  return family !== 'none' && family !== 'other' && !features.has('strict-align');
}

export function hasFastPopcount(fn: IRFunction): boolean {
  const subtarget = subtargetOf(fn);
  if (isX86(subtarget)) return subtarget.features.has('popcnt');
  return subtarget.family === 'aarch64' || subtarget.family === 'wasm';
}

export function hasFastSqrt(fn: IRFunction, type: Type): boolean {
  const isInHardware = type.kind === 'float' && [32, 64, 80].includes(type.format.width);
  return isInHardware && subtargetOf(fn).family !== 'other' && isLegalType(fn, type);
}

/** Whether one instruction gives both a quotient and its remainder. */
export function hasDivRem(fn: IRFunction, type: Type): boolean {
  return type.kind === 'integer' && isX86(subtargetOf(fn)) && isLegalType(fn, type);
}

/** Whether a table of pointers is better kept as 32-bit distances from the table. */
export function prefersRelativeLookupTables(fn: IRFunction): boolean {
  const subtarget = subtargetOf(fn);
  const isAppleArm = subtarget.family === 'aarch64' && subtarget.triple.includes('-apple');
  return isPositionIndependent(subtarget) && !isAppleArm;
}

/** The cycles that are lost when a branch goes the other way than was predicted. */
export function mispredictionPenalty(fn: IRFunction): number {
  return isX86(subtargetOf(fn)) ? 14 : 0;
}

/** Whether threads that run in lockstep may take different sides of a branch, as on a GPU. */
export function hasDivergentBranches(fn: IRFunction): boolean {
  return /^(amdgcn|r600|nvptx)/.test(fn.module.triple);
}

// prettier-ignore
const INLINE_FAMILIES: readonly MathName[] = [
  'copysign', 'fabs', 'fmin', 'fmax', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh',
  'cosh', 'tanh', 'sqrt', 'exp2', 'exp10', 'pow',
];

// prettier-ignore
const INLINE_FUNCTIONS: ReadonlySet<string> = new Set<LibraryName>([
  ...INLINE_FAMILIES.flatMap((name) => [name, `${name}f`, `${name}l`] as const),
  'floor', 'floorf', 'ceil', 'round', 'ffs', 'ffsl', 'abs', 'labs', 'llabs',
]);

/** False for intrinsics, and for library functions that are expected to become a few instructions. */
export function isLoweredToCall(callee: IRFunction): boolean {
  return !isReserved(callee) && (callee.hasLocalLinkage || !INLINE_FUNCTIONS.has(callee.name));
}
