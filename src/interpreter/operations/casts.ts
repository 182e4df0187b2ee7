/** Conversions between types. */
import { Flag } from '../../core/ir/flags';
import type { CastOpcode } from '../../core/ir/opcodes';
import { sizeInBits } from '../../core/ir/type-layout';
import { scalarType, scalarWidth, type Type } from '../../core/ir/types';
import { decodeFloat, encodeFloat, floatOfInteger } from '../../core/numeric/float';
import { quieted, truncateToInteger } from '../../core/numeric/float-arithmetic';
import { fitsSigned, fitsUnsigned, signedMin, toSigned, wrap } from '../../core/numeric/integer';
import type { DataLayout } from '../../core/target/data-layout';
import type { Machine } from '../machine';
import { unsupported } from '../stop';
import { withFreeBits, withoutList } from '../undef';
import {
  memberTypes,
  Pointer,
  type Poison,
  scalarsOf,
  Undef,
  type RuntimeValue,
  type Scalar,
} from '../values';
import { floatArithmetic, formatOf, isNan } from './floats';
import { cubeOf } from './integers';
import { laneWise, type Operation, type Signature, type Special } from './lanes';

export function castOperation(
  opcode: CastOpcode,
  signature: Signature,
  layout: DataLayout,
): Operation {
  const { result: to, flags } = signature;
  const [from] = signature.operands;
  const [fromWidth, width] = [from, to].map((type) => Number(sizeInBits(layout, scalarType(type))));
  const resize: Special = (_, [value]) => {
    const cube = flags === 0 ? cubeOf(value) : undefined;
    return cube && withFreeBits(wrap(cube.bits, width), wrap(cube.mask, width));
  };
  const unlessNegative = (machine: Machine, value: bigint, result: bigint): Scalar =>
    flags & Flag.nneg && value >= signedMin(fromWidth)
      ? machine.poison(`${opcode} nneg has a negative operand`)
      : result;

  switch (opcode) {
    case 'trunc':
      return laneWise(signature, (m, [n]) => truncate(m, n, fromWidth, width, flags), resize);
    case 'zext':
      return laneWise(signature, (machine, [n]) => unlessNegative(machine, n, n), resize);
    case 'sext':
      return laneWise(signature, (_, [value]) => wrap(toSigned(value, fromWidth), width));
    case 'uitofp':
    case 'sitofp':
      return laneWise(signature, (machine, [value]) => {
        const exact = floatOfInteger(opcode === 'sitofp' ? toSigned(value, fromWidth) : value);
        return unlessNegative(machine, value, encodeFloat(formatOf(to), exact));
      });
    case 'fptoui':
    case 'fptosi':
      return laneWise(signature, (machine, [bits]) => {
        const value = truncateToInteger(decodeFloat(formatOf(from), bits));
        const fits = opcode === 'fptosi' ? fitsSigned : fitsUnsigned;
        if (value !== undefined && fits(value, width)) return wrap(value, width);
        return machine.poison(`the result of ${opcode} does not fit in i${width}`);
      });
    case 'fptrunc':
    case 'fpext':
      return floatArithmetic(signature, ([value]) => quieted(value));
    case 'ptrtoint':
    case 'ptrtoaddr':
      return laneWise<Pointer>(
        signature,
        (machine, [pointer]) => {
          if (!fitsUnsigned(pointer.address, fromWidth))
            unsupported(`addresses of ${fromWidth} bits`);
          return wrap(machine.memory.expose(pointer), width);
        },
        resize,
      );
    case 'inttoptr':
      return laneWise(
        signature,
        (machine, [value]) => {
          machine.memory.hasCastToPointer = true;
          return new Pointer(wrap(value, width));
        },
        resize,
      );
    case 'addrspacecast':
      if (width !== fromWidth) unsupported('addrspacecast between pointers of different sizes');
      return (machine, [value]) => {
        machine.approximate('what addrspacecast does on the target');
        return value;
      };
    case 'bitcast':
      return (machine, [value]) => reinterpret(machine, value, from, to);
  }
}

function truncate(
  machine: Machine,
  value: bigint,
  from: number,
  to: number,
  flags: number,
): Scalar {
  if (flags & Flag.nuw && !fitsUnsigned(value, to)) return machine.poison('trunc nuw drops a 1');
  if (flags & Flag.nsw && !fitsSigned(toSigned(value, from), to)) {
    return machine.poison('trunc nsw changes the signed value');
  }
  return wrap(value, to);
}

/** The same bits as another type. A lane is poison if any lane that it overlaps is. */
export function reinterpret(
  machine: Machine,
  value: RuntimeValue,
  from: Type,
  to: Type,
): RuntimeValue {
  if (from === to) return value;
  const element = scalarType(from);
  let lanes = scalarsOf(value);
  if (element.kind === 'float') {
    const hasNan = lanes.some((lane) => typeof lane === 'bigint' && isNan(element.format, lane));
    if (hasNan) machine.observeNan();
  }
  const [fromWidth, width] = [scalarWidth(from), scalarWidth(to)];
  if (fromWidth === width) return to.kind === 'vector' ? lanes : lanes[0];
  if (fromWidth === 0 || width === 0) unsupported('a bitcast of a target type');

  const inOrder = (list: Scalar[]): Scalar[] =>
    machine.layout.bigEndian ? list.toReversed() : list;
  lanes = inOrder(lanes).map((lane) => (lane instanceof Undef ? withoutList(machine, lane) : lane));
  const result = (to.kind === 'vector' ? memberTypes(to) : [to]).map((_, index): Scalar => {
    const low = index * width;
    let [bits, mask] = [0n, 0n];
    for (let lane = Math.floor(low / fromWidth); lane * fromWidth < low + width; lane++) {
      const cube = cubeOf(lanes[lane]);
      if (!cube) return lanes[lane] as Poison;
      // A negative count shifts right.
      bits |= cube.bits << BigInt(lane * fromWidth - low);
      mask |= cube.mask << BigInt(lane * fromWidth - low);
    }
    return withFreeBits(wrap(bits, width), wrap(mask, width));
  });
  return to.kind === 'vector' ? inOrder(result) : result[0];
}
