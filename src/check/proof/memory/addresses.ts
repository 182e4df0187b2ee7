/** Pointers as values: `getelementptr`, comparisons, and casts to and from integers. */
import { addressSteps, fieldOffsetOf, strideOf } from '../../../core/ir/address';
import { Flag } from '../../../core/ir/flags';
import type { Operation } from '../../../core/ir/operation';
import { isScalable } from '../../../core/ir/type-layout';
import { addressSpaceOf, type Type } from '../../../core/ir/types';
import { signedMax } from '../../../core/numeric/integer';
import { present } from '../../../core/support/invariant';
import type { Execution } from '../execution/execution';
import { Capture } from '../execution/promises';
import { notCovered } from '../no-proof';
import { concat, extract, resize } from '../terms/bits';
import { settle } from '../terms/choices';
import { below, differ, equal, equals, isNegative, less } from '../terms/compare';
import { overflows } from '../terms/division';
import { and, anyOf, implies, ite, not } from '../terms/logic';
import { add, multiply, subtract } from '../terms/sums';
import { constant, FALSE, isConstant, isZero, unknown, type Term } from '../terms/term';
import { flagged } from '../values/integers';
import { defined, type Lane, type Lanes } from '../values/lanes';
import { extentOf, isInBounds } from './bounds';
import { escape, inspect } from './escapes';
import type { Pointer } from './memory';
import { nullProvenance } from './provenance';

export function provenanceOf({ provenance }: Lane): Term {
  return provenance ?? notCovered('a number in the place of a pointer');
}

export function addressOf(cx: Execution, { bits }: Lane, space: number): Term {
  return extract(bits, 0, cx.indexWidth(space));
}

/** One of the pointers that the lane may be, if it is not poison. */
export function plainPointer(cx: Execution, lane: Lane, space: number): Pointer {
  const [address, provenance] = settle([addressOf(cx, lane, space), provenanceOf(lane)]);
  return { address, provenance, space };
}

/** The pointer for an access, which is undefined if the pointer is poison or undef. */
export function usePointer(cx: Execution, given: Lane, type: Type): Pointer {
  return plainPointer(cx, cx.wellDefined(given), addressSpaceOf(type));
}

export function encodeAddress(
  cx: Execution,
  operation: Operation,
  [base, ...indices]: Lanes,
): Lane {
  const { flags, details, operands, type } = operation;
  const elementType = present(details.elementType, 'the type of a getelementptr');
  if (isScalable(elementType)) notCovered('scalable vectors');
  const provenance = provenanceOf(base);
  let address = addressOf(cx, base, addressSpaceOf(type));
  const { width } = address;
  const addresses = [address];
  const faults: Term[] = [];
  let total = constant(0, width);

  for (const [at, step] of present(
    addressSteps(elementType, operands.slice(1)),
    'the steps',
  ).entries()) {
    const field = fieldOffsetOf(cx.layout, step);
    const given = field === undefined ? indices[at].bits : constant(field, width);
    const stride = constant(field === undefined ? strideOf(cx.layout, step) : 1n, width);
    const index = resize(given, width, true);
    const offset = multiply(index, stride);
    const next = add(address, offset);
    const wraps = (signed: boolean): Term[] => [
      given.width > width ? differ(resize(index, given.width, signed), given) : FALSE,
      overflows('mul', index, stride, signed),
      overflows('add', total, offset, signed),
    ];
    // In bounds, an address cannot wrap, so only the sign of the offset is left to matter.
    const staysInBounds = flags & Flag.inbounds && stride.value <= signedMax(width);
    if (flags & Flag.nusw) faults.push(...wraps(true));
    if (flags & Flag.nuw) faults.push(...wraps(false));
    if (staysInBounds) faults.push(flagged(flags, Flag.nuw, () => isNegative(offset)));
    else {
      faults.push(
        flagged(flags, Flag.nusw, () =>
          ite(isNegative(offset), below(address, next), below(next, address)),
        ),
      );
      faults.push(flagged(flags, Flag.nuw, () => below(next, address)));
    }
    [address, total] = [next, add(total, offset)];
    addresses.push(address);
  }
  if (flags & Flag.inbounds) {
    const moves = anyOf(indices.map(({ bits }) => not(equals(bits, 0))));
    const leaves = (one: Term): Term =>
      not(cx.memory.origins.map(provenance, (origin) => isInBounds(origin, one)));
    if (moves !== FALSE) faults.push(and(moves, anyOf(addresses.map(leaves))));
  }
  const extra = base.bits.width - width;
  const bits = extra > 0 ? concat([extract(base.bits, width, extra), address]) : address;
  return { bits, poison: anyOf(faults), provenance };
}

/** The addresses to compare. */
export function comparePointers(cx: Execution, lanes: Lanes, type: Type): Term[] {
  const addresses = lanes.map((lane) => addressOf(cx, lane, addressSpaceOf(type)));
  const [a, b] = lanes.map((lane) => cx.memory.objectOf(provenanceOf(lane)));
  for (const [at, lane] of lanes.entries()) {
    const isNullTest = isZero(addresses[1 - at]);
    inspect(
      cx,
      provenanceOf(lane),
      isNullTest ? Capture.isNull : Capture.address,
      !isNullTest && a !== b,
    );
  }
  return addresses;
}

/** No object wraps round the address space, so addresses in one are in the order of their offsets. */
export function noteOrder(cx: Execution, lanes: Lanes, addresses: readonly Term[]): void {
  const [provenance, other] = lanes.map(provenanceOf);
  if (cx.side !== 'source' || provenance !== other || !isConstant(provenance)) return;
  const origin = cx.memory.origins.at(provenance);
  const { foreign, region } = origin;
  const [a, b] = settle(addresses);
  const anchor = foreign?.anchor ?? region.base;
  if (anchor.width !== a.width) return;
  const [start, end] = foreign ? extentOf(foreign) : [constant(0, a.width), region.size];
  const [x, y] = [a, b].map((address) => subtract(address, anchor));
  const areInside = and(not(less(end, start)), isInBounds(origin, a), isInBounds(origin, b));
  const isSameOrder = and(equal(below(a, b), less(x, y)), equal(below(b, a), less(y, x)));
  cx.memory.facts.push(implies(and(cx.state.reached, areInside), isSameOrder));
}

/** A pointer made from a number is based on whatever object is at that address. */
export function provenanceOfNumber(cx: Execution, bits: Term, space: number): Term {
  if (isZero(bits) && !cx.isNullValid(space)) return nullProvenance();
  const [plain] = settle([bits]);
  return cx.memory.foreign(`address ${space}`, [plain], plain, space, false);
}

export function pointerCast(cx: Execution, opcode: string, lane: Lane, from: Type, to: Type): Lane {
  const spaces = [from, to].flatMap((type) => (type.kind === 'pointer' ? type.addressSpace : []));
  if (opcode !== 'addrspacecast' && cx.layout.nonIntegralSpaces.includes(spaces[0])) {
    notCovered(`${opcode} of a non-integral pointer`);
  }
  if (lane.provenance) inspect(cx, lane.provenance, Capture.address, true);
  if (lane.provenance && opcode !== 'ptrtoaddr') escape(cx, lane.provenance, 'as a number');
  if (to.kind !== 'pointer') return defined(resize(lane.bits, cx.widthOf(to)));
  const width = cx.widthOf(to);
  const bits =
    opcode === 'inttoptr'
      ? resize(lane.bits, width)
      : unknown(`cast ${spaces.join()}`, width, [lane.bits]);
  return { bits, poison: FALSE, provenance: provenanceOfNumber(cx, bits, to.addressSpace) };
}
