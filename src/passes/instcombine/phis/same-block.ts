/** Phis of one block that can be had from each other. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { nearbyUsers } from '../../../core/analysis/values/assumptions';
import { recurrenceOf } from '../../../core/analysis/values/recurrence';
import { clearFlags, setIncomingBlock, setOperand } from '../../../core/ir/edit';
import { identityOf } from '../../../core/ir/fold';
import { copyInstruction } from '../../../core/ir/create';
import { is, isBinary, type Phi } from '../../../core/ir/instruction';
import { isNullValue } from '../../../core/ir/constants';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';

/** With their entries in one order, equal phis are easy to tell. */
export const ORDER_ENTRIES = combine(['phi'], (phi, cx) => {
  const order = cx.entryOrders.get(phi.block);
  if (!order) return void cx.entryOrders.set(phi.block, [...phi.incomingBlocks]);
  if (order.every((block, at) => phi.incomingBlocks[at] === block)) return false;
  cx.rewrite(
    why`Put the entries of ${phi} in the order that the other phis of its block have`,
    () => {
      const values = order.map((block) => phi.valueFrom(block));
      order.forEach((block, at) => {
        if (phi.incomingBlocks[at] !== block) setIncomingBlock(phi, at, block);
        if (phi.operand(at) !== values[at]) setOperand(phi, at, values[at]);
      });
    },
  );
  return false;
});

function areEqual(a: Phi, b: Phi): boolean {
  return (
    a.type === b.type &&
    a.operandUses.every(
      ({ value, index }) =>
        value === b.operand(index) && a.incomingBlocks[index] === b.incomingBlocks[index],
    )
  );
}

const FEW_USERS = 16;

/** An equal phi is among the users of any entry, which are far fewer than the phis of a large block. */
function candidatesFor(phi: Phi): readonly Value[] {
  const users = phi.operands.map((value) =>
    isConstant(value) ? [] : nearbyUsers(value, phi.fn, FEW_USERS),
  );
  return users.find(({ length }) => length > 0 && length < FEW_USERS) ?? phi.block.phis;
}

export const EQUAL_PHIS = combine(['phi'], (phi, cx) => {
  const twin = candidatesFor(phi).find(
    (other) =>
      other !== phi && is(other, 'phi') && other.block === phi.block && areEqual(phi, other),
  );
  if (!is(twin, 'phi')) return false;
  return cx.replace(phi, why`${phi} has the same entries as ${twin}`, () => {
    clearFlags(twin, ~phi.flags);
    return twin;
  });
});

/** If `p` starts at `s` and goes on with `s + i.next`, where `i` starts at 0, then `p` is `s + i`. */
export const DEPENDENT_COUNTER = combine(['phi'], (phi, cx) => {
  if (phi.operandCount !== 2 || !phi.block.firstInsertionPoint) return false;
  return [0, 1].some((at) => {
    const [start, next] = [phi.operand(at), phi.operand(1 - at)];
    const isAddress =
      is(next, 'getelementptr') && next.operandCount === 2 && next.pointer === start;
    if (!isAddress && !(isBinary(next) && next.info.commutative && next.operands.includes(start)))
      return false;
    const step = next.operand(next.operand(0) === start ? 1 : 0);
    const counter = isBinary(step)
      ? step.operands.find((each) => is(each, 'phi') && each.block === phi.block)
      : undefined;
    if (!is(counter, 'phi') || counter === phi || recurrenceOf(counter)?.update !== step)
      return false;
    const first = counter.valueFrom(phi.incomingBlocks[at]);
    if (isBinary(next) ? first !== identityOf(next.opcode, next.type) : !isNullValue(first))
      return false;
    if (!dominatorTree(cx.fn).isAvailableAt(start, phi)) return false;
    return cx.replace(phi, why`${phi} always follows from ${start} and ${counter}`, (builder) =>
      builder.add(copyInstruction(next, isAddress ? [start, counter] : [counter, start])),
    );
  });
});
