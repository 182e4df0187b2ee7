/** The canonical form of an `alloca`: a constant count is part of its type. */
import {
  constantInt,
  integerOfType,
  integerValue,
  isUndefOrPoison,
  nullValue,
} from '../../../core/ir/constants';
import { createAlloca } from '../../../core/ir/create';
import { move, setDetails, setFlags, setOperand } from '../../../core/ir/edit';
import type { Alloca, Instruction } from '../../../core/ir/instruction';
import { allocationSize, indexType } from '../../../core/ir/type-layout';
import { addressSpaceOf, arrayType, I32 } from '../../../core/ir/types';
import { fitsUnsigned } from '../../../core/numeric/integer';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';

function countIntoType(slot: Alloca, cx: Combiner): boolean {
  const count = slot.operand(0);
  if (count.kind === 'int' && count.value === 1n) {
    const reason = why`A count of 1 in ${slot} is written as an i32`;
    return (
      count.type !== I32 && cx.change(slot, reason, () => setOperand(slot, 0, constantInt(I32, 1)))
    );
  }
  const { elementType, align } = slot.details;
  if (count.kind === 'int' && fitsUnsigned(count.value, 64)) {
    return cx.replace(slot, why`${slot} reserves an array of ${count} elements`, (b) => {
      const made = createAlloca(
        arrayType(elementType, count.value),
        align,
        addressSpaceOf(slot.type),
      );
      setFlags(made, slot.flags);
      return b.add(made, slot.name);
    });
  }
  if (isUndefOrPoison(count)) {
    return cx.replace(slot, why`${slot} may be taken to be too large to succeed`, () =>
      nullValue(slot.type),
    );
  }
  const type = indexType(cx.layout, slot.type);
  if (count.type === type) return false;
  return cx.change(slot, why`Gave the count of ${slot} the width of an offset`, (b) =>
    setOperand(slot, 0, b.resize('zext', count, type)),
  );
}

/** Slots of no size need no addresses of their own, so one at the top serves for all. */
function shareEmptySlot(slot: Alloca, cx: Combiner): boolean {
  const isEmpty = (inst: Instruction): inst is Alloca =>
    inst.opcode === 'alloca' && allocationSize(cx.layout, inst.details.elementType) === 0n;
  if (!isEmpty(slot as Instruction)) return false;
  if (integerValue(slot.operand(0)) !== 1n) {
    return cx.change(slot, why`Any number of the elements of ${slot} take no room`, () =>
      setOperand(slot, 0, integerOfType(slot.operand(0).type, 1)),
    );
  }
  const first = cx.fn.entry.firstNonPhi;
  if (first === slot) return false;
  if (!isEmpty(first)) {
    return cx.change(slot, why`${slot} takes no room, so it moves to the top`, () =>
      move(slot, first),
    );
  }
  if (first.type !== slot.type) return false;
  return cx.replace(slot, why`${slot} takes no room, so it can share ${first}`, () => {
    setDetails(first, { align: Math.max(first.details.align, slot.details.align) });
    return first;
  });
}

export const ALLOCAS = combine(
  ['alloca'],
  (slot, cx) => countIntoType(slot, cx) || shareEmptySlot(slot, cx),
);
