import { exactly, isEqualAddress } from '../../core/analysis/lattice/value';
import type { Constant } from '../../core/ir/constants';
import type { Value } from '../../core/ir/values';
import type { PassContext } from '../pass';
import { why } from '../reason';

/** A pointer that equals the address of a variable may still belong to the object before it. */
export function mayStandFor(
  constant: Constant,
  value: Value,
  cx: Pick<PassContext, 'note'>,
): boolean {
  const isCode = constant.kind === 'function' || constant.kind === 'blockaddress';
  if (isCode || !isEqualAddress(exactly(constant))) return true;
  cx.note(why`${value} equals ${constant}, but may point just past another object, so neither is
    replaced by the other. LLVM 22 replaces it, which is wrong`);
  return false;
}
