/**
 * `extractelement`. Where one lane of a result is wanted, the operation is done on that lane alone.
 *
 *   %s = add <4 x i8> %v, <i8 1, i8 2, i8 3, i8 4>          %e = extractelement %v, i64 2
 *   %r = extractelement %s, i64 2                     =>    %r = add i8 %e, 3
 */
import { Builder } from '../../../core/ir/builder';
import { constantInt, integerValue, poison, splatElement } from '../../../core/ir/constants';
import { createPhi } from '../../../core/ir/create';
import { addIncoming, setOperand } from '../../../core/ir/edit';
import {
  intrinsicOf,
  is,
  isBinary,
  isCast,
  isCompare,
  type Instruction,
  type Phi,
} from '../../../core/ir/instruction';
import { isIntegerDivision } from '../../../core/ir/opcodes';
import { I64, memberCount, scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { fitsUnsigned } from '../../../core/numeric/integer';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { foldIntoSelect } from '../shared/into-select';
import { applyLike, laneIndex } from './build';
import { EXTRACTED_LANES } from './demanded-lanes';
import { EXTRACT_BITS } from './extract-bits';
import { laneCount, laneNamedBy, splatPosition } from './masks';

export const WIDE_INDEX = combine(['extractelement', 'insertelement'], (inst, cx) => {
  const at = inst.operandCount - 1;
  const index = inst.operand(at);
  if (index.kind !== 'int' || index.type === I64 || !fitsUnsigned(index.value, 64)) return false;
  return cx.change(inst, why`A constant index, as in ${inst}, is written as an i64`, () =>
    setOperand(inst, at, constantInt(I64, index.value)),
  );
});

const MAX_DEPTH = 8;

/** Whether taking a lane of it first saves something: that lane can be named, or work goes away. */
function yieldsLane(vector: Value, index: Value, depth = 0): boolean {
  const lane = integerValue(index);
  if (isConstant(vector)) return lane !== undefined || splatElement(vector) !== undefined;
  if (intrinsicOf(vector) === 'llvm.stepvector')
    return lane !== undefined && lane < memberCount(vector.type);
  if (is(vector, 'insertelement')) return lane !== undefined && vector.operand(2).kind === 'int';
  if (!vector.hasOneUse || depth > MAX_DEPTH) return false;
  if (is(vector, 'load') || is(vector, 'fneg')) return true;
  return (
    (isBinary(vector) || isCompare(vector)) &&
    vector.operands.some((operand) => yieldsLane(operand, index, depth + 1))
  );
}

function isWorthScalarizing(vector: Instruction, extraction: Instruction): boolean {
  const index = extraction.operand(1);
  const isInRange = laneNamedBy(extraction) !== undefined;
  if (is(vector, 'getelementptr'))
    return (
      isInRange &&
      vector.hasOneUse &&
      vector.operands.filter(({ type }) => type.kind === 'vector').length === 1
    );
  if (isCast(vector))
    return (
      vector.opcode !== 'bitcast' &&
      vector.hasOneUse &&
      (index.kind === 'int' || vector.block === extraction.block)
    );
  if (!isBinary(vector) && !isCompare(vector) && !is(vector, 'fneg')) return false;
  // A lane that does not exist is poison, and nothing may be divided by that.
  if (isIntegerDivision(vector.opcode) && !isInRange && !isSafeToSpeculate(vector)) return false;
  return yieldsLane(vector, index);
}

function laneOfOperand(builder: Builder, operand: Value, index: Value): Value {
  if (operand.type.kind !== 'vector') return operand;
  return splatElement(operand) ?? builder.extractElement(operand, index);
}

const SCALARIZE = combine(['extractelement'], (inst, cx) => {
  const [vector, index] = inst.operands;
  if (vector.kind !== 'instruction' || !isWorthScalarizing(vector, inst)) return false;
  return cx.replace(
    inst,
    why`${inst} needs one lane of ${vector}, so only that is computed`,
    (b) => {
      const lanes = vector.operands.map((operand) => laneOfOperand(b, operand, index));
      return applyLike(b, vector, lanes, isCast(vector) ? 0 : vector.flags);
    },
  );
});

const FROM_SELECT = combine(['extractelement'], (inst, cx) => {
  const [vector, index] = inst.operands;
  return isConstant(index) && foldIntoSelect(inst, vector, cx);
});

const FROM_STEPS = combine(['extractelement'], (inst, cx) => {
  const [vector, lane, { type }] = [inst.operand(0), laneNamedBy(inst), inst];
  if (intrinsicOf(vector) !== 'llvm.stepvector' || lane === undefined || type.kind !== 'integer')
    return false;
  return cx.replace(inst, why`Each lane of ${vector} holds its own number`, () =>
    fitsUnsigned(BigInt(lane), scalarWidth(type)) ? constantInt(type, lane) : poison(type),
  );
});

const PAST_INSERTION = combine(['extractelement'], (inst, cx) => {
  const [vector, index] = inst.operands;
  if (!is(vector, 'insertelement')) return false;
  const [read, written] = [index, vector.operand(2)].map(integerValue);
  if (read === undefined || written === undefined || read === written) return false;
  return cx.change(inst, why`${vector} writes another lane than the one that ${inst} reads`, () =>
    setOperand(inst, 0, vector.operand(0)),
  );
});

const PAST_SHUFFLE = combine(['extractelement'], (inst, cx) => {
  const shuffle = inst.operand(0);
  if (!is(shuffle, 'shufflevector')) return false;
  const [mask, lane] = [shuffle.details.positions, laneNamedBy(inst)];
  const position = lane !== undefined && laneCount(shuffle) > 0 ? mask[lane] : splatPosition(mask);
  if (position === undefined) return false;
  const length = memberCount(shuffle.operand(0).type);
  const source = shuffle.operand(position < length ? 0 : 1);
  return cx.replace(inst, why`${inst} reads a lane that ${shuffle} takes from ${source}`, (b) =>
    position < 0 ? poison(inst.type) : b.extractElement(source, laneIndex(position % length)),
  );
});

/** A vector that is updated round a loop, and of which only one lane is ever read. */
const FROM_RECURRENCE = combine(['extractelement'], (inst, cx) => {
  const [phi, index] = inst.operands;
  if (!is(phi, 'phi') || index.kind !== 'int') return false;
  const readers = phi.users
    .filter((user) => is(user, 'extractelement'))
    .filter((user) => user.operand(1) === index);
  const [update, ...others] = phi.users.filter(
    (user) => !readers.some((reader) => reader === user),
  );
  if (!update || others.length > 0 || !isBinary(update) || update.left === update.right)
    return false;
  if (update.users[0] !== phi || !yieldsLane(update, index) || laneNamedBy(inst) === undefined)
    return false;
  if (
    phi.operands.some(
      (value) =>
        value.kind === 'instruction' && (value.isTerminator || !value.block.firstInsertionPoint),
    )
  )
    return false;
  return cx.rewrite(
    why`Only lane ${index} of ${phi} is ever read, so the loop carries that lane alone`,
    () => carryOneLane(phi, update, index, readers, cx),
  );
});

function carryOneLane(
  phi: Phi,
  update: Instruction,
  index: Value,
  readers: readonly Instruction[],
  cx: Combiner,
): void {
  const scalar = new Builder(phi).add(createPhi(readers[0].type));
  for (const { value, block } of phi.incoming) {
    if (value === update) {
      const b = new Builder(update);
      const lanes = update.operands.map((operand) =>
        operand === phi ? scalar : b.extractElement(operand, index),
      );
      addIncoming(scalar, applyLike(b, update, lanes), block);
      continue;
    }
    const below = value.kind === 'instruction' && value.opcode !== 'phi' ? value.next : undefined;
    const known = scalar.incomingBlocks.includes(block) ? scalar.valueFrom(block) : undefined;
    const place = below ?? block.firstInsertionPoint ?? block.terminator;
    addIncoming(scalar, known ?? new Builder(place).extractElement(value, index), block);
  }
  for (const reader of readers) {
    cx.replaceUses(reader, scalar);
    cx.worklist.push(reader);
  }
}

export const EXTRACT_LANE: Combines = [
  FROM_SELECT,
  FROM_STEPS,
  EXTRACT_BITS,
  FROM_RECURRENCE,
  SCALARIZE,
  PAST_INSERTION,
  PAST_SHUFFLE,
  EXTRACTED_LANES,
];
