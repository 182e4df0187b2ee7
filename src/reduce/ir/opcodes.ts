/** Replaces instructions by ones that ask less of the compiler: a division, say, by a product. */
import { constantInt, floatOfType, nullValue } from '../../core/ir/constants';
import {
  createBinary,
  createCall,
  createLoad,
  createStore,
  createUnary,
  plainAccess,
  plainCall,
} from '../../core/ir/create';
import {
  erase,
  insert,
  replaceAllUses,
  setAttachments,
  setDebugLocation,
  takeName,
} from '../../core/ir/edit';
import { FAST_MATH, Flag } from '../../core/ir/flags';
import {
  is,
  isBinary,
  type CallLike,
  type Instruction,
  isMustTail,
} from '../../core/ir/instruction';
import { isReserved, type IntrinsicName } from '../../core/ir/intrinsics';
import type { BinaryOpcode } from '../../core/ir/opcodes';
import { abiAlignment, isSized } from '../../core/ir/type-layout';
import { I32, PTR, scalarType, scalarWidth, VOID, type Type } from '../../core/ir/types';
import { isConstant, type Value } from '../../core/ir/values';
import { floatOfInteger } from '../../core/numeric/float';
import { declareIntrinsic } from '../../core/syntax/intrinsic-declarations';
import { isSwiftError } from '../../core/transform/fixed-operands';
import { instructionDelta } from './delta';
import { isOrdinary } from './stand-ins';

/** Makes the instruction that takes another's place. */
type Maker = () => Instruction;

export const opcodes = instructionDelta(
  'opcodes',
  'Replace calls and costly operations by simple ones',
  function* (inst) {
    if (!makerFor(inst)) return;
    yield () => {
      // Its operands may have been replaced since it was found.
      const simpler = makerFor(inst)?.();
      if (simpler) replace(inst, simpler);
    };
  },
);

/** Attachments that only some opcodes may have. */
const OF_CALLS = ['prof', 'callsite', 'memprof', 'callee_type', 'alloc_token'];
const OF_ACCESSES = ['range', 'tbaa', 'noalias.addrspace', 'mmra'];

function suits(kind: string, simpler: Instruction): boolean {
  const isAccess = is(simpler, 'load') || is(simpler, 'store');
  return !OF_CALLS.includes(kind) && (isAccess || !OF_ACCESSES.includes(kind));
}

function replace(inst: Instruction, simpler: Instruction): void {
  setDebugLocation(insert(simpler, inst), inst.debugLocation);
  const attachments = inst.attachments.filter(({ kind }) => suits(kind, simpler));
  setAttachments(simpler, attachments);
  takeName(simpler, inst);
  if (inst.type !== VOID) replaceAllUses(inst, simpler);
  erase(inst);
}

const SIMPLER: Partial<Record<BinaryOpcode, BinaryOpcode>> = {
  add: 'or',
  sub: 'or',
  udiv: 'mul',
  sdiv: 'mul',
  urem: 'mul',
  srem: 'mul',
  fdiv: 'fmul',
  frem: 'fmul',
};

function makerFor(inst: Instruction): Maker | undefined {
  if (isBinary(inst)) {
    // An operation on constants asks nothing of the compiler as it is.
    const opcode = inst.operands.every(isConstant) ? undefined : SIMPLER[inst.opcode];
    return opcode && (() => createBinary(opcode, inst.left, inst.right, inst.flags & FAST_MATH));
  }
  if (!is(inst, 'call') || isMustTail(inst)) return undefined;
  if (isReserved(inst.callee)) return forIntrinsic(inst);
  if (inst.args.some((arg) => isSwiftError(arg) || !isOrdinary(arg.type))) return undefined;
  return asOperator(inst) ?? (inst.type === VOID ? asStore(inst) : asLoad(inst));
}

function forIntrinsic({ callee, args, type, flags }: CallLike): Maker | undefined {
  if (args.every(isConstant)) return undefined;
  if (callee.name.startsWith('llvm.sqrt.')) {
    return () => createBinary('fmul', args[0], floatOfType(type, floatOfInteger(2n)), flags);
  }
  const isProductLike = /^llvm\.((min|max)(num|imum)\.|amdgcn\.fmul\.legacy)/.test(callee.name);
  return isProductLike ? () => createBinary('fmul', args[0], args[1], flags) : undefined;
}

/** For a call whose arguments all have the type of its result. */
function asOperator(call: CallLike): Maker | undefined {
  const { args, type, flags } = call;
  const { kind } = scalarType(type);
  if ((kind !== 'integer' && kind !== 'float') || args.some((arg) => arg.type !== type)) {
    return undefined;
  }
  const isFloat = kind === 'float';
  const intrinsic = (name: IntrinsicName): Maker => {
    return () => {
      const callee = declareIntrinsic(call.fn.module, name, [type]);
      return createCall(callee, args, plainCall(callee.functionType), flags);
    };
  };
  if (args.length === 3) return intrinsic(isFloat ? 'llvm.fma' : 'llvm.fshl');
  if (args.length === 1 && !isFloat) {
    return scalarWidth(type) % 16 === 0 ? intrinsic('llvm.bswap') : undefined;
  }
  if (args.every(isConstant)) return undefined;
  if (args.length === 2) {
    return () => createBinary(isFloat ? 'fmul' : 'and', args[0], args[1], flags);
  }
  return args.length === 1 ? () => createUnary('fneg', args[0], flags) : undefined;
}

const isPointer = ({ type }: Value): boolean => type.kind === 'pointer';
const fitsInMemory = (type: Type): boolean => isOrdinary(type) && isSized(type);

function asLoad({ args, type, fn }: CallLike): Maker | undefined {
  if (args.length > 1 || !args.every(isPointer) || !fitsInMemory(type)) return undefined;
  const access = plainAccess(abiAlignment(fn.module.layout, type));
  return () => createLoad(type, args[0] ?? nullValue(PTR), access, Flag.volatile);
}

function asStore({ args, fn }: CallLike): Maker | undefined {
  const at = args.findIndex(isPointer);
  const [value = constantInt(I32, 0), ...others] = args.filter((_, index) => index !== at);
  if (others.length > 0 || !fitsInMemory(value.type)) return undefined;
  const access = plainAccess(abiAlignment(fn.module.layout, value.type));
  return () => createStore(value, args[at] ?? nullValue(PTR), access, Flag.volatile);
}
