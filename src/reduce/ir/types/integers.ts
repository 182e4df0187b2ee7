/**
 *   %sum = add i64 %a, 258                 %sum = add i8 %a, 2
 *   %low = trunc i64 %sum to i32     =>    %low = zext i8 %sum to i32
 */
import { Builder } from '../../../core/ir/builder';
import {
  constantAggregate,
  constantInt,
  integerOfType,
  integerValue,
  membersOf,
  poison,
  type Constant,
} from '../../../core/ir/constants';
import { setCaseValue } from '../../../core/ir/edit';
import type { CastInstruction, Instruction, Switch } from '../../../core/ir/instruction';
import { integerType, scalarType, scalarWidth, withScalarType } from '../../../core/ir/types';
import type { Type } from '../../../core/ir/types';
import { replaceKeepingName } from '../stand-ins';
import { shrinkingDelta } from './retype';
import { isLaneWise } from './vectors';
import type { Treatment } from './webs';

const WIDTHS = [8, 16, 32, 64];

export const narrowIntegers = shrinkingDelta('narrow-integers', 'Give integers fewer bits', {
  measure: (type) => {
    const scalar = scalarType(type);
    return scalar.kind === 'integer' && scalar.width > WIDTHS[0] ? scalar.width : undefined;
  },
  treatment,
  choices: (type) => WIDTHS.filter((width) => width < scalarWidth(type)),
  shrunk: (type, width) => withScalarType(type, integerType(width)),
  remainder: lowBits,
  mend(inst) {
    if (inst.opcode === 'switch') narrowCases(inst);
    if (inst.opcode === 'trunc' || inst.opcode === 'zext' || inst.opcode === 'sext') resize(inst);
  },
});

function treatment(inst: Instruction): Treatment {
  if (inst.opcode === 'getelementptr' || inst.opcode === 'alloca') return 'apart';
  if (inst.opcode === 'switch') return inst.keys.length <= 2 ** WIDTHS[0] ? 'together' : 'fixed';
  return isLaneWise(inst) ? 'together' : 'fixed';
}

function lowBits(constant: Constant, type: Type): Constant | undefined {
  const value = integerValue(constant);
  if (value !== undefined) return integerOfType(type, value);
  const lane = scalarType(type);
  const lanes = type === lane ? undefined : membersOf(constant);
  return (
    lanes &&
    constantAggregate(
      type,
      lanes.map((old) => lowBits(old, lane) ?? poison(lane)),
    )
  );
}

/** Cases that would become the same are numbered from zero instead. */
function narrowCases(inst: Switch): void {
  const type = integerType(scalarWidth(inst.condition.type));
  const values = inst.cases.map(({ value }) => constantInt(type, value.value));
  const areDistinct = new Set(values).size === values.length;
  values.forEach((value, at) =>
    setCaseValue(inst, at, areDistinct ? value : constantInt(type, at)),
  );
}

function resize(cast: CastInstruction): void {
  const [from, to] = [scalarWidth(cast.value.type), scalarWidth(cast.type)];
  if (cast.opcode === 'trunc' ? from > to : from < to) return;
  const extension = cast.opcode === 'sext' ? 'sext' : 'zext';
  replaceKeepingName(cast, new Builder(cast).resize(extension, cast.value, cast.type));
}
