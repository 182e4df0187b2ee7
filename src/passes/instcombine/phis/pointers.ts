/** Phis of pointers, and of integers that are really pointers. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { basePointer } from '../../../core/ir/base-pointer';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { createPhi } from '../../../core/ir/create';
import { is, type Instruction } from '../../../core/ir/instruction';
import { sizeInBits } from '../../../core/ir/type-layout';
import type { Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';

/** Every entry is the same pointer, under casts and steps of zero. */
export const ONE_POINTER = combine(['phi'], (phi, cx) => {
  if (phi.type.kind !== 'pointer' || !phi.block.firstInsertionPoint) return false;
  const base = basePointer(phi.operand(0));
  if (base === phi.operand(0) || base === phi) return false;
  if (!phi.operandUses.every(({ value }) => basePointer(value) === base)) return false;
  return cx.replace(phi, why`Every entry of ${phi} is ${base} in another form`, (builder) =>
    builder.cast('addrspacecast', base, phi.type),
  );
});

function isDereferenced(pointer: Value): boolean {
  return pointer.users.some(
    (user) =>
      (is(user, 'load') || is(user, 'store') || is(user, 'getelementptr')) &&
      user.pointer === pointer,
  );
}

/** The entry as a pointer; or the entry itself, if a cast of it is likely to fold in its turn. */
function pointerFor(entry: Value, from: BasicBlock, type: Type): Value | undefined {
  if (is(entry, 'ptrtoint')) return entry.value.type === type ? entry.value : undefined;
  if (entry.kind !== 'instruction' && entry.kind !== 'argument') return undefined;
  const tree = dominatorTree(from.fn);
  const cast = entry.users.find(
    (user) => is(user, 'inttoptr') && user.type === type && tree.dominates(user.block, from),
  );
  if (cast) return cast;
  const isCastable = is(entry, 'phi')
    ? entry.block.firstInsertionPoint
    : is(entry, 'load') && entry.hasOneUse;
  return isCastable ? entry : undefined;
}

function castAfter(value: Instruction, type: Type): Value {
  const place = is(value, 'phi') ? value.block.firstInsertionPoint : value.next;
  return new Builder(place ?? value.block.terminator).cast(
    'inttoptr',
    value,
    type,
    `${value.name}.ptr`,
  );
}

/** An integer that only ever holds an address hides that from alias analysis. */
export const INTEGER_FOR_POINTER = combine(['phi'], (phi, cx) => {
  const cast = phi.hasOneUse ? phi.firstUse?.user : undefined;
  if (!is(cast, 'inttoptr') || !isDereferenced(cast)) return false;
  const { type } = cast;
  if (sizeInBits(cx.query.layout, type) !== sizeInBits(cx.query.layout, phi.type)) return false;
  const pointers = phi.incoming.map(({ value, block }) => pointerFor(value, block, type));
  if (!pointers.every((pointer) => pointer !== undefined)) return false;

  const twin = phi.block.phis.find(
    (other) =>
      other.type === type &&
      phi.incomingBlocks.every((from, at) => other.valueFrom(from) === pointers[at]),
  );
  if (twin) return cx.replace(cast, why`${twin} is ${phi} as a pointer already`, () => twin);
  if (pointers.every((pointer) => pointer.type !== type || is(pointer, 'inttoptr'))) return false;
  return cx.replace(
    cast,
    why`${phi} is used only as a pointer, so it becomes a phi of pointers`,
    () => {
      const casts = new Map<Value, Value>();
      const incoming = pointers.map((pointer, at) => {
        const needsCast = pointer.kind === 'instruction' && pointer.type !== type;
        const value = casts.get(pointer) ?? (needsCast ? castAfter(pointer, type) : pointer);
        casts.set(pointer, value);
        return { value, block: phi.incomingBlocks[at] };
      });
      return new Builder(phi).add(createPhi(type, incoming), `${phi.name}.ptr`);
    },
  );
});
