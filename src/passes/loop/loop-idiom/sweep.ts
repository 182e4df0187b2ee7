/** A sweep is an access that moves on by its own size in each iteration, and so covers one stretch of memory. */
import { AliasAnalysis } from '../../../core/analysis/alias';
import type { MemoryLocation } from '../../../core/analysis/alias/location';
import { accessedType } from '../../../core/ir/memory-operations';
import type { Loop } from '../../../core/analysis/loops';
import type { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import { tripCountFrom } from '../../../core/analysis/scalar-evolution/counts';
import {
  baseOf,
  isAffine,
  signedConstant,
  type Expression,
} from '../../../core/analysis/scalar-evolution/expressions';
import type { BasicBlock } from '../../../core/ir/block';
import { isSimpleAccess } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import { is, type Instruction, type Store } from '../../../core/ir/instruction';
import { isScalable, sizeInBits, storeSize } from '../../../core/ir/type-layout';
import { constantInt } from '../../../core/ir/constants';
import { setMetadata } from '../../../core/ir/edit';
import { ValueAsMetadata } from '../../../core/ir/metadata';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { I64, scalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { instructionsOf } from '../shared/body';

export interface Site {
  readonly se: ScalarEvolution;
  readonly loop: Loop;
  readonly preheader: BasicBlock;
  /** Of the back edge. */
  readonly count: Expression;
  readonly cx: PassContext<unknown>;
}

export interface Sweep {
  /** The lowest address. */
  readonly start: Expression;
  readonly length: Expression;
  readonly trips: Expression;
  readonly goesDown: boolean;
}

/** Nothing, unless the pointer moves by exactly `size` bytes in each iteration. */
export function sweepOf(
  { se, loop, count }: Site,
  pointer: Value,
  bytes: Expression,
): Sweep | undefined {
  const address = se.of(pointer);
  if (!isAffine(address, loop)) return undefined;
  const [first, stride] = address.operands;
  const size = se.resize('unsigned', bytes, address.width);
  const isSame = (a: Expression, b: Expression): boolean =>
    a === b || (a.kind !== 'constant' && se.guardsOf(loop).apply(a) === se.guardsOf(loop).apply(b));
  const goesDown = !isSame(stride, size);
  if (goesDown && !isSame(se.negate(stride), size)) return undefined;
  const way = se.mul([se.resize('unsigned', count, address.width), size], Flag.nuw);
  const trips = tripCountFrom(se, count, address.width, loop);
  return {
    start: goesDown ? se.minus(first, way) : first,
    length: se.mul([trips, size], Flag.nuw),
    trips,
    goesDown,
  };
}

/** The stores that write whole bytes, in no special way, through a pointer that moves by a constant. */
export function steppingStores({ se, loop }: Site, block: BasicBlock): Store[] {
  return block.instructions.filter((inst): inst is Store => {
    if (!is(inst, 'store') || !isSimpleAccess(inst) || inst.metadata('nontemporal')) return false;
    const { type } = inst.value;
    const scalar = scalarType(type);
    if (isScalable(type) || sizeInBits(se.layout, type) % 8n !== 0n) return false;
    if (scalar.kind === 'pointer' && se.layout.nonIntegralSpaces.includes(scalar.addressSpace))
      return false;
    const address = se.of(inst.pointer);
    return isAffine(address, loop) && address.operands[1].kind === 'constant';
  });
}

/** From the base of the address, if the stretch is a constant way from there; otherwise anywhere in its object. */
function locationOf({ se }: Site, { start, length }: Sweep): MemoryLocation {
  const base = baseOf(start);
  const pointer = present(base.value, 'the base of an address');
  const [least] = se.bounds(se.minus(start, base), 'signed');
  if (start === base) return { pointer, size: length.constant ?? 'onward' };
  return { pointer, size: least >= 0n ? 'onward' : 'anywhere' };
}

/** Another instruction of the loop that may do this to the stretch, and would then see it in another order. */
export function intruderOn(
  site: Site,
  sweep: Sweep,
  access: number,
  own: readonly Instruction[],
): Instruction | undefined {
  const aliases = new AliasAnalysis(site.se.fn);
  const location = locationOf(site, sweep);
  const touches = (inst: Instruction): boolean => (aliases.access(inst, location) & access) !== 0;
  return instructionsOf(site.loop).find(
    (inst) => !own.includes(inst) && touches(inst) && !isBeside(site, sweep, inst),
  );
}

/** For a load or store at a fixed place in the same object: whether it ends before the stretch, or starts after it. */
function isBeside({ se }: Site, { start, length }: Sweep, inst: Instruction): boolean {
  if (
    !(is(inst, 'load') || is(inst, 'store')) ||
    !isSimpleAccess(inst) ||
    isScalable(accessedType(inst))
  )
    return false;
  const address = se.of(inst.pointer);
  const distance =
    baseOf(address) === baseOf(start) ? signedConstant(se.minus(address, start)) : undefined;
  if (distance === undefined) return false;
  return (
    distance + storeSize(se.layout, accessedType(inst)) <= 0n ||
    distance >= (length.constant ?? distance + 1n)
  );
}

/** Gives the call the alias metadata of the access that it replaces. A `!tbaa` tag may name a size, which is now larger. */
export function describeSweep(call: Instruction, access: Instruction, { length }: Sweep): void {
  copyMetadata(call, access, ...ALIAS_METADATA);
  const tag = call.metadata('tbaa');
  if (!tag || tag.operands.length < 4 || !tag.nodeAt(0)?.nodeAt(0)) return;
  const size =
    length.constant === undefined
      ? undefined
      : new ValueAsMetadata(constantInt(I64, length.constant));
  setMetadata(call, 'tbaa', size && call.fn.module.metadata.tuple(tag.operands.with(3, size)));
}

/** When small code is asked for, a call is not added to a loop that has other work and will stay. */
export function wouldGrowCode({ loop }: Site): Reason | undefined {
  return loop.header.fn.prefersSmallCode && loop.blocks.size > 1 && !loop.parent
    ? why`the loop would stay, and small code is asked for`
    : undefined;
}
