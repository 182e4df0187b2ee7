/** Pointing loads, stores, phis and selects at a piece. */
import { constantInt } from '../../../core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { replaceAllUses, replaceOperand, setDetails } from '../../../core/ir/edit';
import type { AccessDetails, Load, Phi, Select, Store } from '../../../core/ir/instruction';
import { integerType, scalarWidth, type Type } from '../../../core/ir/types';
import { isInstruction, Placeholder, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { canCastBits } from '../../../core/transform/reinterpret';
import { usersThrough } from './choices';
import { copyLoadMetadata } from './metadata';
import type { Part } from './piece';
import { bytesStored } from './sizes';

/** No other thread can see the slot, so an access need stay atomic only if it is volatile too. */
function keepOrdering(part: Part, old: AccessDetails, access: Load | Store): void {
  if (part.flags !== 0 && old.ordering) setDetails(access, old);
}

export function rewriteLoad(part: Part, load: Load): void {
  const { builder } = part;
  const type = part.isWholeAccess ? load.type : part.integerType;
  const value = builder.reinterpret(readPart(part, load, type), type);
  if (part.isWholeAccess) return replaceAllUses(load, value);

  // Each piece puts its bytes into the old load's value, until nothing is left of that.
  const next = present(load.next, 'the terminator below a load');
  builder.position = { above: next };
  builder.debugLocation = next.debugLocation;
  const rest = new Placeholder(load.type);
  replaceAllUses(load, builder.insertBytes(rest, value, part.offsetInAccess));
  replaceAllUses(rest, load);
}

function readPart(part: Part, load: Load, type: Type): Value {
  const { builder, piece } = part;
  const { layout } = builder;
  if (piece.asVector) return part.extract();
  if (piece.asInteger && type.kind === 'integer') return builder.cast('zext', part.extract(), type);

  const areIntegers = piece.type.kind === 'integer' && type.kind === 'integer';
  const readsPastEnd = areIntegers && part.flags === 0 && bytesStored(layout, type) > part.size;
  const isWhole = part.isWholePiece && (readsPastEnd || canCastBits(layout, piece.type, type));
  const made = isWhole
    ? part.loadWhole(load.name)
    : builder.add(createLoad(type, part.pointer(), plainAccess(part.align), part.flags), load.name);
  keepOrdering(part, load.details, part.describe(made));
  if (isWhole) copyLoadMetadata(load, made);
  else setDetails(made, { align: part.align });
  if (!isWhole || !readsPastEnd) return made;

  const extended = builder.cast('zext', made, type, 'load.ext');
  if (!layout.bigEndian) return extended;
  const width = scalarWidth(type);
  const shift = constantInt(integerType(width), width - scalarWidth(made.type));
  return builder.binary('shl', extended, shift, 'endian_shift');
}

export function rewriteStore(part: Part, store: Store): void {
  const { builder, piece } = part;
  const value = part.isWholeAccess
    ? store.value
    : builder.extractBytes(store.value, part.integerType, part.offsetInAccess);
  if (piece.asVector && value.type !== piece.type) {
    part.storeWhole(part.merge(builder.reinterpret(value, part.type)));
  } else if (piece.asInteger && value.type.kind === 'integer') {
    part.storeWhole(value.type === piece.asInteger ? value : part.merge(value));
  } else if (part.isWholePiece && canCastBits(builder.layout, value.type, piece.type)) {
    keepOrdering(part, store.details, part.storeWhole(value));
  } else {
    const made = createStore(value, part.pointer(), plainAccess(part.align), part.flags);
    keepOrdering(part, store.details, part.describe(builder.add(made)));
  }
}

export function rewriteChoice(part: Part, choice: Phi | Select): void {
  const old = part.slice.use.value;
  if (choice.opcode === 'phi' && isInstruction(old)) {
    // Nothing can go above a phi, but where the old pointer was made is early enough.
    const place = old.opcode === 'phi' ? old.block.firstInsertionPoint : old;
    part.builder.position = present(place, 'a place for an address');
    part.builder.debugLocation = old.debugLocation;
  }
  replaceOperand(choice, old, part.pointer());
  for (const access of usersThrough(choice)) {
    if (access.opcode !== 'load' && access.opcode !== 'store') continue;
    if (access.details.align > part.align) setDetails(access, { align: part.align });
  }
}
