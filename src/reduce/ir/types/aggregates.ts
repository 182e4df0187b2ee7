/** Deltas that leave one member of a struct or an array, in values and in memory. */
import { addressSteps, bytesAdded } from '../../../core/ir/address';
import { constantInt, integerValue, memberOf } from '../../../core/ir/constants';
import { createGetElementPtr } from '../../../core/ir/create';
import { insert, setDetails, setInitializer, setGlobalOperand } from '../../../core/ir/edit';
import { GlobalOperand, type GlobalVariable } from '../../../core/ir/globals';
import type { GetElementPtr, Instruction } from '../../../core/ir/instruction';
import { isReserved } from '../../../core/ir/intrinsics';
import { isScalable } from '../../../core/ir/type-layout';
import { I64, I8, isAggregate, memberCount, memberType, type Type } from '../../../core/ir/types';
import { isConstant } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { editDelta, instructionsOf, type Edit } from '../delta';
import { replaceKeepingName, standIn } from '../stand-ins';
import { shrinkingDelta } from './retype';
import type { Treatment } from './webs';

/** Each member that is offered costs an attempt. */
const MAX_MEMBERS = 8;

function firstMembers(type: Type): number[] {
  const count = isAggregate(type) ? Math.min(memberCount(type), MAX_MEMBERS) : 0;
  return Array.from({ length: count }, (_, index) => index);
}

const typeOfMember = (type: Type, index: number): Type =>
  present(memberType(type, index), 'a member');

/**
 *   %pair = load { i32, i8 }, ptr %p
 *   %x = extractvalue { i32, i8 } %pair, 1    =>    %pair = load i8, ptr %p
 *   ret i8 %x                                       ret i8 %pair
 */
export const splitAggregates = shrinkingDelta(
  'split-aggregates',
  'Replace structs and arrays by one of their members',
  {
    measure: (type) => (isAggregate(type) ? type : undefined),
    treatment,
    choices: firstMembers,
    shrunk: typeOfMember,
    remainder: (constant, _, index) => memberOf(constant, index),
    mend: bypassAccess,
  },
);

function treatment(inst: Instruction): Treatment {
  // A member that is an aggregate too would have to keep its type while the whole changes.
  if (inst.opcode === 'extractvalue') return isAggregate(inst.type) ? 'fixed' : 'together';
  if (inst.opcode === 'insertvalue')
    return isAggregate(inst.operand(1).type) ? 'fixed' : 'together';
  return ['phi', 'select', 'freeze'].includes(inst.opcode) ? 'together' : 'fixed';
}

function bypassAccess(inst: Instruction, kept: number): void {
  if (inst.opcode !== 'extractvalue' && inst.opcode !== 'insertvalue') return;
  const [first, ...positions] = inst.details.positions;
  if (first === kept && positions.length > 0) return setDetails(inst, { positions });
  const [whole, member] = inst.operands;
  const otherwise = inst.opcode === 'insertvalue' ? whole : standIn(inst.type);
  replaceKeepingName(inst, first === kept ? (member ?? whole) : otherwise);
}

/** Once nothing names a struct, its definition goes too, with those of all that it holds. */
export const aggregateMemory = editDelta(
  'aggregate-memory',
  'Take structs and arrays out of allocas, variables and addresses',
  function* (module) {
    for (const variable of module.variables) yield* variableEdits(variable);
    for (const inst of instructionsOf(module)) {
      if (inst.opcode === 'getelementptr' && canFlatten(inst)) yield () => flatten(inst);
      if (inst.opcode !== 'alloca') continue;
      const { elementType } = inst.details;
      for (const index of unlikeMembers(elementType)) {
        yield () => setDetails(inst, { elementType: typeOfMember(elementType, index) });
      }
    }
  },
);

/** One member of each type, with the first last, so that it is tried first and wins. */
function unlikeMembers(type: Type): number[] {
  const members = firstMembers(type).toReversed();
  return [...new Map(members.map((index) => [memberType(type, index), index])).values()];
}

function* variableEdits(variable: GlobalVariable): Iterable<Edit> {
  if (isReserved(variable)) return;
  const { initializer, valueType } = variable;
  for (const index of unlikeMembers(valueType)) {
    yield () => {
      const member = initializer && memberOf(initializer, index);
      setInitializer(variable, member ?? standIn(typeOfMember(valueType, index)));
      if (!initializer) setGlobalOperand(variable, GlobalOperand.initializer, undefined);
    };
  }
}

function canFlatten({ details: { elementType }, type }: GetElementPtr): boolean {
  return isAggregate(elementType) && !isScalable(elementType) && type.kind === 'pointer';
}

/** Constant indices become their sum in bytes. Otherwise the last variable one is left alone. */
function flatten(address: GetElementPtr): void {
  const { pointer, flags, fn } = address;
  const steps = addressSteps(address.details.elementType, address.indices) ?? [];
  const variable = steps.findLast(({ index }) => !isConstant(index));
  const bytes = steps.reduce((sum, step) => {
    return sum + bytesAdded(fn.module.layout, step, integerValue(step.index) ?? 0n);
  }, 0n);
  const element = variable && !isAggregate(variable.reached) ? variable.reached : I8;
  const index = variable?.index ?? constantInt(I64, bytes);
  const flat = createGetElementPtr(element, pointer, [index], flags);
  replaceKeepingName(address, insert(flat, address));
}
