/** The intrinsics that rearrange the lanes of vectors. */
import { scalarWidth } from '../../core/ir/types';
import { wrap } from '../../core/numeric/integer';
import { laneWise, type Operation, type Signature } from '../operations/lanes';
import { memberTypes, scalarsOf } from '../values';

export function vectorIntrinsic(name: string, signature: Signature): Operation | undefined {
  const { result } = signature;
  if (!/^(vector\.|stepvector|get\.active\.lane\.mask)/.test(name)) return undefined;
  const lanes = memberTypes(result).map((_, lane) => lane);
  switch (name.replace(/\d$/, '')) {
    case 'vector.reverse':
      return (_, [vector]) => scalarsOf(vector).toReversed();
    case 'vector.extract':
      return (_, [vector, start]) => scalarsOf(vector).slice(Number(start)).slice(0, lanes.length);
    case 'vector.insert':
      return (_, [vector, part, start]) => {
        const inserted = scalarsOf(part);
        return scalarsOf(vector).toSpliced(Number(start), inserted.length, ...inserted);
      };
    case 'vector.splice.left':
      return (_, [a, b, by]) => scalarsOf([a, b]).slice(Number(by)).slice(0, lanes.length);
    case 'vector.splice.right':
      return (_, [a, b, by]) =>
        scalarsOf([a, b])
          .slice(lanes.length - Number(by))
          .slice(0, lanes.length);
    case 'vector.interleave':
      return (_, parts) => {
        const lists = parts.map(scalarsOf);
        return lanes.map((lane) => lists[lane % lists.length][Math.floor(lane / lists.length)]);
      };
    case 'vector.deinterleave':
      return (_, [vector]) =>
        lanes.map((part) => scalarsOf(vector).filter((__, lane) => lane % lanes.length === part));
    case 'stepvector':
      return () => lanes.map((lane) => wrap(BigInt(lane), scalarWidth(result)));
    case 'get.active.lane.mask': {
      const types = [...signature.operands, signature.operands[0]];
      const isActive = laneWise({ ...signature, operands: types }, (_, [base, count, lane]) => {
        return BigInt(base + lane < count);
      });
      return (machine, operands) => isActive(machine, [...operands, lanes.map(BigInt)]);
    }
    default:
      return undefined;
  }
}
