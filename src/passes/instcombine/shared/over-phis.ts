/** What holds of any binary operator whose operands are two phis, or two recurrences. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { recurrenceOf, type Recurrence } from '../../../core/analysis/values/recurrence';
import { Builder } from '../../../core/ir/builder';
import { createBinary, createPhi } from '../../../core/ir/create';
import { addIncoming, setName } from '../../../core/ir/edit';
import { alwaysContinues } from '../../../core/ir/effects';
import { Flag, NO_WRAP } from '../../../core/ir/flags';
import { identityOf } from '../../../core/ir/fold';
import {
  is,
  type BinaryInstruction,
  type Instruction,
  type Phi,
} from '../../../core/ir/instruction';
import type { BinaryOpcode } from '../../../core/ir/opcodes';
import { isAssociative } from '../../../core/ir/operation';
import type { Value } from '../../../core/ir/values';
import { isImmediate } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, type Combine } from '../combine';
import type { Combiner } from '../combiner';

export function overPhis(operators: readonly BinaryOpcode[]): Combine {
  return combine(operators, (inst, cx) => {
    const { left, right, block } = inst;
    if (!is(left, 'phi') || !is(right, 'phi')) return joinRecurrences(inst, cx);
    if (!left.hasOneUse || !right.hasOneUse) return false;
    if (left.block !== block || right.block !== block) return false;
    return skipIdentities(inst, left, right, cx) || splitOffConstants(inst, left, right, cx);
  });
}

/** `phi [0, x] + phi [y, 0]` is `phi [y, x]`. */
function skipIdentities(inst: BinaryInstruction, left: Phi, right: Phi, cx: Combiner): boolean {
  if (!inst.info.commutative) return false;
  const identity = identityOf(inst.opcode, inst.type);
  const fits = left.incoming.every(
    ({ value, block }, at) =>
      right.incomingBlocks[at] === block && (value === identity || right.operand(at) === identity),
  );
  if (!fits) return false;
  return cx.replace(inst, why`On every path, one operand of ${inst} changes nothing`, () => {
    const incoming = left.incoming.map(({ value, block }, at) => ({
      value: value === identity ? right.operand(at) : value,
      block,
    }));
    return addPhiFor(inst, createPhi(inst.type, incoming));
  });
}

/** Where one of two paths brings constants for both operands, only the other needs the operation. */
function splitOffConstants(inst: BinaryInstruction, left: Phi, right: Phi, cx: Combiner): boolean {
  const at = left.operandCount === 2 ? left.operands.findIndex(isImmediate) : -1;
  if (at < 0) return false;
  const [known, other] = [left.incomingBlocks[at], left.incomingBlocks[1 - at]];
  const { terminator } = other;
  if (!isImmediate(right.valueFrom(known)) || !is(terminator, 'br')) return false;
  if (terminator.condition || !dominatorTree(cx.fn).isReachable(other)) return false;
  // It may be costly, or divide by zero, so it must have been sure to run.
  for (let above = inst.previous; above; above = above.previous) {
    if (!alwaysContinues(above)) return false;
  }
  return cx.replace(inst, why`${inst} is a constant on the path from ${known}`, () => {
    const builder = new Builder(terminator);
    const incoming = [other, known].map((block) => ({
      value: builder.binary(
        inst.opcode,
        left.valueFrom(block),
        right.valueFrom(block),
        '',
        inst.flags,
      ),
      block,
    }));
    return addPhiFor(inst, createPhi(inst.type, incoming));
  });
}

/** Places a phi that is to stand for `inst` below the other phis of its block. */
function addPhiFor(inst: Instruction, phi: Phi): Phi {
  const builder = new Builder({ above: inst.block.firstNonPhi });
  builder.debugLocation = inst.debugLocation;
  return builder.add(phi);
}

/** A loop variable with a constant start and step, which only one instruction reads. */
function counterOf(update: Value, opcode: BinaryOpcode): (Recurrence & { phi: Phi }) | undefined {
  if (!is(update, opcode) || !is(update.left, 'phi') || !isAssociative(update)) return undefined;
  const phi = update.left;
  const recurrence =
    phi.hasOneUse && update.firstUse?.next?.next === undefined && recurrenceOf(phi);
  if (!recurrence || recurrence.update !== update) return undefined;
  const isFixed = isImmediate(recurrence.start) && isImmediate(recurrence.step);
  return isFixed ? { ...recurrence, phi } : undefined;
}

/** The sum of two counters is one counter, whose start and step are the sums of theirs. */
function joinRecurrences(inst: BinaryInstruction, cx: Combiner): boolean {
  const { opcode, type } = inst;
  const first = counterOf(inst.left, opcode);
  const second = first && counterOf(inst.right, opcode);
  if (!first || !second || first.phi === second.phi || !isAssociative(inst)) return false;
  if (first.phi.block !== second.phi.block || first.update.block !== second.update.block) {
    return false;
  }
  const isInStep = first.phi.incoming.every(
    ({ value, block }) =>
      (value === first.start) === (second.phi.valueFrom(block) === second.start),
  );
  if (!isInStep) return false;

  let flags = inst.flags & first.update.flags & second.update.flags;
  if (opcode !== 'add' || !(flags & Flag.nuw)) flags &= ~NO_WRAP;
  const reason = why`${first.phi} and ${second.phi} are used only together, so one variable will do`;
  return cx.replace(inst, reason, (builder) => {
    const phi = new Builder(first.phi).add(createPhi(type));
    setName(phi, 'reduced.phi');
    const start = builder.binary(opcode, first.start, second.start);
    const step = builder.binary(opcode, first.step, second.step);
    const update = new Builder(first.update).add(createBinary(opcode, phi, step, flags));
    for (const { value, block } of first.phi.incoming) {
      addIncoming(phi, value === first.start ? start : update, block);
    }
    return update;
  });
}
