/** Float constants. A register's type does not say that it holds a float, so its size gives the format. */
import {
  decodeFloat,
  FLOAT_FORMATS,
  type FloatFormat,
  type FloatValue,
} from '../core/numeric/float';
import { floatLiteral } from '../core/numeric/float-text';
import type { Operand, Register } from './instruction';
import type { LowLevelType } from './types';

const { half, float, double } = FLOAT_FORMATS;

export function formatOf({ element }: LowLevelType): FloatFormat | undefined {
  return [half, float, double].find(({ width }) => width === element.bits);
}

export function floatOperand(format: FloatFormat, bits: bigint): Operand {
  return {
    kind: 'float',
    format,
    value: bits,
    text: `${format.name} ${floatLiteral(format, bits)}`,
  };
}

/** The value of a register that a `G_FCONSTANT` defines. */
export function floatIn({ definition }: Register): FloatValue | undefined {
  const operand = definition?.opcode === 'G_FCONSTANT' ? definition.operands[0] : undefined;
  return operand?.kind === 'float' ? decodeFloat(operand.format, operand.value) : undefined;
}
