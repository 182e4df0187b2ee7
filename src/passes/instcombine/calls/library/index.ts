/**
 * The functions of C's library, but for its mathematics. A call with constant arguments is worked
 * out, or becomes a simpler call.
 *
 *   printf("hello\n")     =>     puts("hello")
 *   strcpy(p, "abc")      =>     memcpy(p, "abc", 4)
 */
import {
  calledLibraryFunction,
  isNoBuiltin,
  type LibraryName,
} from '../../../../core/facts/library';
import type { CallLike } from '../../../../core/ir/instruction';
import { isMemset, isVolatile } from '../../../../core/ir/memory-operations';
import { why } from '../../../reason';
import { combine, type Combines } from '../../combine';
import { isLikeC } from '../callees';
import { CHECKED_FOLDS } from './checked';
import { COMPARISON_FOLDS } from './comparisons';
import { COPY_FOLDS } from './copies';
import { LibraryBuilder, type Folds } from './fold';
import { FORMAT_FOLDS } from './formats';
import { stateWhatItImplies } from './implied';
import { INTEGER_FOLDS } from './integers';
import { LENGTH_FOLDS } from './lengths';
import { MEMORY_SEARCH_FOLDS } from './memory-searches';
import { OUTPUT_FOLDS } from './output';
import { STRING_SEARCH_FOLDS } from './string-searches';

const FOLDS: Folds = {
  ...LENGTH_FOLDS,
  ...COPY_FOLDS,
  ...COMPARISON_FOLDS,
  ...STRING_SEARCH_FOLDS,
  ...MEMORY_SEARCH_FOLDS,
  ...INTEGER_FOLDS,
  ...OUTPUT_FOLDS,
  ...FORMAT_FOLDS,
  ...CHECKED_FOLDS,
};

/** These never become calls, so how they are called does not matter. */
const ALWAYS_INLINE: readonly LibraryName[] = ['abs', 'labs', 'llabs', 'strlen'];

/** A call that is marked `musttail` or `notail` must stay just that call. */
export function mayChange({ details }: CallLike): boolean {
  return details.tail !== 'musttail' && details.tail !== 'notail';
}

export const LIBRARY_CALLS: Combines = [
  combine(['call'], (call, cx) => {
    const name = calledLibraryFunction(call);
    if (!name || !mayChange(call)) return false;
    const { callingConvention, functionType } = call.details;
    if (!isLikeC(callingConvention, functionType, cx.fn.module) && !ALWAYS_INLINE.includes(name)) {
      return false;
    }
    if (stateWhatItImplies(call, name, cx)) return true;
    const found = FOLDS[name]?.(call, cx);
    if (!found) return false;
    const reason = why`Replaced ${call}, a call of ${name}: ${found.because}`;
    return cx.erase(call, reason, () => found.make(new LibraryBuilder(call)));
  }),
  combine(
    ['memcpy', 'memmove', 'memset'],
    (call, cx) =>
      mayChange(call) &&
      !isVolatile(call) &&
      !isNoBuiltin(call) &&
      stateWhatItImplies(call, isMemset(call) ? 'memset' : 'memcpy', cx),
  ),
];
