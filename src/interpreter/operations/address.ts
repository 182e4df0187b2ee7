/** `getelementptr`, and the promises of `inbounds`, `nusw` and `nuw`. */
import { addressSteps, fieldOffsetOf, strideOf } from '../../core/ir/address';
import { Flag } from '../../core/ir/flags';
import { isScalable } from '../../core/ir/type-layout';
import { addressSpaceOf, scalarWidth, type Type } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { fitsSigned, fitsUnsigned, toSigned, wrap } from '../../core/numeric/integer';
import { present } from '../../core/support/invariant';
import { pointerLayout, type DataLayout } from '../../core/target/data-layout';
import { Extent } from '../doubts';
import type { Machine } from '../machine';
import { unsupported } from '../stop';
import { Pointer, type Concrete, type Scalar } from '../values';
import { laneWise, type Operation, type Signature } from './lanes';

export function addressOperation(
  elementType: Type,
  indices: readonly Value[],
  signature: Signature,
  layout: DataLayout,
): Operation {
  if (isScalable(elementType)) unsupported('scalable vectors');
  const { flags } = signature;
  const { indexWidth: width } = pointerLayout(layout, addressSpaceOf(signature.result));
  const steps = present(addressSteps(elementType, indices), 'the steps of an address').map(
    (step) => ({
      field: fieldOffsetOf(layout, step),
      stride: strideOf(layout, step),
      indexWidth: scalarWidth(step.index.type),
    }),
  );

  function compute(machine: Machine, operands: readonly Concrete[]): Scalar {
    const base = operands[0] as Pointer;
    const start = wrap(base.address, width);
    let total = 0n;
    for (let at = 0; at < steps.length; at++) {
      const written = operands[at + 1] as bigint;
      if (written === 0n) continue;
      const { field, stride, indexWidth } = steps[at];
      const index = toSigned(written, indexWidth);
      const offset = field ?? index * stride;
      const before = start + total;
      total += offset;
      const after = start + total;
      if (flags & Flag.nusw) {
        const fits = fitsSigned(index, width) && fitsSigned(offset, width);
        if (!fits || !fitsSigned(total, width) || !fitsUnsigned(after, width)) {
          return machine.poison('the address that getelementptr computes wraps');
        }
      }
      if (flags & Flag.nuw) {
        const unsigned = field ?? (indexWidth > width ? written : wrap(index, width)) * stride;
        if (!fitsUnsigned(wrap(before, width) + unsigned, width)) {
          return machine.poison('the address that getelementptr nuw computes wraps');
        }
      }
      if (flags & Flag.inbounds) {
        const poison = outOfBounds(machine, base, base.address + total);
        if (poison) return poison;
      }
    }
    if (total === 0n) return base;
    return new Pointer(base.address - start + wrap(start + total, width), base.object, base.loan);
  }

  return laneWise<Concrete>(signature, compute);
}

function outOfBounds(machine: Machine, base: Pointer, address: bigint): Scalar | undefined {
  const { object } = base;
  if (!object) {
    if (base.address === 0n && address !== 0n && !machine.mayUseAnyAddress) {
      return machine.poison('getelementptr inbounds steps away from null');
    }
    machine.approximate('a pointer made from an integer', Extent.poison);
    return undefined;
  }
  const isBaseInside = object.reaches(base.address);
  if (isBaseInside && object.reaches(address)) return undefined;
  const [verb, outside] = isBaseInside ? ['goes to', address] : ['starts from', base.address];
  return machine.poison(
    `getelementptr inbounds ${verb} offset ${toSigned(outside - object.address, 64)} of ` +
      `${machine.nameOf(object)}, which has ${object.size} bytes`,
  );
}
