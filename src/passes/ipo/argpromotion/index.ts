/**
 * Passes a value in place of a pointer to it, to an internal function that only loads it.
 *
 *   define internal i32 @next(ptr %p) {        define internal i32 @next(i32 %p.0.val) {
 *     %v = load i32, ptr %p               =>     %r = add i32 %p.0.val, 1
 *     %r = add i32 %v, 1
 *
 * The load moves to each caller. There it often meets the store that it reads, and an alloca that
 * existed only for the call can go.
 */
import { directCallsOf, liveUses } from '../../../core/analysis/global-uses';
import { haveSameProcessor } from '../../../core/facts/target/inlining';
import type { AttributeList } from '../../../core/ir/attributes';
import { setDetails, setFunctionAttributes } from '../../../core/ir/edit';
import type { Argument, IRFunction } from '../../../core/ir/function';
import type { CallLike } from '../../../core/ir/instruction';
import { defineSccPass, type PassContext } from '../../pass';
import { why } from '../../reason';
import { promote } from '../../shared/promotion/promote';
import { partsOf, type Part } from './parts';
import { passByValue } from './promote';

export const argpromotion = defineSccPass({
  name: 'argpromotion',
  summary: 'Pass values in place of pointers to internal functions that only load them',
  whenIdle: 'no internal function that is only ever called has a pointer argument',
  className: 'ArgumentPromotionPass',
  run(functions, cx) {
    // A part may itself be a pointer that is only loaded from.
    for (let hasChanged = true; hasChanged;) {
      const results = functions.map((fn) => promoteArguments(fn, functions.length > 1, cx));
      hasChanged = results.includes(true);
    }
  },
});

/** All its calls, if its type may be changed. */
function callsOf(fn: IRFunction): CallLike[] | undefined {
  const { attributes, functionType, hasLocalLinkage } = fn;
  if (!hasLocalLinkage || functionType.variadic || attributes.fn.has('naked')) return undefined;
  if (attributes.parameters.some((set) => set.has('inalloca'))) return undefined;
  const calls = directCallsOf(fn);
  if (calls.length < liveUses(fn).length) return undefined;
  // The two ends of a musttail call must have the same type.
  const isPinned = [...calls, ...fn.instructions].some(
    ({ details }) => details.tail === 'musttail',
  );
  return isPinned ? undefined : calls.reverse();
}

function promoteArguments(fn: IRFunction, isInCycle: boolean, cx: PassContext<unknown>): boolean {
  const pointers = fn.args.filter(({ type }) => type.kind === 'pointer');
  const calls = pointers.length > 0 && callsOf(fn);
  if (!calls) return false;
  const isRecursive = isInCycle || calls.some((call) => call.fn === fn);
  const plan = new Map<Argument, Part[]>();
  for (const pointer of pointers) {
    if (pointer.attributes.has('sret')) dropStructReturn(pointer, calls, cx);
    const parts = partsOf(pointer, calls, isRecursive);
    if (!Array.isArray(parts)) cx.missed(why`${pointer} stays a pointer: ${parts}`);
    else if (calls.every((call) => haveSameProcessor(call.fn, fn))) plan.set(pointer, parts);
  }
  if (plan.size === 0) return false;
  const reason = why`${fn} only loads through ${[...plan.keys()]}, so its callers now do that and
    pass the values`;
  cx.rewrite(reason, () => promote(passByValue(fn, plan, calls), cx));
  return true;
}

/** No convention binds a function whose calls are all known, and `sret` takes up a register. */
function dropStructReturn(
  pointer: Argument,
  calls: readonly CallLike[],
  cx: PassContext<unknown>,
): void {
  const { fn, index } = pointer;
  const plain = (list: AttributeList): AttributeList =>
    list.withParameter(index, list.parameter(index).without('sret').with({ name: 'noalias' }));
  cx.rewrite(why`${pointer} need not be sret, since all calls of ${fn} are known`, () => {
    setFunctionAttributes(fn, plain(fn.attributes));
    for (const call of calls) setDetails(call, { attributes: plain(call.details.attributes) });
  });
}
