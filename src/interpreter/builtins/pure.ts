/** The intrinsics that only compute a value. */
import { scalarType, scalarWidth } from '../../core/ir/types';
import { OPCODES, type BinaryOpcode } from '../../core/ir/opcodes';
import { allOnes } from '../../core/numeric/integer';
import { binaryOperation } from '../operations';
import { laneWise, type Operation, type Signature } from '../operations/lanes';
import { bitsOf, Pointer, scalarsOf, type Concrete, type RuntimeValue } from '../values';
import { floatIntrinsic } from './float-intrinsics';
import { floatPartsIntrinsic } from './float-parts';
import { integerIntrinsic } from './integer-intrinsics';
import { vectorIntrinsic } from './vector-intrinsics';

/** The intrinsic that a reduction folds with, where the two differ in name. */
const REDUCTION_STEPS: Readonly<Record<string, string | undefined>> = {
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
};

export function pureIntrinsic(fullName: string, signature: Signature): Operation | undefined {
  const name = fullName.slice('llvm.'.length);
  if (name.startsWith('vector.reduce.')) return reduction(name.split('.')[2], signature);
  if (name === 'ptrmask') return pointerMask(signature);
  return (
    vectorIntrinsic(name, signature) ??
    integerIntrinsic(name, signature) ??
    floatPartsIntrinsic(name, signature) ??
    floatIntrinsic(name, signature)
  );
}

/** A mask that is narrower than the pointer leaves its high bits alone. */
function pointerMask(signature: Signature): Operation {
  const high = ~allOnes(scalarWidth(signature.operands[1]));
  return laneWise<Concrete>(signature, (machine, [value, mask]) => {
    const pointer = value as Pointer;
    const address = machine.memory.expose(pointer) & (bitsOf(mask) | high);
    return new Pointer(address, pointer.object, pointer.loan);
  });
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
