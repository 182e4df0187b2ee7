/**
 * An allocation that is cleared at once asks for cleared memory instead, which the system can often
 * give without touching it.
 *
 *   %p = call ptr @malloc(i64 %n)
 *   call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false)    =>    %p = call ptr @calloc(i64 1, i64 %n)
 */
import { isConditional } from '../../../core/analysis/block-shape';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import { calledLibraryFunction, canEmit } from '../../../core/facts/library';
import { ALLOCATION_KINDS } from '../../../core/ir/attribute-table';
import { numberAttribute } from '../../../core/ir/attributes';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, isNullValue } from '../../../core/ir/constants';
import { createCall, plainCall } from '../../../core/ir/create';
import { addGlobal, setFunctionAttributes, setGlobalProperties } from '../../../core/ir/edit';
import { IRFunction } from '../../../core/ir/function';
import { is, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { isMemset } from '../../../core/ir/memory-operations';
import { PTR } from '../../../core/ir/types';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { callLibraryFunction } from '../../../core/transform/library-calls';
import { why } from '../../reason';
import { accessWords } from '../../shared/access-words';
import { isUnwrittenBetween } from './between';
import type { State } from './state';
import { removableWrite } from './writes';

const SANITIZERS_OF_MEMORY = ['sanitize_memory', 'sanitize_address', 'sanitize_hwaddress'];

export function foldIntoAllocation(fill: Instruction, state: State): void {
  const write = isMemset(fill) && isNullValue(fill.operand(1)) ? removableWrite(fill) : undefined;
  const { fn } = state;
  if (
    !write ||
    fn.name === 'calloc' ||
    SANITIZERS_OF_MEMORY.some((name) => fn.attributes.fn.has(name))
  )
    return;
  const allocation = write.object;
  if (!is(allocation, 'call') || allocation.args.at(0) !== fill.operand(2)) return;
  const allocateZeroed = zeroedVariant(allocation);
  if (!allocateZeroed || !followsSuccess(fill, allocation)) return;
  if (!isUnwrittenBetween(allocation, fill, write.location, state)) return;
  state.remove(
    fill,
    why`${allocation} now asks for zeroed memory, in place of ${accessWords(fill)}`,
    () => replaceAndErase(allocation, allocateZeroed(new Builder(allocation))),
  );
}

/** Whether the fill runs just when the allocation has not failed. */
function followsSuccess(fill: Instruction, { block }: CallLike): boolean {
  if (fill.block === block) return true;
  const { terminator } = block;
  const test = isConditional(terminator) ? comparisonOf(terminator.condition) : undefined;
  const isNullTest =
    test?.predicate === 'eq' && test.left === fill.operand(0) && isNullValue(test.right);
  return isNullTest && terminator.successors[1] === fill.block;
}

function zeroedVariant(call: CallLike): ((builder: Builder) => Instruction) | undefined {
  const { calledFunction: callee, fn, args } = call;
  if (calledLibraryFunction(call) === 'malloc') {
    if (!canEmit('calloc', fn) || call.type !== PTR) return undefined;
    return (builder) =>
      callLibraryFunction(builder, 'calloc', [integerOfType(args[0].type, 1), args[0]]);
  }
  const name = call.details.attributes.fn.string(VARIANT) ?? callee?.attributes.fn.string(VARIANT);
  if (!callee || !name || name === fn.name) return undefined;
  return (builder) => {
    const variant = fn.module.symbols.get(name) ?? declareVariant(name, callee);
    const details = {
      ...plainCall(callee.functionType),
      callingConvention: call.details.callingConvention,
    };
    return builder.add(createCall(variant, args, details), name);
  };
}

/** Rust's allocator names its twin with this attribute. */
const VARIANT = 'alloc-variant-zeroed';

function declareVariant(
  name: string,
  { attributes, functionType, module, properties }: IRFunction,
): IRFunction {
  const bit = (kind: string): bigint => 1n << BigInt(ALLOCATION_KINDS.indexOf(kind));
  const kinds = ((attributes.fn.number('allockind') ?? 0n) | bit('zeroed')) & ~bit('uninitialized');
  const variant = new IRFunction(name, functionType, module.layout.programSpace);
  const own = attributes.fn.without(`"${VARIANT}`).with(numberAttribute('allockind', kinds));
  setFunctionAttributes(variant, attributes.withFunction(own));
  setGlobalProperties(variant, { callingConvention: properties.callingConvention });
  return addGlobal(module, variant);
}
