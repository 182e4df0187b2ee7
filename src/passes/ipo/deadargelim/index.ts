/**
 * Takes from internal functions the parameters that they do not need, and the results that their
 * callers do not need.
 *
 *   define internal i32 @show(i32 %n, i32 %depth) {        define internal void @show(i32 %n) {
 *     call void @print(i32 %n)                               call void @print(i32 %n)
 *     ret i32 0                                       =>     ret void
 *   }                                                      }
 *   call i32 @show(i32 7, i32 %d)                          call void @show(i32 7)
 */
import { addressTakingUse, directCallsOf } from '../../../core/analysis/global-uses';
import { isResultKnown, mustTailCallIn } from '../../../core/analysis/global-uses';
import { poison } from '../../../core/ir/constants';
import {
  replaceAllUses,
  setDetails,
  setFunctionAttributes,
  setOperand,
} from '../../../core/ir/edit';
import type { Argument, IRFunction } from '../../../core/ir/function';
import { intrinsicOf, isMustTail } from '../../../core/ir/instruction';
import type { AttributeList } from '../../../core/ir/attributes';
import { defineModulePass, type PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { allowingPoison } from '../shared/attributes';
import { Liveness, resultTypes } from './liveness';
import { dropVariadicPart, narrowSignature } from './signature';

/** To pass one of these reads the memory that it points to, whether or not the callee does. */
const COPIED = ['byval', 'inalloca', 'preallocated'];

export const deadargelim = defineModulePass({
  name: 'deadargelim',
  className: 'DeadArgumentEliminationPass',
  summary: 'Delete unused parameters and results',
  whenIdle: 'every parameter and result is used, or belongs to a function with unknown callers',
  run(module, cx) {
    const functions = module.definitions;
    for (const fn of functions.filter(ignoresVariadicPart)) {
      cx.rewrite(why`${fn} is no longer variadic: it never calls va_start`, () =>
        dropVariadicPart(fn),
      );
    }
    const liveness = new Liveness(functions);
    for (const fn of functions) if (!liveness.whyFixed(fn)) narrow(fn, liveness, cx);
    for (const fn of functions) {
      const obstacle = liveness.whyFixed(fn);
      const unused = fn.args.filter(({ hasUses }) => !hasUses);
      if (obstacle && unused.length > 0) {
        cx.missed(why`${fn} does not use ${unused}, but keeps its signature: ${obstacle}`);
      }
      if (obstacle || fn.functionType.variadic) passPoison(fn, unused.filter(mayBePoison), cx);
    }
  },
});

function ignoresVariadicPart(fn: IRFunction): boolean {
  if (!fn.functionType.variadic || !fn.hasLocalLinkage || addressTakingUse(fn)) return false;
  if (fn.attributes.fn.has('naked')) return false;
  if (mustTailCallIn(fn) || directCallsOf(fn).some(isMustTail)) return false;
  return !fn.instructions.some((inst) => intrinsicOf(inst) === 'llvm.va_start');
}

function narrow(fn: IRFunction, liveness: Liveness, cx: PassContext<unknown>): void {
  const parameters = fn.args.filter((argument) => liveness.isLive(argument));
  const all = resultTypes(fn).map((_, index) => index);
  // To return an argument costs next to nothing, and lets the caller reuse the register.
  const returnsArgument = parameters.some(({ attributes }) => attributes.has('returned'));
  const isWhole = returnsArgument || liveness.hasFixedResult(fn);
  const results = isWhole ? undefined : all.filter((index) => liveness.isResultLive(fn, index));
  const change = narrowSignature(fn, parameters, results);
  if (!change) return;

  const dead = fn.args.filter((argument) => !liveness.isLive(argument));
  const findings: Reason[] = [];
  if (dead.length > 0) findings.push(why`nothing that it does depends on ${dead}`);
  if (results && results.length < all.length) {
    const unread = all.filter((index) => !results.includes(index)).join(', ');
    const part = results.length === 0 ? why`its result` : why`part ${unread} of its result`;
    findings.push(why`no caller needs ${part}`);
  }
  const [first = why`its result needs no struct of its own`, second] = findings;
  const cause = second ? why`${first}, and ${second}` : first;
  cx.rewrite(why`Narrowed the signature of ${fn}: ${cause}`, change);
}

function mayBePoison({ attributes }: Argument): boolean {
  return ![...COPIED, 'swifterror'].some((name) => attributes.has(name));
}

/** Where the signature has to stay, the known callers can at least stop computing the argument. */
function passPoison(fn: IRFunction, unused: readonly Argument[], cx: PassContext<unknown>): void {
  if (!isResultKnown(fn) || !fn.hasUses) return;
  const calls = directCallsOf(fn);
  for (const argument of unused) {
    const { index, type } = argument;
    const weakened = (list: AttributeList): AttributeList =>
      list.withParameter(index, allowingPoison(list.parameter(index)).without('returned'));
    const isWeak = (list: AttributeList): boolean => weakened(list).key === list.key;
    const stale = calls.filter(
      (call) => call.operand(index) !== poison(type) || !isWeak(call.details.attributes),
    );
    if (stale.length === 0 && isWeak(fn.attributes) && !argument.metadataUses?.length) continue;
    cx.rewrite(why`${fn} never uses ${argument}, so its callers may pass poison`, () => {
      replaceAllUses(argument, poison(type));
      setFunctionAttributes(fn, weakened(fn.attributes));
      for (const call of stale) {
        setOperand(call, index, poison(type));
        setDetails(call, { attributes: weakened(call.details.attributes) });
      }
    });
  }
}
