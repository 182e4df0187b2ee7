/** Who can see a global: the uses that this module has of it, and whether there may be others. */
import { isComposite } from '../ir/constants';
import { callsIntrinsic } from '../facts/intrinsics';
import type { IRFunction } from '../ir/function';
import type { GlobalValue, GlobalVariable } from '../ir/globals';
import {
  intrinsicOf,
  is,
  isCallLike,
  type CallLike,
  type Load,
  type Store,
  isMustTail,
} from '../ir/instruction';
import { isVolatile } from '../ir/memory-operations';
import type { Use } from '../ir/use';
import type { User, Value } from '../ir/values';

const DISCARDABLE = ['private', 'internal', 'linkonce', 'linkonce_odr', 'available_externally'];

/** Whether it may go if this module does not use it: any other that does has a copy of its own. */
export function isDiscardable({ properties }: GlobalValue): boolean {
  return DISCARDABLE.includes(properties.linkage);
}

/**
 * Whether this very definition is the one that the program ends up with. For `linkonce_odr` the
 * linker may pick another module's copy, which means the same but may be optimized differently.
 */
export function isExactDefinition(global: GlobalValue): boolean {
  if (global.kind === 'function' && global.attributes.fn.has('nobuiltin')) return false;
  const isStrong = global.hasLocalLinkage || global.properties.linkage === 'external';
  return isStrong && !global.isDeclaration;
}

/** A constant outlives its last use. Until it is collected, it is a user that does not count. */
function isLive({ user }: Use): boolean {
  return !isComposite(user) || hasLiveUses(user);
}

export function hasLiveUses(value: Value, atLeast = 1): boolean {
  let count = 0;
  for (let use = value.firstUse; use; use = use.next) {
    if (isLive(use) && ++count === atLeast) return true;
  }
  return false;
}

export function liveUses(value: Value): Use[] {
  return value.uses.filter(isLive);
}

/** The call, if the use is its callee. */
export function callAt({ user, index }: Use): CallLike | undefined {
  return isCallLike(user) && index === user.operandCount - 1 ? user : undefined;
}

/** The calls that name the function, and give it its own type. */
export function directCallsOf(fn: IRFunction): CallLike[] {
  return fn.uses.flatMap((use) => {
    const call = callAt(use);
    return call?.calledFunction ? call : [];
  });
}

/** A use by which the function may be called in ways that cannot be seen. */
export function addressTakingUse(fn: IRFunction): Use | undefined {
  return fn.uses.find(
    (use) => isLive(use) && !callAt(use)?.calledFunction && !callsIntrinsic(use.user, 'assumeLike'),
  );
}

export function areAllCallersKnown(fn: IRFunction): boolean {
  return fn.hasLocalLinkage && !addressTakingUse(fn);
}

/** Whether what its `ret` instructions return is what its callers get. */
export function isResultKnown(fn: IRFunction): boolean {
  return isExactDefinition(fn) && !fn.attributes.fn.has('naked');
}

/** The load or store, if the use is its address. */
export function accessAt({ user, index }: Use): Load | Store | undefined {
  return is(user, 'load') || (is(user, 'store') && index === 1) ? user : undefined;
}

/** Whether it is only ever loaded and stored as a whole, by name, and in this module. */
export function areAllAccessesKnown(variable: GlobalVariable): boolean {
  if (variable.properties.isConstant || !variable.hasLocalLinkage) return false;
  if (!variable.definitiveInitializer) return false;
  return liveUses(variable).every((use) => {
    const access = accessAt(use);
    if (!access || isVolatile(access)) return false;
    return (access.opcode === 'load' ? access : access.value).type === variable.valueType;
  });
}

/** The `musttail` call that it makes, which ties its signature to that of the callee. */
export function mustTailCallIn(fn: IRFunction): CallLike | undefined {
  return fn.instructions.filter(isCallLike).find(isMustTail);
}

const DERIVING = ['getelementptr', 'bitcast', 'addrspacecast'];

/** Whether its result points into the same object as its pointer operand. */
export function derivesAddress(user: User): boolean {
  if (user.kind !== 'instruction' && user.kind !== 'expression') return false;
  return DERIVING.includes(user.opcode) || intrinsicOf(user) === 'llvm.threadlocal.address';
}
