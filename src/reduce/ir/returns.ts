/**
 * Deltas that make a function return early, with a value that it already has.
 *
 *   define void @f(ptr %p) {            define i32 @f(ptr %p) {
 *     %x = load i32, ptr %p       =>      %x = load i32, ptr %p
 *     store i32 %x, ptr @g                ret i32 %x
 *     ret void
 */
import { searchBlocks } from '../../core/analysis/graph-order';
import { AttributeList, AttributeSet } from '../../core/ir/attributes';
import type { BasicBlock } from '../../core/ir/block';
import { CALLING_CONVENTIONS } from '../../core/ir/calling-conventions';
import { createReturn } from '../../core/ir/create';
import { setFunctionAttributes, setSignature } from '../../core/ir/edit';
import type { Argument, IRFunction } from '../../core/ir/function';
import { is, type Instruction } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { functionType, VOID, type Type } from '../../core/ir/types';
import { isConstant } from '../../core/ir/values';
import { groupedBy } from '../../core/support/lists';
import { cutOffAt } from '../../core/transform/dead-blocks';
import { replaceTerminator } from '../../core/transform/edges';
import { isSwiftError } from '../../core/transform/fixed-operands';
import { suitsType } from '../../core/verify/value-attributes';
import { defineDelta } from '../language';
import { dropUnreachableBlocks } from './blocks';
import { callsOf } from './calls';
import { isAliased } from './constraints';
import { editDelta } from './delta';
import { hasFreeSignature } from './signatures';
import { isOrdinary, standIn } from './stand-ins';
import { rebuildCall } from '../../core/transform/inline/bundles';

export const argumentsToReturn = defineDelta({
  name: 'arguments-to-return',
  summary: 'Make functions return one of their parameters at once',
  find: (module: Module) =>
    module.definitions.flatMap((fn) => {
      const { first } = fn.entry;
      if (is(first, 'ret') && first.returnValue?.kind === 'argument') return [];
      const canReturn = returnableBy(fn);
      return fn.args.filter((argument) => canReturn(argument.type) && isNews(argument, fn.entry));
    }),
  change: returnEarliest,
});

export const instructionsToReturn = defineDelta({
  name: 'instructions-to-return',
  summary: 'Make functions return the result of an instruction, and end there',
  find: (module: Module) =>
    module.definitions.flatMap((fn) => {
      const canReturn = returnableBy(fn);
      const reachable = searchBlocks(fn).numbers;
      return fn.instructions.filter((inst) => {
        if (inst.isTerminator || !reachable.has(inst.block) || !canReturn(inst.type)) return false;
        return placeAfter(inst) && isNews(inst, inst.block);
      });
    }),
  change: returnEarliest,
});

export const voidResults = editDelta(
  'void-results',
  'Make functions return nothing, if they give only constants that no caller uses',
  (module) => module.definitions.filter(hasIdleResult).map((fn) => () => changeResult(fn, VOID)),
);

function hasIdleResult(fn: IRFunction): boolean {
  if (fn.functionType.result === VOID || !hasFreeSignature(fn) || isAliased(fn)) return false;
  const isIdle = ({ hasUses, attachments, metadataUses }: Instruction): boolean =>
    !hasUses && attachments.length === 0 && !metadataUses?.length;
  const returns = fn.blocks.map(({ terminator }) => terminator).filter((last) => is(last, 'ret'));
  return callsOf(fn).every(isIdle) && returns.every(({ operands }) => operands.every(isConstant));
}

/** Whether the value can be returned, and the block does not return it as it is. */
function isNews(value: Argument | Instruction, { terminator }: BasicBlock): boolean {
  return !isSwiftError(value) && !(is(terminator, 'ret') && terminator.returnValue === value);
}

const VOID_CONVENTIONS = [
  'amdgpu_kernel',
  'spir_kernel',
  'ptx_kernel',
  'amdgpu_cs_chain',
  'amdgpu_cs_chain_preserve',
].map((name) => CALLING_CONVENTIONS.get(name));

/** Tells which types the function could return without upsetting its callers. */
function returnableBy(fn: IRFunction): (type: Type) => boolean {
  const mustBeVoid =
    VOID_CONVENTIONS.includes(fn.properties.callingConvention) ||
    fn.args.some(({ attributes }) => attributes.has('sret'));
  if (mustBeVoid || !hasFreeSignature(fn)) return () => false;
  const expected = new Set(callsOf(fn).map(({ type }) => type));
  expected.delete(VOID);
  // A resolver has to return a pointer.
  if (isAliased(fn) && fn.functionType.result.kind === 'pointer') {
    expected.add(fn.functionType.result);
  }
  if (expected.size > 1) return () => false;
  return (type) => isOrdinary(type) && (expected.size === 0 || expected.has(type));
}

function placeAfter(value: Argument | Instruction): Instruction | undefined {
  if (value.kind === 'argument') return value.fn.entry.first;
  const { next } = value;
  return next && next.opcode !== 'phi' && !next.info.pad ? next : undefined;
}

/** A function has one type of result, so only the first choice in each counts. */
function returnEarliest(chosen: readonly (Argument | Instruction)[]): void {
  const firsts = [...groupedBy(chosen, ({ fn }) => fn).values()].map(([value]) => value);
  const results = firsts.map(({ fn, type }) => ({ fn, type }));
  for (const value of firsts) {
    const place = placeAfter(value);
    if (!place) continue;
    cutOffAt(place, true);
    const block = value.kind === 'argument' ? value.fn.entry : value.block;
    replaceTerminator(block, createReturn(value));
    dropUnreachableBlocks(value.fn, true);
  }
  for (const { fn, type } of results) changeResult(fn, type);
}

function changeResult(fn: IRFunction, type: Type): void {
  const fitted = (attributes: AttributeList): AttributeList => {
    const suitable = attributes.result.all.filter((one) => type !== VOID && suitsType(one, type));
    const others = attributes.parameters.map((set) => set.without('returned'));
    return new AttributeList(attributes.fn, AttributeSet.of(suitable), others);
  };
  const calls = callsOf(fn).filter((call) => call.type !== type);
  setSignature(fn, type, fn.args);
  setFunctionAttributes(fn, fitted(fn.attributes));
  for (const block of fn.blocks) {
    const { terminator } = block;
    if (is(terminator, 'ret') && terminator.returnValue?.type !== type) {
      replaceTerminator(block, createReturn(type === VOID ? undefined : standIn(type)));
    }
  }
  for (const call of calls) {
    const { parameters, variadic } = call.details.functionType;
    const attributes = fitted(call.details.attributes);
    const details = { attributes, functionType: functionType(type, parameters, variadic) };
    rebuildCall(call, { details });
  }
}
