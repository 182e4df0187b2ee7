/** Reading and editing the cases of a switch, with its weights kept in step. */
import type { BasicBlock } from '../ir/block';
import type { Builder } from '../ir/builder';
import { constantInt, type ConstantInt } from '../ir/constants';
import { addCase, removeCase } from '../ir/edit';
import type { Switch, SwitchCase } from '../ir/instruction';
import { positionOfKey } from '../ir/key-positions';
import type { Module } from '../ir/module';
import { pointerSizedType } from '../ir/type-layout';
import { addressSpaceOf, integerType, scalarWidth } from '../ir/types';
import type { Value } from '../ir/values';
import { setWeights, weightsOf } from './branch-weights';
import { removeEdges } from './phis';
import { setSuccessor } from './terminators';

/** The width of the value that is switched on. */
export function widthOf(inst: Switch): number {
  return scalarWidth(inst.condition.type);
}

/** Orders numbers from the least to the greatest. */
export function ascending(a: bigint, b: bigint): number {
  return a < b ? -1 : Number(a > b);
}

/** Whether the cases fill at least two fifths of the range they span, enough for a jump table. */
export function isDense(caseCount: number, span: bigint): boolean {
  return BigInt(caseCount) * 5n >= span * 2n;
}

/** Removes the item at `index` as a switch removes a case: the last one takes its place. */
export function removeUnordered<Item>(items: Item[], index: number): void {
  items[index] = items[items.length - 1];
  items.pop();
}

/** Removes cases in the order given. Their weights are lost, or go to the default. */
export function removeCases(inst: Switch, values: readonly ConstantInt[], heir?: 'default'): void {
  const weights = weightsOf(inst)?.slice();
  const targets = values.map((value) => {
    const index = positionOfKey(inst.keys, value);
    const target = inst.operand(index + 2) as BasicBlock;
    if (weights && heir) weights[0] += weights[index + 1];
    if (weights) removeUnordered(weights, index + 1);
    removeCase(inst, index);
    return target;
  });
  if (weights) setWeights(inst, weights.length > 1 ? weights : undefined);
  removeEdges(inst.block, targets);
}

/** Goes through the cases from the first. A case that moves into a gap is looked at next. */
export function removeCasesWhere(
  inst: Switch,
  isUnwanted: (entry: SwitchCase) => boolean,
  heir?: 'default',
): void {
  const { cases } = inst;
  const values: ConstantInt[] = [];
  for (let index = 0; index < cases.length; index++) {
    if (!isUnwanted(cases[index])) continue;
    values.push(cases[index].value);
    removeUnordered(cases, index--);
  }
  removeCases(inst, values, heir);
}

/** LLVM makes room by setting every edge anew, and that shows in the order of `; preds =`. */
export function appendCase(inst: Switch, value: bigint, target: BasicBlock): void {
  inst.successors.forEach((successor, edge) => setSuccessor(inst, edge, successor));
  addCase(inst, constantInt(integerType(widthOf(inst)), value), target);
}

/** A switch can only be on an integer, so a pointer is converted first. */
export function asInteger(builder: Builder, value: Value, { layout }: Module): Value {
  if (value.type.kind !== 'pointer') return value;
  return builder.cast('ptrtoint', value, pointerSizedType(layout, value.type), 'magicptr');
}

/** The number in a comparison: an integer, `null`, or an integer cast to a pointer. */
export function caseValueOf(value: Value, { layout }: Module): ConstantInt | undefined {
  if (value.kind === 'int') return value;
  const { type } = value;
  if (type.kind !== 'pointer' || layout.nonIntegralSpaces.includes(addressSpaceOf(type))) {
    return undefined;
  }
  const sized = integerType(scalarWidth(pointerSizedType(layout, type)));
  if (value.kind === 'zero') return constantInt(sized, 0);
  const number = value.kind === 'expression' && value.opcode === 'inttoptr' && value.operands[0];
  return number && number.kind === 'int' ? constantInt(sized, number.value) : undefined;
}
