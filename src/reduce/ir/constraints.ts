/** What the language does not let a delta delete or replace. */
import { callAt } from '../../core/analysis/global-uses';
import { bundlesOf } from '../../core/ir/bundles';
import { CALLING_CONVENTIONS } from '../../core/ir/calling-conventions';
import { isComposite } from '../../core/ir/constants';
import { isCallLike, type CallLike, type Instruction } from '../../core/ir/instruction';
import { argumentAttribute } from '../../core/ir/effects';
import { isReserved } from '../../core/ir/intrinsics';
import { I1 } from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import { isConstant, type Value } from '../../core/ir/values';
import { canOperandVary, isSwiftError } from '../../core/transform/fixed-operands';
import { followsTailCall } from './calls';
import { isOrdinary } from './stand-ins';

/** If it has parameters, the first must be `byval`. */
export const INTERRUPT_HANDLER = CALLING_CONVENTIONS.get('x86_intrcc');

/** Convergence is controlled in all of a function or in none, by rules about where these are. */
export function isControlToken(inst: Instruction): boolean {
  return isCallLike(inst) && inst.callee.name.startsWith('llvm.experimental.convergence.');
}

/** Whether any other value of its type could be this operand, and the instruction stay valid. */
export function isReplaceable(use: Use): boolean {
  const { user, index, value } = use;
  if (user.kind !== 'instruction' || !isOrdinary(value.type) || callAt(use)) return false;
  if (user.opcode === 'alloca') return true;
  if (isCallLike(user) && index >= user.argumentCount) return !isPinnedByBundle(user, value);
  if (isCallLike(user) && argumentAttribute(user, index, 'inalloca')) return true;
  if (user.opcode === 'catchpad' || user.opcode === 'cleanuppad') return true;
  if (user.info.pad || !canOperandVary(user, index)) return false;
  if (user.opcode === 'ret' || user.opcode === 'bitcast') return !followsTailCall(user);
  return !isCallLike(user) || !mayNeedThisOperand(user, index);
}

function mayNeedThisOperand(call: CallLike, index: number): boolean {
  if (call.intrinsic === 'llvm.assume') return call.details.bundles.length > 0;
  if (!isReserved(call.callee) || !isConstant(call.operand(index))) return false;
  // Which arguments of a target's intrinsic must be constants is not known here.
  return call.intrinsic === undefined || call.intrinsic.startsWith('llvm.experimental.gc.');
}

/** Whether the value is in a bundle that asks more of an operand than its type. */
function isPinnedByBundle(call: CallLike, value: Value): boolean {
  if (call.intrinsic === 'llvm.assume') return isConstant(value);
  if (isReserved(call.callee) || isSwiftError(value)) return true;
  return bundlesOf(call).some(({ tag, values }) => PINNING.includes(tag) && values.includes(value));
}

const PINNING = ['ptrauth', 'kcfi', 'gc-live', 'clang.arc.attachedcall'];

/** Whether it must be a constant, but any will do: a landing pad's clause, an intrinsic's flag. */
export function takesAnyConstant({ user, index, value }: Use): boolean {
  if (user.kind !== 'instruction') return false;
  if (user.opcode === 'landingpad') return true;
  if (!isCallLike(user) || !user.intrinsic || value.type !== I1) return false;
  return !!argumentAttribute(user, index, 'immarg');
}

/** Intrinsics that are invalid unless they are given a real alloca or global. */
const NEEDS_ITS_OBJECT = new RegExp(
  String.raw`^llvm\.(threadlocal|gcroot|localescape|localrecover|stackprotector|icall|instrprof|` +
    String.raw`init\.trampoline|coro\.id|experimental\.gc\.statepoint)`,
);

/** Whether something would become invalid if the value gave way to a constant. */
export function isIndispensable(value: Value): boolean {
  if (isSwiftError(value)) return value.hasUses;
  for (let use = value.firstUse; use; use = use.next) {
    const { user } = use;
    if (user.kind !== 'instruction' || !isCallLike(user)) continue;
    if (callAt(use)) {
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
