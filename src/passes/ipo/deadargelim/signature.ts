/** Changes a function's type, with its calls and its returns. */
import { directCallsOf } from '../../../core/analysis/global-uses';
import { AttributeList, AttributeSet } from '../../../core/ir/attributes';
import { Builder } from '../../../core/ir/builder';
import { poison } from '../../../core/ir/constants';
import { createExtractValue, createInsertValue, createReturn } from '../../../core/ir/create';
import { clearFlags, erase, replaceAllUses, setFunctionAttributes } from '../../../core/ir/edit';
import { setSignature, takeName } from '../../../core/ir/edit';
import type { Argument, IRFunction } from '../../../core/ir/function';
import type { CallLike } from '../../../core/ir/instruction';
import { arrayType, structType, VOID, type Type } from '../../../core/ir/types';
import { Placeholder, type Value } from '../../../core/ir/values';
import { callWith } from '../../../core/transform/calls';
import { splitEdge } from '../../../core/transform/critical-edges';
import { replaceTerminator } from '../../../core/transform/edges';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { markUncallable } from '../shared/subprograms';
import { resultTypes } from './liveness';

export function dropVariadicPart(fn: IRFunction): void {
  const calls = directCallsOf(fn);
  const kept = fn.args.map(({ index }) => index);
  setSignature(fn, fn.functionType.result, fn.args, false);
  for (const call of calls) {
    const { attributes } = call.details;
    const parameters = attributes.parameters.slice(0, kept.length);
    replaceCall(
      call,
      fn,
      kept,
      new AttributeList(attributes.fn, attributes.result, parameters),
      [],
    );
  }
}

/**
 * The edit that leaves only these parameters, and these members of the result, if that is a change.
 * Without `members`, the result stays as it is.
 */
export function narrowSignature(
  fn: IRFunction,
  parameters: readonly Argument[],
  members: readonly number[] | undefined,
): (() => void) | undefined {
  const { result: oldResult, variadic } = fn.functionType;
  const result = members ? narrowedResult(fn, members) : oldResult;
  if (result === oldResult && parameters.length === fn.args.length) return undefined;
  return () => {
    const calls = directCallsOf(fn);
    const kept = parameters.map(({ index }) => index);
    const narrowed = (list: AttributeList, places: readonly number[]): AttributeList => {
      const sets = places.map((index) => list.parameter(index));
      return new AttributeList(
        // It names parameters by their numbers.
        list.fn.without('allocsize'),
        result === VOID ? AttributeSet.EMPTY : list.result,
        result === oldResult ? sets : sets.map((set) => set.without('returned')),
      );
    };
    const live = new Set(parameters);
    for (const argument of fn.args) {
      if (!live.has(argument)) replaceAllUses(argument, poison(argument.type));
    }
    setSignature(fn, result, parameters);
    setFunctionAttributes(fn, narrowed(fn.attributes, kept));
    for (const call of calls) {
      const places = variadic ? call.args.map((_, index) => index) : kept;
      replaceCall(call, fn, places, narrowed(call.details.attributes, places), members ?? []);
    }
    if (members && result !== oldResult) narrowReturns(fn, members);
    markUncallable(fn);
  };
}

function narrowedResult(fn: IRFunction, members: readonly number[]): Type {
  const { result } = fn.functionType;
  const all = resultTypes(fn);
  const types = members.map((index) => all[index]);
  if (types.length <= 1) return types[0] ?? VOID;
  if (result.kind === 'struct') return structType(types, result.packed);
  return arrayType(types[0], BigInt(types.length));
}

function replaceCall(
  old: CallLike,
  { functionType }: IRFunction,
  places: readonly number[],
  attributes: AttributeList,
  members: readonly number[],
): void {
  const args = places.map((index) => old.operand(index));
  const call = new Builder(old).add(callWith(old, { args, details: { functionType, attributes } }));
  clearFlags(call, call.flags);
  copyMetadata(call, old, 'prof');
  const isNamed = old.hasUses || Boolean(old.metadataUses?.length);
  if (isNamed && call.type !== VOID) takeName(call, old);
  // A block has one terminator, so an old invoke has to go before its edge can be split.
  if (isNamed && call.type !== old.type && call.type !== VOID) {
    const standIn = new Placeholder(old.type);
    replaceAllUses(old, standIn);
    erase(old);
    return replaceAllUses(standIn, widened(call, standIn.type, members));
  }
  if (isNamed) replaceAllUses(old, call.type === VOID ? poison(old.type) : call);
  return erase(old);
}

/** The old result, with poison for each member that has gone. */
function widened(call: CallLike, type: Type, members: readonly number[]): Value {
  const builder = new Builder(call.next ?? splitEdge(call.block, call.successors[0]).terminator);
  return members.reduce<Value>((whole, place, index) => {
    const member =
      members.length > 1 ? builder.add(createExtractValue(call, [index]), 'newret') : call;
    return builder.add(createInsertValue(whole, member, [place]), 'oldret');
  }, poison(type));
}

function narrowReturns(fn: IRFunction, members: readonly number[]): void {
  const { result } = fn.functionType;
  for (const { terminator: exit } of fn.blocks) {
    if (exit.opcode !== 'ret' || !exit.returnValue) continue;
    const builder = new Builder(exit);
    let value: Value = poison(result);
    for (const [index, place] of members.entries()) {
      const member = builder.add(createExtractValue(exit.returnValue, [place]), 'oldret');
      value =
        members.length > 1
          ? builder.add(createInsertValue(value, member, [index]), 'newret')
          : member;
    }
    replaceTerminator(exit.block, createReturn(result === VOID ? undefined : value));
  }
}
