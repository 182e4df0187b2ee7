import { scalarWidth } from '../../core/ir/types';
import {
  allOnes,
  bitLength,
  countOnes,
  countTrailingZeros,
  reverseBits,
  saturated,
  signedMin,
  toSigned,
  wrap,
} from '../../core/numeric/integer';
import { present } from '../../core/support/invariant';
import { EXACT } from '../operations/integers';
import { laneWise, type Compute, type Operation, type Signature } from '../operations/lanes';

/** For names such as `sadd.sat` and `umul.with.overflow`: the result with no limit on its width. */
function exactResult(name: string, a: bigint, b: bigint, width: number): bigint {
  const opcode = name.slice(1, 4);
  const exact = present(EXACT[opcode], opcode);
  if (name.startsWith('u')) return exact(a, b);
  return exact(toSigned(a, width), opcode === 'shl' ? b : toSigned(b, width));
}

export function overflowOf(name: string, signature: Signature): Operation {
  const width = scalarWidth(signature.operands[0]);
  return laneWise(signature, (_, [a, b]) => {
    const exact = exactResult(name, a, b, width);
    return BigInt(saturated(exact, width, name.startsWith('s')) !== exact);
  });
}

export function integerIntrinsic(name: string, signature: Signature): Operation | undefined {
  const compute = signature.operands.length > 0 && computation(name, signature);
  return compute ? laneWise(signature, compute) : undefined;
}

function computation(name: string, { operands, result }: Signature): Compute | undefined {
  const width = scalarWidth(operands[0]);
  const isSigned = name.startsWith('s');
  const read = (value: bigint): bigint => (isSigned ? toSigned(value, width) : value);
  switch (name) {
    case 'abs':
      return (machine, [value, lowestIsPoison]) => {
        if (value < signedMin(width)) return value;
        const isPoison = lowestIsPoison && value === signedMin(width);
        return isPoison ? machine.poison('llvm.abs has the lowest value') : wrap(-value, width);
      };
    case 'smax':
    case 'umax':
      return (_, [a, b]) => (read(a) > read(b) ? a : b);
    case 'smin':
    case 'umin':
      return (_, [a, b]) => (read(a) < read(b) ? a : b);
    case 'scmp':
    case 'ucmp':
      return (_, [a, b]) => (read(a) < read(b) ? allOnes(scalarWidth(result)) : BigInt(a !== b));
    case 'ctpop':
      return (_, [value]) => BigInt(countOnes(value));
    case 'ctlz':
    case 'cttz':
      return (machine, [value, zeroIsPoison]) => {
        if (zeroIsPoison && value === 0n) return machine.poison(`llvm.${name} has a zero`);
        return BigInt(
          name === 'ctlz' ? width - bitLength(value) : countTrailingZeros(value, width),
        );
      };
    case 'bswap':
    case 'bitreverse':
      return (_, [value]) => reverseBits(value, width, name === 'bswap' ? 8 : 1);
    case 'fshl':
    case 'fshr':
      return (_, [high, low, amount]) => {
        const places = amount % BigInt(width);
        const both = (high << BigInt(width)) | low;
        return wrap(both >> (name === 'fshl' ? BigInt(width) - places : places), width);
      };
    case 'sadd.sat':
    case 'uadd.sat':
    case 'ssub.sat':
    case 'usub.sat':
    case 'sshl.sat':
    case 'ushl.sat':
      return (machine, [a, b]) => {
        if (name.includes('shl') && b >= width) {
          return machine.poison(`llvm.${name} shifts an i${width} by ${b}`);
        }
        return wrap(saturated(exactResult(name, a, b, width), width, isSigned), width);
      };
    default:
      return undefined;
  }
}
