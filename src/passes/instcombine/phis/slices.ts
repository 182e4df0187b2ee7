/**
 * A phi of a width that the target lacks, from which users only take fields, becomes a phi for each
 * field. `sroa` leaves these where it has packed a small struct into one integer.
 *
 *   %p = phi i128 [ %x, %a ], [ %y, %b ]         %low = phi i64 [ trunc %x, %a ], [ trunc %y, %b ]
 *   %low = trunc i128 %p to i64             =>
 */
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue, poison } from '../../../core/ir/constants';
import { createPhi } from '../../../core/ir/create';
import { addIncoming, replaceAllUses } from '../../../core/ir/edit';
import { is, type Instruction, type Phi } from '../../../core/ir/instruction';
import { scalarWidth, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { spendFuel } from '../../../core/support/fuel';
import { why } from '../../reason';
import { combine } from '../combine';

/** `reader` is the `trunc` that takes the field from `phi`, after a shift by `offset`. */
interface Field {
  readonly phi: Phi;
  readonly offset: bigint;
  readonly reader: Instruction;
}

function fieldTakenBy(user: Value, phi: Phi): Field | undefined {
  if (is(user, 'trunc')) return { phi, offset: 0n, reader: user };
  const offset = is(user, 'lshr') && user.hasOneUse ? integerValue(user.right) : undefined;
  const reader = offset === undefined ? undefined : user.firstUse?.user;
  if (offset === undefined || offset >= scalarWidth(phi.type) || !is(reader, 'trunc'))
    return undefined;
  return { phi, offset, reader };
}

/** Whether the fields of each entry can be taken at the end of its predecessor. */
function hasRoomOnEdges({ incoming }: Phi): boolean {
  return incoming.every(
    ({ value, block }) => value !== block.terminator && block.firstInsertionPoint,
  );
}

/** Adds the phis that the first one feeds to `web`, and gives all that is taken from them. */
function fieldsOf(web: Set<Phi>): Field[] | undefined {
  const fields: Field[] = [];
  for (const phi of web) {
    spendFuel();
    if (!hasRoomOnEdges(phi)) return undefined;
    const own: Field[] = [];
    for (const user of phi.users) {
      const field = fieldTakenBy(user, phi);
      if (field) own.push(field);
      else if (is(user, 'phi')) web.add(user);
      else return undefined;
    }
    const width = ({ reader }: Field): number => scalarWidth(reader.type);
    fields.push(...own.sort((a, b) => Number(a.offset - b.offset) || width(a) - width(b)));
  }
  return fields;
}

class Slicer {
  private readonly slices = new Map<string, Phi>();
  private readonly unfilled: [slice: Phi, whole: Phi, offset: bigint][] = [];

  constructor(private readonly web: ReadonlySet<Value>) {}

  sliceOf(whole: Phi, offset: bigint, type: Type): Phi {
    const key = `${whole.id} ${offset} ${type.id}`;
    let slice = this.slices.get(key);
    if (!slice) {
      slice = new Builder(whole).add(createPhi(type), `${whole.name}.off${offset}`);
      this.slices.set(key, slice);
      this.unfilled.push([slice, whole, offset]);
    }
    return slice;
  }

  /** Filling one slice may ask for others. */
  fill(): void {
    for (const [slice, whole, offset] of this.unfilled) {
      const taken = new Map<BasicBlock, Value>();
      for (const { value, block } of whole.incoming) {
        const field = taken.get(block) ?? this.fieldOf(value, block, offset, slice.type);
        taken.set(block, field);
        addIncoming(slice, field, block);
      }
    }
  }

  private fieldOf(value: Value, from: BasicBlock, offset: bigint, type: Type): Value {
    if (is(value, 'phi') && this.web.has(value)) return this.sliceOf(value, offset, type);
    const builder = new Builder(from.terminator);
    const shifted =
      offset === 0n
        ? value
        : builder.binary('lshr', value, integerOfType(value.type, offset), 'extract');
    return builder.cast('trunc', shifted, type, 'extract.t');
  }
}

export const SLICE_WIDE_PHI = combine(['phi'], (phi, cx) => {
  const { type } = phi;
  const { nativeWidths } = cx.query.layout;
  if (type.kind !== 'integer' || type.width === 1 || nativeWidths.includes(type.width))
    return false;
  const web = new Set([phi]);
  const fields = fieldsOf(web);
  if (!fields) return false;
  return cx.rewrite(
    why`Split ${phi} into the fields that are taken from it, as the target has no such width`,
    () => {
      const slicer = new Slicer(web);
      for (const { phi: whole, offset, reader } of fields) {
        cx.worklist.pushUsers(reader);
        replaceAllUses(reader, slicer.sliceOf(whole, offset, reader.type));
      }
      slicer.fill();
      for (const whole of web) replaceAllUses(whole, poison(type));
      for (const dead of [...web, ...fields.map(({ reader }) => reader)]) cx.worklist.push(dead);
    },
  );
});
