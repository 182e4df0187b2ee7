/**
 * `&p[a + b]` becomes `&q[b]` where `q = &p[a]` was computed earlier.
 *
 *   %q = getelementptr i32, ptr %p, i64 %a
 *   %i = add i64 %a, %b
 *   %r = getelementptr i32, ptr %p, i64 %i     =>     %r = getelementptr i32, ptr %q, i64 %b
 */
import type { Expression } from '../../../core/analysis/scalar-evolution/expressions';
import { addressWith } from '../../../core/analysis/scalar-evolution/instructions';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { queryAt } from '../../../core/analysis/values/query';
import { isFreeAddress } from '../../../core/facts/target/addressing';
import { addressSteps, strideOf, type AddressStep } from '../../../core/ir/address';
import { Builder } from '../../../core/ir/builder';
import { integerOfType } from '../../../core/ir/constants';
import { createGetElementPtr } from '../../../core/ir/create';
import { takeName } from '../../../core/ir/edit';
import { Flag, INBOUNDS } from '../../../core/ir/flags';
import {
  is,
  type GetElementPtr,
  type Instruction,
  type InstructionOf,
} from '../../../core/ir/instruction';
import { indexType, isScalable } from '../../../core/ir/type-layout';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { explainReuse, type Available, type Regrouping } from './available';

export function regroupAddress(
  address: GetElementPtr,
  available: Available,
): Regrouping | undefined {
  // Nothing is saved where a load or store can compute the address by itself.
  if (isFreeAddress(address) || isScalable(address.details.elementType)) return undefined;
  const { evolution } = available;
  const width = evolution.widthOf(address);
  const steps = addressSteps(address.details.elementType, address.indices) ?? [];
  // What cannot be negative extends the same way with zeros, which is the canonical form.
  const extended = (index: Value): Expression =>
    evolution.resize(
      isKnownNonNegative(index, queryAt(address)) ? 'unsigned' : 'signed',
      evolution.of(index),
      width,
    );
  const indices = address.indices.map(extended);

  for (const [at, step] of steps.entries()) {
    const sum = splittableSum(step.index, width, address);
    if (!sum) continue;
    const orders =
      sum.left === sum.right ? [sum.operands] : [sum.operands, sum.operands.toReversed()];
    for (const [paired, rest] of orders) {
      const wanted = addressWith(evolution, address, indices.with(at, extended(paired)));
      const reuse = available.find(wanted, address);
      if (!reuse || !canStepBy(address, step, steps[steps.length - 1], available)) continue;
      const build = (): Instruction => stepFrom(reuse.earlier, rest, address, step, available);
      return { reuse, build, reason: explainReuse(address, reuse, rest) };
    }
  }
  return undefined;
}

/** The sum in an index. A narrow one is widened, which splits only if it does not overflow. */
function splittableSum(
  index: Value,
  width: number,
  at: Instruction,
): InstructionOf<'add'> | undefined {
  const isWidened =
    is(index, 'sext') || (is(index, 'zext') && isKnownNonNegative(index.value, queryAt(at)));
  const sum = isWidened ? index.value : index;
  if (!is(sum, 'add')) return undefined;
  return scalarWidth(sum.type) >= width || sum.has(Flag.nsw) ? sum : undefined;
}

/** The new address counts in elements of the type that the old one points to. */
function canStepBy(
  address: GetElementPtr,
  step: AddressStep,
  last: AddressStep,
  { cx }: Available,
): boolean {
  const { layout } = address.fn.module;
  const unit = strideOf(layout, last);
  if (unit !== 0n) return strideOf(layout, step) % unit === 0n;
  cx.note(
    why`${address} was not regrouped: it points to a type of size zero,
      which cannot count the distance. LLVM 22 divides by zero here`,
  );
  return false;
}

function stepFrom(
  base: Instruction,
  count: Value,
  address: GetElementPtr,
  step: AddressStep,
  { cx }: Available,
): Instruction {
  const { layout } = address.fn.module;
  const last = addressSteps(address.details.elementType, address.indices)?.at(-1) ?? step;
  const builder = new Builder(address);
  const type = indexType(layout, address.type);
  const ratio = strideOf(layout, step) / strideOf(layout, last);
  let index = builder.resize('sext', count, type);
  if (ratio !== 1n) index = builder.binary('mul', index, integerOfType(type, ratio));

  // A step is in bounds only if it also starts in bounds.
  const startsInBounds =
    is(base, 'getelementptr') &&
    base.has(Flag.inbounds) &&
    base.pointer === address.pointer &&
    base.details.elementType === address.details.elementType;
  if (address.has(Flag.inbounds) && !startsInBounds) {
    cx.note(
      why`${address} loses inbounds, because ${base} may lie outside the object. LLVM 22 keeps it,
        which is wrong`,
    );
  }
  const flags = address.has(Flag.inbounds) && startsInBounds ? INBOUNDS : 0;
  const result = builder.add(createGetElementPtr(last.reached, base, [index], flags));
  takeName(result, address);
  return result;
}
