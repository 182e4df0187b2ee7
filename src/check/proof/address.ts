/** `getelementptr`. Whether an address is inside its object is an unknown function of the two. */
import { addressSteps, fieldOffsetOf, strideOf } from '../../core/ir/address';
import { Flag } from '../../core/ir/flags';
import type { GetElementPtr } from '../../core/ir/instruction';
import { isScalable } from '../../core/ir/type-layout';
import { scalarType } from '../../core/ir/types';
import { present } from '../../core/support/invariant';
import { PROVENANCE_BITS, type Arguments, type Context } from './context';
import { overflows } from './integers';
import { laneWise, shapeOf } from './operations';
import {
  and,
  anyOf,
  apply,
  bitSort,
  differ,
  equal,
  FALSE,
  join,
  notCovered,
  number,
  or,
  resize,
  slice,
  when,
  type Lanes,
  type Term,
} from './terms';

export function encodeAddress(cx: Context, inst: GetElementPtr, operands: readonly Lanes[]): Lanes {
  const { flags, details } = inst;
  if (isScalable(details.elementType)) notCovered('scalable vectors');
  const type = scalarType(inst.type);
  const width = cx.addressWidth(type);
  const zero = number(0, width);
  const steps = present(addressSteps(details.elementType, inst.indices), 'the steps of an address');
  return laneWise(cx, shapeOf(inst), operands, ([base, ...indices]) => {
    const provenance = slice(base.bits, width, PROVENANCE_BITS);
    const isOutside = (address: Term): Term => {
      const pointer: Arguments = [[join([provenance, address]), bitSort(cx.widthOf(type))]];
      const isUnknown = cx.script.unknown('outside', 'Bool', pointer);
      return or(isUnknown, cx.isNullValid ? FALSE : equal(address, zero));
    };
    let [address, total] = [cx.addressOf(base.bits, type), zero];
    const [poison, outside, moves] = [[FALSE], [isOutside(address)], [FALSE]];
    for (const [at, step] of steps.entries()) {
      const indexWidth = cx.widthOf(scalarType(step.index.type));
      const field = fieldOffsetOf(cx.layout, step);
      const stride = field ?? strideOf(cx.layout, step);
      if (indexWidth > width || stride >> BigInt(width - 1)) {
        notCovered('such a wide getelementptr');
      }
      if (field === undefined && stride === 0n) notCovered('getelementptr over an empty type');
      const index =
        field === undefined ? resize(indices[at].bits, indexWidth, width, true) : number(1, width);
      const scale = number(stride, width);
      const offset = cx.script.bits(apply('bvmul', index, scale), width);
      const next = cx.script.bits(apply('bvadd', address, offset), width);
      const goesBack = apply('bvslt', offset, zero);
      poison.push(
        when(flags, Flag.nusw, overflows('mul', index, scale, width, true)),
        when(flags, Flag.nusw, overflows('add', total, offset, width, true)),
        when(flags, Flag.nusw, differ(goesBack, apply('bvult', next, address))),
        when(flags, Flag.nuw, overflows('mul', index, scale, width, false)),
        when(flags, Flag.nuw, overflows('add', address, offset, width, false)),
      );
      [address, total] = [next, cx.script.bits(apply('bvadd', total, offset), width)];
      outside.push(isOutside(address));
      moves.push(differ(offset, zero));
    }
    poison.push(when(flags, Flag.inbounds, and(anyOf(moves), anyOf(outside))));
    return { bits: join([provenance, address]), poison: anyOf(poison) };
  });
}
