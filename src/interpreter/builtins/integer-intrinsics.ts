/** The integer intrinsics. The arithmetic is the constant folder's. */
import { I1, scalarWidth, withScalarType } from '../../core/ir/types';
import { wrap } from '../../core/numeric/integer';
import {
  checkedOperation,
  computeWithOverflow,
  INTEGER_FUNCTIONS,
  type CheckedOperation,
} from '../../core/numeric/integer-intrinsics';
import { integerOperation } from '../operations/integers';
import { laneWise, type Operation, type Signature } from '../operations/lanes';

export function integerIntrinsic(name: string, signature: Signature): Operation | undefined {
  const checked = checkedOperation(name);
  if (checked) return withOverflow(checked, signature);
  const compute = INTEGER_FUNCTIONS.get(name);
  if (!compute) return undefined;
  const width = scalarWidth(signature.operands[0]);
  const resultWidth = scalarWidth(signature.result);
  return laneWise(signature, (machine, operands) => {
    if (name.includes('.fix')) machine.approximate(`the rounding of llvm.${name}`);
    const result = compute(operands, width);
    if (result !== undefined) return wrap(result, resultWidth);
    return machine.poison(`llvm.${name} ${causeOfPoison(name, operands, width)}`);
  });
}

function causeOfPoison(name: string, [, amount]: readonly bigint[], width: number): string {
  if (name.includes('shl')) return `shifts an i${width} by ${amount}`;
  return name === 'abs' ? 'has the lowest value' : 'has a zero';
}

function withOverflow(checked: CheckedOperation, signature: Signature): Operation {
  const [type] = signature.operands;
  const width = scalarWidth(type);
  const wrapped = integerOperation(checked.operation, { ...signature, result: type });
  const overflowed = laneWise({ ...signature, result: withScalarType(type, I1) }, (_, [a, b]) => {
    const [, overflows] = computeWithOverflow(checked, a, b, width);
    return BigInt(overflows);
  });
  return (machine, operands) => [wrapped(machine, operands), overflowed(machine, operands)];
}
