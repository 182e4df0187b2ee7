/** Calls that do not fit their callee, and bundles that only an indirect call needs. */
import { AttributeList, AttributeSet } from '../../../core/ir/attributes';
import { basePointer } from '../../../core/ir/base-pointer';
import type { Builder } from '../../../core/ir/builder';
import { bundlesOf, type BundleValues } from '../../../core/ir/bundles';
import { callingConventionName } from '../../../core/ir/calling-conventions';
import { isUndefOrPoison, nullValue, poison } from '../../../core/ir/constants';
import { setAttachments, setOperand, takeName } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { CallLike } from '../../../core/ir/instruction';
import type { Module } from '../../../core/ir/module';
import { I32, type FunctionType, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import type { DataLayout } from '../../../core/target/data-layout';
import { callWith } from '../../../core/transform/calls';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { suitsType } from '../../../core/verify/value-attributes';
import { why } from '../../reason';
import { combine } from '../combine';
import { markUnreachable } from '../control/unreachable';
import { castSameBits, isSameBits } from '../../../core/transform/available-load';
import { pointsFromNull } from '../memory/non-null';
import { ANY_CALL } from './attributes';

/** An argument cannot do without these, as they say how it is passed. */
// prettier-ignore
const ABI_ATTRIBUTES = [
  'signext', 'zeroext', 'nest', 'swifterror', 'preallocated', 'inalloca', 'byval', 'sret', 'byref',
  'elementtype', 'allocptr',
];

function suitedTo(type: Type, set: AttributeSet): AttributeSet {
  return AttributeSet.of(set.all.filter((attribute) => suitsType(attribute, type)));
}

function canConvertResult(call: CallLike, type: Type, layout: DataLayout): boolean {
  if (type === call.type) return true;
  if (type.kind === 'struct') return false;
  if (!call.hasUses) return true;
  if (!isSameBits(layout, type, call.type)) return false;
  if (!call.details.attributes.result.all.every((attribute) => suitsType(attribute, type)))
    return false;
  // The cast goes where the call returns to, which must be a place for this call alone.
  const [next] = call.successors;
  return !next || (next.singlePredecessor !== undefined && next.phis.length === 0);
}

function canConvertArguments(call: CallLike, callee: IRFunction, layout: DataLayout): boolean {
  const { attributes } = call.details;
  const inMemory = (set: AttributeSet): boolean => set.has('inalloca') || set.has('preallocated');
  if (callee.attributes.parameters.some(inMemory)) return false;
  return call.args.every(({ type }, index) => {
    const [given, parameter] = [attributes.parameter(index), callee.args.at(index)];
    if (!parameter) return !callee.functionType.variadic || !given.has('sret');
    if (!isSameBits(layout, type, parameter.type) || inMemory(given) || given.has('swifterror'))
      return false;
    if (given.has('byval') !== parameter.attributes.has('byval')) return false;
    return given.all.every(
      (own) => suitsType(own, parameter.type) || !ABI_ATTRIBUTES.includes(own.name),
    );
  });
}

function convertedArguments(
  builder: Builder,
  call: CallLike,
  { functionType }: IRFunction,
): Value[] {
  const { args } = call;
  const fixed = functionType.parameters.map((type, index) =>
    index < args.length ? castSameBits(builder, args[index], type) : nullValue(type),
  );
  const extra = functionType.variadic ? args.slice(fixed.length) : [];
  // As in C, a narrow integer among the variable arguments is passed as an `int`.
  const promoted = extra.map((argument) =>
    argument.type.kind === 'integer' && argument.type.width < 32
      ? builder.cast('zext', argument, I32)
      : argument,
  );
  return [...fixed, ...promoted];
}

/** A call with the wrong type, as through an old C prototype, casts its values instead. */
export const MISMATCHED_CALLEE = combine(['call', 'invoke'], (call, cx) => {
  if (call.calledFunction || call.details.tail === 'musttail') return false;
  const callee = basePointer(call.callee);
  // A declaration may itself be the one that is wrong.
  if (callee.kind !== 'function' || callee.isDeclaration) return false;
  if (callee.attributes.fn.has('naked') || callee.attributes.fn.string('thunk') !== undefined)
    return false;
  const { functionType } = callee;
  if (!canConvertResult(call, functionType.result, cx.layout)) return false;
  if (!canConvertArguments(call, callee, cx.layout)) return false;
  return cx.erase(call, why`${call} now calls ${callee} with that function's own type`, (b) => {
    const args = convertedArguments(b, call, callee);
    const old = call.details.attributes;
    const parameters = args.map(({ type }, index) => suitedTo(type, old.parameter(index)));
    const attributes = new AttributeList(
      old.fn,
      suitedTo(functionType.result, old.result),
      parameters,
    );
    const made = b.add(callWith(call, { callee, args, details: { functionType, attributes } }));
    takeName(made, call);
    copyMetadata(made, call, 'prof');
    if (!call.hasUses) return undefined;
    b.position = call.successors.at(0)?.firstInsertionPoint ?? call;
    return castSameBits(b, made, call.type);
  });
});

/** ARM's conventions pass integers and pointers just as C's does, except on iOS. */
export function isLikeC(
  convention: number,
  { result, parameters }: FunctionType,
  { triple }: Module,
): boolean {
  if (convention === 0) return true;
  if (!callingConventionName(convention).startsWith('arm_a') || triple.includes('-ios'))
    return false;
  return [result, ...parameters].every(({ kind }) => ['void', 'integer', 'pointer'].includes(kind));
}

function hasWrongConvention(call: CallLike): boolean {
  const callee = call.calledFunction;
  if (!callee || callee.isDeclaration) return false;
  const [used, expected] = [call.details.callingConvention, callee.properties.callingConvention];
  if (used === expected) return false;
  return (
    (used !== 0 && expected !== 0) || !isLikeC(used || expected, callee.functionType, callee.module)
  );
}

export const IMPOSSIBLE_CALL = combine(ANY_CALL, (call, cx) => {
  const { callee } = call;
  const isNowhere =
    isUndefOrPoison(callee) || (callee.kind === 'zero' && pointsFromNull(callee, cx.fn));
  if (!isNowhere && !hasWrongConvention(call)) return false;
  const cause = isNowhere
    ? why`no function is at ${callee}`
    : why`${callee} has another convention`;
  const reason = why`${call} never runs, because ${cause}`;
  if (!call.isTerminator) return cx.erase(call, reason, markUnreachable);
  if (isNowhere && !call.hasUses) return false;
  return cx.change(call, reason, (b) => {
    if (call.hasUses) cx.replaceUses(call, poison(call.type));
    if (isNowhere) return;
    markUnreachable(b);
    setOperand(call, call.operandCount - 1, nullValue(callee.type));
  });
});

/** Within a rewrite: a copy of the call that has only these bundles. */
export function withBundles(
  builder: Builder,
  call: CallLike,
  bundles: readonly BundleValues[],
): CallLike {
  const made = builder.add(callWith(call, { bundles }));
  setAttachments(made, call.attachments);
  return made;
}

export const IDLE_BUNDLES = combine(['call', 'invoke'], (call, cx) => {
  if (call.callee.kind !== 'function' || !call.details.bundles.some(({ tag }) => tag === 'kcfi'))
    return false;
  return cx.erase(call, why`${call} is direct, so the type of its callee needs no check`, (b) =>
    withBundles(
      b,
      call,
      bundlesOf(call).filter(({ tag }) => tag !== 'kcfi'),
    ),
  );
});
