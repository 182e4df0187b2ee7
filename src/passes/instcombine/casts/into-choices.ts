/** A cast of a select or a phi moves into it, where a constant absorbs it. */
import { isCompare, type CastInstruction, type Select, is } from '../../../core/ir/instruction';
import { OPCODES, type CastOpcode } from '../../../core/ir/opcodes';
import type { DataLayout } from '../../../core/target/data-layout';
import { combine, needing } from '../combine';
import { foldIntoPhi } from '../shared/into-phi';
import { foldIntoSelect, keepsLanes } from '../shared/into-select';
import { mayChangeWidth } from '../shared/widths';

const CASTS = [...OPCODES].flatMap(([opcode, { form }]) => (form === 'cast' ? opcode : []));

function keepsGoodWidth({ value, type }: CastInstruction, layout: DataLayout): boolean {
  if (value.type.kind !== 'integer' || type.kind !== 'integer') return true;
  return mayChangeWidth(layout, value.type.width, type.width);
}

/** Most targets select best among values of the size that they have just compared. */
function comparesOwnType({ condition, type }: Select): boolean {
  return isCompare(condition) && condition.left.type === type;
}

export const CAST_INTO_CHOICE = needing(
  ['select', 'phi'],
  combine(CASTS as CastOpcode[], (cast, cx) => {
    const { value, opcode, type } = cast;
    const isGood = keepsGoodWidth(cast, cx.query.layout);
    if (!is(value, 'select')) return isGood && foldIntoPhi(cast, value, cx);
    const narrows = opcode === 'trunc' && type.kind === 'integer' && isGood;
    return (
      keepsLanes(cast) && (narrows || !comparesOwnType(value)) && foldIntoSelect(cast, value, cx)
    );
  }),
);
