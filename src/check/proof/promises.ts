/** Attributes and metadata: those that are modelled, and a fair way to treat the rest. */
import { ATTRIBUTES } from '../../core/ir/attribute-table';
import { attributeKey, type AttributeList } from '../../core/ir/attributes';
import type { Instruction } from '../../core/ir/instruction';
import type { Type } from '../../core/ir/types';
import type { Promises, Range } from '../../interpreter/promises';
import { COUNT_BITS, type Context } from './context';
import { isInClasses } from './floats';
import {
  allOf,
  and,
  anyOf,
  apply,
  bitSort,
  differ,
  equal,
  FALSE,
  not,
  number,
  or,
  type Lanes,
  type Term,
} from './terms';

const MODELLED = [
  'noundef',
  'nonnull',
  'align',
  'range',
  'nofpclass',
  'dereferenceable',
  'dereferenceable_or_null',
  'noreturn',
];
/** Metadata that is advice to the optimizer, and never makes a program wrong. */
const ADVICE = ['prof', 'unpredictable', 'annotation', 'nontemporal', 'DIAssignID', 'llvm.loop'];

/** The attributes that are not modelled: those that must stay, and those that may be dropped. */
export function otherAttributes(list: AttributeList): { fixed: string[]; droppable: string[] } {
  const [fixed, droppable]: string[][] = [[], []];
  for (const [position, set] of [list.fn, list.result, ...list.parameters].entries()) {
    for (const attribute of set.all) {
      if (MODELLED.includes(attribute.name)) continue;
      const isFixed = position > 0 && ATTRIBUTES.get(attribute.name)?.merge === 'equal';
      (isFixed ? fixed : droppable).push(`${position} ${attributeKey(attribute)}`);
    }
  }
  return { fixed, droppable };
}

export function otherMetadata({ attachments }: Instruction): string[] {
  const others = attachments.filter(
    ({ kind }) => !MODELLED.includes(kind) && !ADVICE.includes(kind),
  );
  return others.map(({ kind, node }) => `!${kind} ${node.id}`);
}

export function isMisaligned(cx: Context, pointer: Term, type: Type, align: bigint | number): Term {
  if (align <= 1) return FALSE;
  const width = cx.addressWidth(type);
  const low = apply('bvand', cx.addressOf(pointer, type), number(BigInt(align) - 1n, width));
  return differ(low, number(0, width));
}

export function isNull(cx: Context, pointer: Term, type: Type): Term {
  return equal(cx.addressOf(pointer, type), number(0, cx.addressWidth(type)));
}

/** Whether fewer than `size` bytes are there at the pointer now. */
export function lacksRoom(
  cx: Context,
  pointer: Term,
  type: Type,
  size: bigint,
  key = 'room',
): Term {
  if (size === 0n) return FALSE;
  const room = cx.script.unknown(key, bitSort(64), [
    [cx.count, bitSort(COUNT_BITS)],
    [pointer, bitSort(cx.widthOf(type))],
  ]);
  return or(
    apply('bvult', room, number(size, 64)),
    cx.isNullValid ? FALSE : isNull(cx, pointer, type),
  );
}

export function keepAssumptions(
  cx: Context,
  promises: Promises | undefined,
  value: Lanes,
  type: Type,
): Lanes {
  if (!promises) return value;
  return cx.scalarsOf(type).map((scalar, index) => {
    const width = cx.widthOf(scalar);
    const bits = cx.script.bits(value[index].bits, width);
    const isIn = ([low, high]: Range): Term =>
      apply('bvult', apply('bvsub', bits, number(low, width)), number(high - low, width));
    const poison = or(
      value[index].poison,
      promises.nonnull ? isNull(cx, bits, scalar) : FALSE,
      isMisaligned(cx, bits, scalar, promises.align),
      not(allOf(promises.ranges.map((list) => anyOf(list.map(isIn))))),
      scalar.kind === 'float' ? isInClasses(scalar.format, bits, promises.excludedClasses) : FALSE,
    );
    if (!promises.noundef) return { bits, poison };
    const settled = cx.wellDefined({ bits, poison });
    if (scalar.kind === 'pointer') {
      cx.undefinedIf(lacksRoom(cx, settled, scalar, promises.dereferenceable));
      const isShort = lacksRoom(cx, settled, scalar, promises.dereferenceableOrNull);
      cx.undefinedIf(and(not(isNull(cx, settled, scalar)), isShort));
    }
    return { bits: settled, poison: FALSE };
  });
}
