/**
 * A few function passes change a global that other functions use too: they give a library function
 * its attributes when they add a call of it, or raise the alignment of a variable. A function that
 * uses such a global cannot take its turn ahead of those that may change it.
 */
import { constantsWithin } from '../../core/analysis/call-graph/edges';
import type { IRFunction } from '../../core/ir/function';
import type { GlobalValue } from '../../core/ir/globals';
import { isConstant, isGlobal } from '../../core/ir/values';
import { realignableVariable } from '../../core/transform/alignment';
import { lacksLibraryAttributes } from '../../core/transform/library-calls';
import type { Pipeline } from '../../pipeline/tree';

const ADD_LIBRARY_CALLS = ['instcombine', 'dse', 'loop-idiom'];
const REALIGN = ['instcombine', 'memcpyopt'];

/** Itself among them, and those in the tables that it names. */
export function globalsUsedBy(fn: IRFunction): GlobalValue[] {
  const constants = fn.instructions.flatMap(({ operands }) => operands.filter(isConstant));
  return [fn, ...constantsWithin(new Set(constants)).filter(isGlobal)];
}

/** Whether the turn of a function for which `isEarlier` holds could change the global. */
export function mayBeChanged(
  global: GlobalValue,
  { steps }: Pipeline,
  isEarlier: (fn: IRFunction) => boolean,
): boolean {
  const hasAny = (names: readonly string[]): boolean =>
    steps.some(({ pass }) => names.includes(pass.name));
  if (global.kind === 'function')
    return hasAny(ADD_LIBRARY_CALLS) && lacksLibraryAttributes(global);
  if (!hasAny(REALIGN) || !realignableVariable(global)) return false;
  return global.users.some((user) => user.kind !== 'instruction' || isEarlier(user.fn));
}
