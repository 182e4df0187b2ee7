/** The attributes and metadata that promise something of one value, such as `range` or `noundef`. */
import type { Attribute, AttributeSet } from '../../../core/ir/attributes';
import type { Instruction } from '../../../core/ir/instruction';
import { abiAlignment, allocationSize, isScalable } from '../../../core/ir/type-layout';
import type { Type } from '../../../core/ir/types';
import { addressOf, provenanceOf } from '../memory/addresses';
import { requireRoom } from '../memory/bounds';
import { notCovered } from '../no-proof';
import { below, equals, isAligned } from '../terms/compare';
import { anyOf, not, or } from '../terms/logic';
import { subtract } from '../terms/sums';
import { constant, FALSE, type Term } from '../terms/term';
import { formatOf, isInClasses } from '../values/floats';
import { scalarsOf, type Lane, type Lanes } from '../values/lanes';
import { VALUE_METADATA } from './covered';
import type { Execution } from './execution';
import { narrowConstant } from './narrowing';

/** With these, a value that breaks a promise is not poison but undefined behaviour. */
const IMPLY_NOUNDEF = ['noundef', 'dereferenceable', 'dereferenceable_or_null', 'sret', 'byref'];

export function attributesIn(sets: readonly AttributeSet[]): Attribute[] {
  return sets.flatMap(({ all }) => all);
}

/** The metadata of an instruction as the attributes that mean the same. */
export function metadataAsAttributes({ attachments }: Instruction): Attribute[] {
  return attachments
    .filter(({ kind }) => VALUE_METADATA.has(kind))
    .map(({ kind, node }) => ({
      name: kind,
      numbers: node.operands.map((_, at) => node.integerAt(at) ?? 0n),
    }));
}

export function impliesNoundef(attributes: readonly Attribute[]): boolean {
  return attributes.some(({ name }) => IMPLY_NOUNDEF.includes(name));
}

function breaks(cx: Execution, { name, numbers = [] }: Attribute, lane: Lane, scalar: Type): Term {
  const { bits } = lane;
  if (scalar.kind === 'pointer') {
    const address = addressOf(cx, lane, scalar.addressSpace);
    if (name === 'nonnull') return equals(address, 0);
    return name === 'align' ? not(isAligned(address, numbers[0])) : FALSE;
  }
  if (name === 'nofpclass' && scalar.kind === 'float')
    return isInClasses(formatOf(scalar), bits, Number(numbers[0]));
  if (name !== 'range' || scalar.kind !== 'integer') return FALSE;
  const bounds = numbers.map((bound) =>
    narrowConstant(BigInt.asUintN(scalar.width, bound), scalar.width, bits.width),
  );
  const isIn = bounds.flatMap((low, at) =>
    at % 2 === 0 ? below(subtract(bits, low), subtract(bounds[at + 1], low)) : [],
  );
  return not(anyOf(isIn));
}

export function keepPromises(
  cx: Execution,
  attributes: readonly Attribute[],
  value: Lanes,
  type: Type,
): Lanes {
  if (attributes.length === 0) return value;
  return scalarsOf(type).map((scalar, index) => {
    const given = value[index];
    const lane = {
      ...given,
      poison: or(given.poison, ...attributes.map((one) => breaks(cx, one, given, scalar))),
    };
    if (!impliesNoundef(attributes)) return lane;
    const plain = cx.wellDefined(lane);
    if (scalar.kind === 'pointer') requireBytes(cx, attributes, plain, scalar.addressSpace);
    return plain;
  });
}

function requireBytes(
  cx: Execution,
  attributes: readonly Attribute[],
  lane: Lane,
  space: number,
): void {
  const pointer = { address: addressOf(cx, lane, space), provenance: provenanceOf(lane), space };
  const isWritable = attributes.some(({ name }) => name === 'writable');
  const require = (size: bigint, isWrite: boolean): void =>
    requireRoom(cx, pointer, constant(size, pointer.address.width), isWrite);
  for (const { name, numbers = [], type } of attributes) {
    if (name === 'dereferenceable') require(numbers[0], isWritable);
    if (name === 'dereferenceable_or_null') {
      cx.onlyIf(not(equals(pointer.address, 0)), () => require(numbers[0], isWritable));
    }
    if (!type || (name !== 'sret' && name !== 'byref')) continue;
    if (isScalable(type)) notCovered('scalable vectors');
    require(allocationSize(cx.layout, type), isWritable || name === 'sret');
    const isAlignedByType = name === 'sret' && !attributes.some((other) => other.name === 'align');
    if (isAlignedByType)
      cx.undefinedIf(not(isAligned(pointer.address, abiAlignment(cx.layout, type))));
  }
}
