/** Calls that free memory. */
import { stripPointerCasts } from '../../../core/analysis/alias/objects';
import { jumpTarget } from '../../../core/analysis/block-shape';
import { factOnEdge } from '../../../core/analysis/values/assumptions';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { calledLibraryFunction } from '../../../core/facts/library';
import { allocatorOf, freedPointer } from '../../../core/facts/library/allocators';
import { numberAttribute } from '../../../core/ir/attributes';
import { isNullValue, isUndefOrPoison } from '../../../core/ir/constants';
import { move, setDetails } from '../../../core/ir/edit';
import { is, type CallLike } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { markUnreachable } from '../control/unreachable';

/** `if (p) free(p)` is shorter as `free(p)`, which does nothing with null. */
function hoistAboveNullTest(call: CallLike, pointer: Value, cx: Combiner): boolean {
  const { block } = call;
  const [source, after] = [block.singlePredecessor, jumpTarget(block)];
  if (!source || !after || call.previous || call.next !== block.terminator) return false;
  const test = comparisonOf(factOnEdge(source, block)?.condition ?? call);
  if (!test || !isEqualityPredicate(test.predicate) || !isNullValue(test.right)) return false;
  if (test.left !== pointer && test.left !== stripPointerCasts(pointer)) return false;
  if (source.successors[test.predicate === 'eq' ? 0 : 1] !== after) return false;
  return cx.change(call, why`${call} does nothing with null, so it moves above the test`, () => {
    move(call, source.terminator);
    const { attributes } = call.details;
    let promises = attributes.parameter(0).without('nonnull');
    const bytes = promises.number('dereferenceable');
    if (bytes) {
      promises = promises
        .without('dereferenceable')
        .with(numberAttribute('dereferenceable_or_null', bytes));
    }
    setDetails(call, { attributes: attributes.withParameter(0, promises) });
  });
}

export const FREE = combine(['call'], (call, cx) => {
  const pointer = freedPointer(call);
  if (!pointer) return false;
  if (isUndefOrPoison(pointer)) {
    return cx.erase(call, why`${call} frees ${pointer}, so it never runs`, markUnreachable);
  }
  if (isNullValue(pointer)) return cx.erase(call, why`${call} frees null, which does nothing`);
  if (is(pointer, 'call') && pointer.hasOneUse) {
    const { action, pointer: old } = allocatorOf(pointer) ?? {};
    if (action === 'realloc' && old !== undefined) {
      const reason = why`${pointer} resizes memory that is only freed`;
      return cx.erase(pointer, reason, () => pointer.operand(old));
    }
  }
  const isForSize = cx.fn.attributes.fn.has('minsize') && calledLibraryFunction(call) === 'free';
  return isForSize && hoistAboveNullTest(call, pointer, cx);
});
