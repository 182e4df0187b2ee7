/** What the language does not let a delta replace, and what can stand in where it does. */
import { isComposite, nullValue, poison, type Constant } from '../../core/ir/constants';
import { setOperand, setUse } from '../../core/ir/edit';
import { argumentAttribute } from '../../core/ir/effects';
import type { IRFunction } from '../../core/ir/function';
import { is, isCallLike, type CallLike, type Instruction } from '../../core/ir/instruction';
import { isReserved } from '../../core/ir/intrinsics';
import type { Type } from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import { isConstant, type Value } from '../../core/ir/values';
import { canOperandVary, isSwiftError } from '../../core/transform/merge-instructions';

const HAS_ZERO =
  /^(spirv\.(?!Image$|SignedImage$|Type$|IntegralConstant$|Literal$)|aarch64\.svcount$|riscv\.vector\.tuple$)/;

export function hasZero(type: Type): boolean {
  return type.kind !== 'target' || HAS_ZERO.test(type.name);
}

/** What stands in for a value that is gone. */
export function standIn(type: Type): Constant {
  return hasZero(type) ? nullValue(type) : poison(type);
}

/** Whether values of the type can be passed, returned and replaced by constants. */
export function isOrdinary({ kind }: Type): boolean {
  return !['void', 'label', 'metadata', 'token', 'x86_amx'].includes(kind);
}

/**
 * Convergence is controlled in all of a function or in none of it, by rules about where these are.
 */
export function isControlToken(inst: Instruction): boolean {
  return isCallLike(inst) && inst.callee.name.startsWith('llvm.experimental.convergence.');
}

export function isCallee({ user, index }: Use): boolean {
  return user.kind === 'instruction' && isCallLike(user) && index === user.operandCount - 1;
}

/** The calls that name the function as their callee, whatever type they give it. */
export function callsOf(fn: IRFunction): CallLike[] {
  return fn.uses.filter(isCallee).map(({ user }) => user as CallLike);
}

export function isMustTail(value: Value | undefined): boolean {
  return is(value, 'call') && value.details.tail === 'musttail';
}

/** Whether a `ret` or a cast must follow the call above it, and pass its result on. */
export function followsTailCall(inst: Instruction): boolean {
  const above = is(inst.previous, 'bitcast') ? inst.previous.previous : inst.previous;
  return isMustTail(above) || (is(above, 'call') && isDeoptimization(above));
}

export function isDeoptimization(call: CallLike): boolean {
  return call.intrinsic === 'llvm.experimental.deoptimize';
}

/** A `musttail` call needs its caller and callee to keep the same signature. */
export function isInTailCall(fn: IRFunction): boolean {
  return callsOf(fn).some(isMustTail) || fn.blocks.some((b) => followsTailCall(b.terminator));
}

/** Whether any other value of its type could be this operand, and the instruction stay valid. */
export function isReplaceable(use: Use): boolean {
  const { user, index, value } = use;
  if (user.kind !== 'instruction' || !isOrdinary(value.type) || isCallee(use)) return false;
  if (user.opcode === 'alloca') return true;
  if (user.info.pad || !canOperandVary(user, index)) return false;
  if (user.opcode === 'ret' || user.opcode === 'bitcast') return !followsTailCall(user);
  return !isCallLike(user) || !mayNeedThisOperand(user, index);
}

function mayNeedThisOperand(call: CallLike, index: number): boolean {
  if (index >= call.argumentCount) return call.intrinsic !== 'llvm.assume' && isPinningBundle(call);
  if (argumentAttribute(call, index, 'preallocated')) return true;
  if (call.intrinsic === 'llvm.assume') return call.details.bundles.length > 0;
  if (!isReserved(call.callee) || !isConstant(call.operand(index))) return false;
  // Which arguments of a target's intrinsic must be constants is not known here.
  return call.intrinsic === undefined || call.intrinsic.startsWith('llvm.experimental.gc.');
}

function isPinningBundle({ details }: CallLike): boolean {
  return details.bundles.some(({ tag }) => ['ptrauth', 'kcfi', 'gc-live'].includes(tag));
}

/** Intrinsics that are invalid unless they are given a real alloca or global. */
const NEEDS_ITS_OBJECT =
  /^llvm\.(threadlocal|gcroot|localescape|localrecover|stackprotector|init\.trampoline|icall|coro\.id|instrprof|experimental\.gc\.statepoint)/;

/** Whether something would become invalid if the value gave way to a constant. */
export function isIndispensable(value: Value): boolean {
  if (isSwiftError(value)) return value.hasUses;
  for (let use = value.firstUse; use; use = use.next) {
    const { user } = use;
    if (user.kind !== 'instruction' || !isCallLike(user)) continue;
    if (isCallee(use)) {
      if (user.details.attributes.fn.has('speculatable')) return true;
      continue;
    }
    if (NEEDS_ITS_OBJECT.test(user.callee.name)) return true;
    if (user.details.bundles.some(({ tag }) => tag === 'clang.arc.attachedcall')) return true;
  }
  return false;
}

/** Whether an alias or ifunc leads to it, which requires it to be a definition. */
export function isAliased(value: Value): boolean {
  const holders = new Set([value]);
  for (const holder of holders) {
    for (let use = holder.firstUse; use; use = use.next) {
      if (use.user.kind === 'alias' || use.user.kind === 'ifunc') return true;
      if (isComposite(use.user)) holders.add(use.user);
    }
  }
  return false;
}

/** A phi must have one value for each block, however many edges come from there. */
export function replaceUse(use: Use, value: Value): void {
  const { user } = use;
  if (user.kind !== 'instruction' || user.opcode !== 'phi') return setUse(use, value);
  const from = user.incomingBlocks[use.index];
  user.incomingBlocks.forEach((block, index) => block === from && setOperand(user, index, value));
}
