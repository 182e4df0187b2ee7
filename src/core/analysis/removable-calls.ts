/** Calls that claim an effect, but one that nothing can miss if their result is unused. */
import { isNullValue, isUndefOrPoison } from '../ir/constants';
import { callHas, willReturn } from '../ir/effects';
import type { IRFunction } from '../ir/function';
import type { CallLike } from '../ir/instruction';
import { AllocationKind, allocationKindOf } from './allocation';
import { foldOperation } from './fold';
import { calledBuiltin } from './fold/calls';
import { settingsOf } from './simplify/strict-floats';

/** Others, such as `malloc` and `free`, are known only by their `allockind`. */
const ALLOCATORS = /^(strn?dup|_Zn[wa][mj](St11align_val_t)?(RKSt9nothrow_t)?)$/;

export function hasUnobservableEffect(call: CallLike): boolean {
  const callee = call.calledFunction;
  if (!callee) return false;
  if (call.intrinsic) {
    return (
      call.intrinsic.startsWith('llvm.experimental.constrained.') &&
      !settingsOf(call).includes('fpexcept.strict')
    );
  }
  const kind = allocationKindOf(call);
  if (kind & AllocationKind.alloc || callsLibraryAllocator(call, callee)) return true;
  if (!willReturn(call)) return false;
  if (call.argumentCount === 1 && kind & AllocationKind.free) {
    return isNullValue(call.operand(0)) || isUndefOrPoison(call.operand(0));
  }
  return leavesErrnoAlone(call);
}

function callsLibraryAllocator(call: CallLike, callee: IRFunction): boolean {
  if (call.type.kind !== 'pointer' || !callee.isDeclaration) return false;
  if (callHas(call, 'nobuiltin') && !callHas(call, 'builtin')) return false;
  return call.fn.attributes.fn.string('no-builtins') === undefined && ALLOCATORS.test(callee.name);
}

/** A mathematical function reports no error for a NaN, nor `pow` for an infinity. */
function leavesErrnoAlone(call: CallLike): boolean {
  const name = calledBuiltin(call);
  const { args, fn } = call;
  if (name === undefined || !args.every((argument) => argument.kind === 'float')) return false;
  const categories = args.map(({ value }) => value.category);
  if (categories.includes('nan') || (name === 'pow' && categories.includes('infinity'))) {
    return true;
  }
  return foldOperation(call, fn.module.layout, fn) !== undefined;
}
