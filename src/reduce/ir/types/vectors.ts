/**
 *   %sum = add <8 x i32> %a, %b                       %sum = add <2 x i32> %a, %b
 *   %x = extractelement <8 x i32> %sum, i32 5    =>   %x = extractelement <2 x i32> %sum, i32 1
 */
import {
  constantAggregate,
  constantSplat,
  integerOfType,
  integerValue,
  membersOf,
  splatElement,
  type Constant,
} from '../../../core/ir/constants';
import { setDetails, setOperand } from '../../../core/ir/edit';
import type { Instruction } from '../../../core/ir/instruction';
import { vectorType, type Type, type VectorType } from '../../../core/ir/types';
import { shrinkingDelta } from './retype';

const LENGTHS = [2, 4, 8, 16];

const lengthOf = (type: Type): number => (type as VectorType).length;

export const shortenVectors = shrinkingDelta('shorten-vectors', 'Give vectors fewer lanes', {
  measure: (type) => (type.kind === 'vector' && type.length > LENGTHS[0] ? type.length : undefined),
  treatment: (inst) => (isLaneWise(inst) ? 'together' : 'fixed'),
  choices: (type) => LENGTHS.filter((length) => length < lengthOf(type)),
  shrunk(type, length) {
    const { element, scalable } = type as VectorType;
    return vectorType(element, length, scalable);
  },
  remainder: firstLanes,
  mend: wrapLaneNumbers,
});

const LANE_WISE_FORMS = ['binary', 'unary', 'compare', 'cast'];
// prettier-ignore
const LANE_WISE_OPCODES = [
  'phi', 'select', 'getelementptr', 'extractelement', 'insertelement', 'shufflevector',
];

/** Whether it is valid with any number of lanes, and lanes of any width. */
export function isLaneWise({ opcode, info }: Instruction): boolean {
  if (opcode === 'bitcast' || opcode === 'ptrtoaddr') return false;
  return LANE_WISE_FORMS.includes(info.form) || LANE_WISE_OPCODES.includes(opcode);
}

function firstLanes(constant: Constant, type: Type, length: number): Constant | undefined {
  const element = splatElement(constant);
  if (element) return constantSplat(type as VectorType, element);
  const lanes = membersOf(constant);
  return lanes && constantAggregate(type, lanes.slice(0, length));
}

/** The number of a lane that is gone would give poison, or be invalid. */
function wrapLaneNumbers(inst: Instruction): void {
  if (inst.opcode === 'shufflevector') {
    const available = 2 * lengthOf(inst.operand(0).type);
    const kept = inst.details.positions.slice(0, lengthOf(inst.type));
    setDetails(inst, { positions: kept.map((lane) => lane % available) });
  }
  if (inst.opcode !== 'extractelement' && inst.opcode !== 'insertelement') return;
  const at = inst.operandCount - 1;
  const [lane, length] = [integerValue(inst.operand(at)), lengthOf(inst.operand(0).type)];
  if (lane) setOperand(inst, at, integerOfType(inst.operand(at).type, lane % BigInt(length)));
}
