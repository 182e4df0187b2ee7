/** The intrinsics that only compute a value. */
import { scalarType } from '../../core/ir/types';
import { OPCODES, type BinaryOpcode } from '../../core/ir/opcodes';
import { binaryOperation } from '../operations';
import type { Operation, Signature } from '../operations/lanes';
import { scalarsOf, type RuntimeValue } from '../values';
import { floatIntrinsic } from './float-intrinsics';
import { integerIntrinsic } from './integer-intrinsics';

/** The intrinsic that a reduction folds with, where the two differ in name. */
export const REDUCTION_STEPS: Readonly<Record<string, string | undefined>> = {
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
};

export function pureIntrinsic(fullName: string, signature: Signature): Operation | undefined {
  const name = fullName.slice('llvm.'.length);
  if (name.startsWith('vector.reduce.')) return reduction(name.split('.')[2], signature);
  if (name === 'vector.reverse') {
    return (_, [vector]) => scalarsOf(vector).toReversed();
  }
  return integerIntrinsic(name, signature) ?? floatIntrinsic(name, signature);
}

function reduction(name: string, { result, flags }: Signature): Operation | undefined {
  const pair = { result, operands: [scalarType(result), scalarType(result)], flags };
  const combine = OPCODES.has(name)
    ? binaryOperation(name as BinaryOpcode, pair)
    : pureIntrinsic(`llvm.${REDUCTION_STEPS[name] ?? name}`, pair);
  if (!combine) return undefined;
  // `fadd` and `fmul` take a start value before the vector.
  return (machine, operands) => {
    const lanes: RuntimeValue[] = scalarsOf(operands);
    return lanes.reduce((sum, lane) => combine(machine, [sum, lane]));
  };
}
