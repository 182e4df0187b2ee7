/** What the operand bundles of the inlined call mean for the calls in the copy. */
import { Builder } from '../../ir/builder';
import { bundlesOf, type BundleValues, findBundle } from '../../ir/bundles';
import { createReturn } from '../../ir/create';
import {
  erase,
  insert,
  setAttachments,
  setDebugLocation,
  setGlobalProperties,
  takeName,
} from '../../ir/edit';
import { AttributeSet } from '../../ir/attributes';
import type { IRFunction } from '../../ir/function';
import { is, isCallLike, type CallLike, type Return } from '../../ir/instruction';
import { VOID } from '../../ir/types';
import { declareIntrinsic } from '../../syntax/intrinsic-declarations';
import { callWith, type CallParts } from '../calls';
import { replaceAndErase } from '../dead-code';
import { blocksOf, type CopiedBody } from './copy-body';

export function callsIn(body: CopiedBody): CallLike[] {
  return blocksOf(body).flatMap((block) => block.instructions.filter(isCallLike));
}

/** Puts a call with other parts in the place of this one. */
export function rebuildCall(call: CallLike, parts: CallParts): CallLike {
  const rebuilt = insert(callWith(call, parts), call);
  setDebugLocation(rebuilt, call.debugLocation);
  setAttachments(rebuilt, call.attachments);
  if (rebuilt.type !== call.type) erase(call);
  else {
    takeName(rebuilt, call);
    replaceAndErase(call, rebuilt);
  }
  return rebuilt;
}

/** To leave compiled code inside the copy, a runtime needs the state of both frames. */
export function prependDeoptState(call: CallLike, body: CopiedBody): void {
  const outer = findBundle(call, 'deopt');
  if (!outer) return;
  const extended = ({ tag, values }: BundleValues): BundleValues => {
    return { tag, values: tag === 'deopt' ? [...outer, ...values] : values };
  };
  for (const inner of callsIn(body)) {
    if (findBundle(inner, 'deopt')) rebuildCall(inner, { bundles: bundlesOf(inner).map(extended) });
  }
}

/** The runtime finishes the caller too, so what it gives back is the caller's result. */
export function deoptimizeCaller(exit: Return): void {
  const { fn, previous: call, block } = exit;
  const { result } = fn.functionType;
  if (!is(call, 'call') || call.type === result || !call.calledFunction) return;
  const callee = declareIntrinsic(fn.module, 'llvm.experimental.deoptimize', [result]);
  const { callingConvention } = call.calledFunction.properties;
  setGlobalProperties(callee, { callingConvention });
  erase(exit);
  const attributes = call.details.attributes.withResult(AttributeSet.EMPTY);
  const details = { functionType: callee.functionType, callingConvention, attributes };
  const rebuilt = rebuildCall(call, { callee, details });
  new Builder(block).add(createReturn(result === VOID ? undefined : rebuilt));
}

/** The token by which a convergent function names the threads that entered it together. */
export function entryTokenOf({ entry }: Pick<IRFunction, 'entry'>): CallLike | undefined {
  return entry.instructions.filter(isCallLike).find(({ intrinsic }) => {
    return intrinsic === 'llvm.experimental.convergence.entry';
  });
}

export function passConvergenceToken(call: CallLike, body: CopiedBody): void {
  const outer = findBundle(call, 'convergencectrl')?.[0];
  const inner = outer && entryTokenOf(body);
  if (outer && inner) replaceAndErase(inner, outer);
}

/** A `musttail` call in a variadic function passes on the variable arguments, unseen. */
export function forwardVariableArguments(call: CallLike, body: CopiedBody): void {
  const fixed = call.details.functionType.parameters.length;
  const extra = call.args.slice(fixed);
  if (extra.length === 0) return;
  const tail = call.details.tail === 'notail' ? '' : call.details.tail;
  for (const inner of callsIn(body)) {
    if (inner.details.tail !== 'musttail') continue;
    const attributes = extra.reduce((list, _, index) => {
      const set = call.details.attributes.parameter(fixed + index);
      return list.withParameter(inner.argumentCount + index, set);
    }, inner.details.attributes);
    rebuildCall(inner, { args: [...inner.args, ...extra], details: { attributes, tail } });
  }
}
