/** A parameter for which every call passes the same constant is that constant. */
import { directCallsOf } from '../../../core/analysis/global-uses';
import { numberAttribute, type AttributeList } from '../../../core/ir/attributes';
import { replaceAllUses, setDetails, setFunctionAttributes } from '../../../core/ir/edit';
import type { Argument, IRFunction } from '../../../core/ir/function';
import { accessTo, declaredEffects, effectsOn } from '../../../core/ir/memory-effects';
import { isConstant } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { constantIn } from '../../scalar/sccp/rewrite';
import type { Solver } from '../../scalar/sccp/solver';

export function replaceParameters(fn: IRFunction, solver: Solver, cx: PassContext<unknown>): void {
  for (const parameter of fn.args.filter(({ hasUses }) => hasUses)) {
    const constant = constantIn(parameter.type, (field) => solver.stateOf(parameter, field));
    if (!constant) {
      if (!cx.isQuiet && fn.hasLocalLinkage) explainDisagreement(parameter, cx);
      continue;
    }
    cx.rewrite(why`${parameter} is ${constant} in every call of ${fn} that can run`, () => {
      replaceAllUses(parameter, constant);
      if (parameter.type.kind === 'pointer') allowOtherMemory(fn);
    });
  }
}

/** What the function reached through an argument, it now reaches by name. */
function allowOtherMemory(fn: IRFunction): void {
  const widened = (list: AttributeList): AttributeList => {
    const old = declaredEffects(list.fn);
    const effects = old | effectsOn('other', accessTo(old, 'argmem'));
    return effects === old
      ? list
      : list.withFunction(list.fn.with(numberAttribute('memory', effects)));
  };
  setFunctionAttributes(fn, widened(fn.attributes));
  for (const call of directCallsOf(fn)) {
    const attributes = widened(call.details.attributes);
    if (attributes !== call.details.attributes) setDetails(call, { attributes });
  }
}

function explainDisagreement(parameter: Argument, cx: PassContext<unknown>): void {
  const passed = directCallsOf(parameter.fn).map((call) => ({
    value: call.operand(parameter.index),
    caller: call.fn,
  }));
  const first = passed.findLast(({ value }) => isConstant(value));
  const other = passed.findLast(({ value }) => value !== first?.value && value !== parameter);
  if (!first || !other) return;
  cx.missed(why`${parameter} is not a constant: ${first.caller} passes ${first.value}, but
    ${other.caller} passes ${other.value}`);
}

export function explainUnknownCallers(fn: IRFunction, cx: PassContext<unknown>): void {
  const calls = cx.isQuiet ? [] : directCallsOf(fn);
  if (calls.length === 0) return;
  const cause = fn.hasLocalLinkage ? 'its address is taken' : 'other modules may call it too';
  for (const parameter of fn.args.filter(({ hasUses }) => hasUses)) {
    const value = calls[0].operand(parameter.index);
    if (isConstant(value) && calls.every((call) => call.operand(parameter.index) === value)) {
      cx.missed(why`${parameter} is ${value} in every call of ${fn} in sight, but ${cause}`);
    }
  }
}
