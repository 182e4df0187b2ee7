/** Making and changing calls of `llvm.memcpy`, `llvm.memmove` and `llvm.memset`. */
import { numberAttribute, type Attribute } from '../ir/attributes';
import type { Builder } from '../ir/builder';
import { FALSE } from '../ir/constants';
import { setDetails, setOperand } from '../ir/edit';
import type { IRFunction } from '../ir/function';
import type { CallLike } from '../ir/instruction';
import type { IntrinsicName } from '../ir/intrinsics';
import type { Module } from '../ir/module';
import type { Value } from '../ir/values';
import { present } from '../support/invariant';
import { declareIntrinsic } from '../syntax/intrinsic-declarations';

export function alignmentOfArgument(call: CallLike, index: number): number | undefined {
  const align = call.details.attributes.parameter(index).number('align');
  return align === undefined ? undefined : Number(align);
}

export function addArgumentAttributes(call: CallLike, index: number, ...added: Attribute[]): void {
  const { attributes } = call.details;
  const set = attributes.parameter(index).with(...added);
  setDetails(call, { attributes: attributes.withParameter(index, set) });
}

export function addResultAttributes(call: CallLike, ...added: Attribute[]): void {
  const { attributes } = call.details;
  setDetails(call, { attributes: attributes.withResult(attributes.result.with(...added)) });
}

function overloadFor(name: IntrinsicName, args: readonly Value[], module: Module): IRFunction {
  const types = args.slice(0, 3).map(({ type }) => type);
  return declareIntrinsic(module, name, name.includes('memset') ? [types[0], types[2]] : types);
}

/** Makes it a call of the overload that suits the operands which it has now. */
export function redeclare(call: CallLike, name = call.intrinsic): void {
  const callee = overloadFor(present(name, 'an intrinsic'), call.args, call.fn.module);
  setOperand(call, call.operandCount - 1, callee);
  setDetails(call, { functionType: callee.functionType });
}

export function callMemset(
  builder: Builder,
  target: Value,
  byte: Value,
  length: Value,
  align: number | undefined,
): CallLike {
  const args = [target, byte, length, FALSE];
  const call = builder.call(overloadFor('llvm.memset', args, builder.fn.module), args);
  if (align) addArgumentAttributes(call, 0, numberAttribute('align', align));
  return call;
}

/** `aligns` are those of the target and the source. */
export function callMemoryCopy(
  builder: Builder,
  name: 'llvm.memcpy' | 'llvm.memmove',
  [target, source, length]: readonly Value[],
  aligns: readonly (number | undefined)[] = [1, 1],
): CallLike {
  const args = [target, source, length, FALSE];
  const call = builder.call(overloadFor(name, args, builder.fn.module), args);
  for (const [index, align] of aligns.entries()) {
    if (align) addArgumentAttributes(call, index, numberAttribute('align', align));
  }
  return call;
}
