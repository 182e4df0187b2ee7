/**
 * Casts between pointers and integers. They are kept to the size of a pointer, which leaves any
 * change of width to a cast that other rules can see through.
 */
import { asAddress } from '../../../core/analysis/pointers';
import { isNullValue } from '../../../core/ir/constants';
import { createInsertElement } from '../../../core/ir/create';
import { Flag } from '../../../core/ir/flags';
import { intrinsicOf, is, type CastInstruction } from '../../../core/ir/instruction';
import { indexType, pointerSizedType } from '../../../core/ir/type-layout';
import { I8, scalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { match } from '../../../core/pattern/match';
import { spendFuel } from '../../../core/support/fuel';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { buildChainOffset, chainOf } from '../../../core/transform/address-offset';

export const POINTER_SIZED = combine(['inttoptr', 'ptrtoint'], (cast, cx) => {
  const { value, type } = cast;
  const [pointer, integer] = is(cast, 'inttoptr') ? [type, value.type] : [value.type, type];
  const sized = pointerSizedType(cx.query.layout, pointer);
  if (sized === integer) return false;
  const reason = why`Split ${cast} into a cast at the size of a pointer, and a change of width`;
  if (is(cast, 'inttoptr'))
    return cx.replace(cast, reason, (builder) =>
      builder.cast('inttoptr', builder.resize('zext', value, sized), type),
    );
  return cx.replace(cast, reason, (builder) =>
    builder.resize('zext', builder.cast('ptrtoint', value, sized), type),
  );
});

/** Where only its address is looked at, it does not matter which object a pointer belongs to. */
export const OFFSET_FROM_POINTER = combine(['inttoptr'], (cast, cx) => {
  const { value, type } = cast;
  const parts = value.hasOneUse ? match(value, 'ptrtoint(x) + y') : undefined;
  if (parts?.x.type !== type || indexType(cx.query.layout, type) !== value.type) return false;
  if (!cast.users.every((user) => is(user, 'icmp') || is(user, 'ptrtoint'))) return false;
  return cx.replace(
    cast,
    why`Only the address of ${cast} is used, so it may be computed from ${parts.x}`,
    (builder) => builder.address(I8, parts.x, [parts.y]),
  );
});

export const ADDRESS_AS_INTEGER = combine(
  ['ptrtoint', 'ptrtoaddr'],
  (cast, cx) => maskAddress(cast, cx) || addOffsets(cast, cx) || insertAddress(cast, cx),
);

function maskAddress(cast: CastInstruction, cx: Combiner): boolean {
  const { opcode, value, type } = cast;
  if (intrinsicOf(value) !== 'llvm.ptrmask' || !is(value, 'call') || !value.hasOneUse) return false;
  const [pointer, mask] = value.args;
  if (mask.type !== type) return false;
  return cx.replace(cast, why`${cast} is the address of ${pointer}, masked by ${mask}`, (builder) =>
    builder.binary('and', builder.cast(opcode, pointer, type), mask),
  );
}

/** An address that is computed from null, or from an integer, is a sum of integers. */
function addOffsets(cast: CastInstruction, cx: Combiner): boolean {
  const { value, type } = cast;
  const links: Value[] = [];
  let base = value;
  for (let link = asAddress(base); link && base.hasOneUse; link = asAddress(base)) {
    spendFuel();
    links.push(base);
    base = link.pointer;
  }
  const start =
    is(base, 'inttoptr') && base.hasOneUse && base.value.type === type ? base.value : undefined;
  if (links.length === 0 || (!start && !isNullValue(base))) return false;
  if (indexType(cx.query.layout, value.type) !== type) return false;
  return cx.replace(
    cast,
    why`${cast} is the sum of the offsets that lead from ${base} to ${value}`,
    (builder) => {
      let sum = start;
      for (const link of links.reverse()) {
        const chain = chainOf([link]);
        const offset = buildChainOffset(builder, chain, type, false);
        sum = sum ? builder.binary('add', sum, offset, '', chain.flags & Flag.nuw) : offset;
      }
      return sum ?? value;
    },
  );
}

/** Casting one lane saves casting the whole vector there and back. */
function insertAddress(cast: CastInstruction, cx: Combiner): boolean {
  const { opcode, value, type } = cast;
  if (!is(value, 'insertelement') || !value.hasOneUse) return false;
  const [vector, lane, index] = value.operands;
  if (!is(vector, 'inttoptr') || vector.value.type !== type) return false;
  return cx.replace(
    cast,
    why`${cast} undoes ${vector} in every lane but that of ${lane}`,
    (builder) =>
      builder.add(
        createInsertElement(vector.value, builder.cast(opcode, lane, scalarType(type)), index),
      ),
  );
}
