/** Replacing a slot by a new one for each of its partitions. */
import { Builder } from '../../../core/ir/builder';
import { createAlloca } from '../../../core/ir/create';
import { is, isCallLike, type Alloca } from '../../../core/ir/instruction';
import { accessedType, isMemoryCopy, isMemset } from '../../../core/ir/memory-operations';
import { abiAlignment, preferredAlignment } from '../../../core/ir/type-layout';
import { addressSpaceOf, isAggregate } from '../../../core/ir/types';
import { alignmentAt } from '../../../core/numeric/integer';
import { dropAssumption } from '../../../core/transform/calls';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { why, type Reason } from '../../reason';
import { isPromotable } from '../../shared/promotion/promotable';
import { keepOverlappingAccessesWhole, partitionsOf, type Partition } from './partitions';
import { Part, type Piece } from './piece';
import { rewriteChoice, rewriteLoad, rewriteStore } from './rewrite-accesses';
import {
  isCopiedAsValue,
  repointCall,
  rewriteCopy,
  rewriteLifetimeMarker,
  rewriteMemset,
  trimCopy,
} from './rewrite-calls';
import { shapeOf, type Shape } from './shape';
import { bytesAllocated } from './sizes';
import type { Slice, SlotUses } from './slices';
import { accessThroughChoices } from './speculate';
import { slotBehind, type State } from './state';
import { splitVariables } from './variables';

type Plan = Partition & Shape;

export function splitSlot(alloca: Alloca, { slices, assumptions }: SlotUses, state: State): void {
  const { layout, cx } = state;
  if (isOneValue(alloca, slices)) return queuePromotion(alloca, addressesStored(slices), state);
  keepOverlappingAccessesWhole(slices, bytesAllocated(layout, alloca.details.elementType));
  const plans = partitionsOf(slices).map((partition) =>
    planOf(partition, shapeOf(layout, alloca, partition)),
  );
  const addresses = plans.map((plan) => addressesStored(plan.slices));

  const split = (): Alloca[] => {
    const pieces = plans.map((plan) => makePiece(alloca, plan, state));
    for (const use of assumptions) {
      const pointer = use.value;
      dropAssumption(use);
      state.discardIfUnused(pointer);
    }
    if (pieces.some(({ slot }) => slot !== alloca)) splitVariables(alloca, pieces);
    for (const piece of pieces) {
      if (piece.slot !== alloca) state.assignments.splitSlot(alloca, piece);
    }
    for (const { user } of slices) {
      if (state.isDiscarded(user)) state.assignments.forget(user);
    }
    state.sweep();
    return pieces.map(({ slot }) => slot);
  };
  const isSettled = plans.length === 1 && needsNoRewriting(alloca, plans[0]);
  const slots = isSettled ? [alloca] : cx.rewrite(reasonFor(alloca, plans), split);

  slots.forEach((slot, index) => {
    if (!slot.parent) return;
    if (isPromotable(slot)) queuePromotion(slot, addresses[index], state);
    else if (accessThroughChoices(slot, state) || slot !== alloca) state.waiting.add(slot);
  });
}

function planOf({ begin, end, slices, tails, number }: Partition, shape: Shape): Plan {
  const { type, asInteger, asVector } = shape;
  return { begin, end, slices, tails, number, type, asInteger, asVector };
}

/** Most slots are scalars that can be promoted as they are. */
function isOneValue(alloca: Alloca, slices: readonly Slice[]): boolean {
  const { elementType } = alloca.details;
  if (isAggregate(elementType) || !isPromotable(alloca)) return false;
  // LLVM forgets what the load of an integer promised.
  const promises = slices.some(({ user }) => is(user, 'load') && user.metadata('noundef'));
  return !promises || elementType.kind !== 'integer';
}

/** The other slots whose addresses are stored in these slices. */
function addressesStored(slices: readonly Slice[]): Alloca[] {
  const slots: Alloca[] = [];
  for (const { user } of slices) {
    const slot = is(user, 'store') ? slotBehind(user.value) : undefined;
    if (slot?.block.isEntry) slots.push(slot);
  }
  return slots;
}

function queuePromotion(slot: Alloca, addresses: readonly Alloca[], state: State): void {
  state.promotable.add(slot);
  for (const address of addresses) state.afterPromotion.push(address);
}

function keepsSlot(alloca: Alloca, { type, begin }: Plan): boolean {
  return begin === 0 && type === alloca.details.elementType;
}

function needsNoRewriting(alloca: Alloca, plan: Plan): boolean {
  if (!keepsSlot(alloca, plan) || plan.asInteger || plan.asVector) return false;
  return plan.slices.every(({ user, use, isSplittable }) => {
    if (isMemoryCopy(user)) return isSplittable && isAggregate(plan.type);
    if (isCallLike(user))
      return isLifetimeMarker(user) && user.details.attributes.parameter(0).isEmpty;
    if (!is(user, 'load') && !is(user, 'store')) return false;
    const isAligned = user.details.align === alloca.details.align;
    return use.value === alloca && isAligned && accessedType(user) === plan.type;
  });
}

const MAX_SPANS_LISTED = 6;

function reasonFor(alloca: Alloca, plans: readonly Plan[]): Reason {
  const spans = plans.slice(0, MAX_SPANS_LISTED).map(({ begin, end }) => `${begin}–${end - 1}`);
  const bytes = spans.join(', ') + (plans.length > spans.length ? ', …' : '');
  if (plans.length > 1) {
    const cause = `bytes ${bytes} can be used separately`;
    return why`Split ${alloca} into ${plans.length} slots, as ${cause}`;
  }
  const [{ asInteger, asVector }] = plans;
  const kept = why`Bytes ${bytes} of ${alloca} are used together`;
  if (asVector) return why`${kept}: they become one vector, and each access takes its lanes`;
  if (asInteger) return why`${kept}: they become one value, and each access takes its bits`;
  return why`${kept}: each access now goes straight to its place in one slot`;
}

function makePiece(alloca: Alloca, plan: Plan, state: State): Piece {
  const { begin, end, slices, tails, number, type, asInteger, asVector } = plan;
  const slot = keepsSlot(alloca, plan) ? alloca : newSlot(alloca, plan);
  const piece = { begin, end, slices, tails, number, type, asInteger, asVector, slot };
  for (const slice of tails.concat(slices)) {
    const pointer = slice.use.value;
    rewrite(new Part(piece, slice), alloca, state);
    state.discardIfUnused(pointer);
  }
  return piece;
}

function newSlot(alloca: Alloca, { type, begin, number }: Plan): Alloca {
  const { layout } = alloca.fn.module;
  const inherited = alignmentAt(alloca.details.align, begin);
  const align =
    inherited > abiAlignment(layout, type) ? inherited : preferredAlignment(layout, type);
  const slot = createAlloca(type, align, addressSpaceOf(alloca.type));
  return new Builder(alloca).add(slot, `${alloca.name}.sroa.${number}`);
}

function rewrite(part: Part, alloca: Alloca, state: State): void {
  const { user, use, isSplittable } = part.slice;
  const isSameSlot = part.piece.slot === alloca;
  if (is(user, 'phi') || is(user, 'select')) return rewriteChoice(part, user);
  if (is(user, 'load')) rewriteLoad(part, user);
  if (is(user, 'store')) rewriteStore(part, user);
  if (is(user, 'call')) {
    if (!isSplittable) return repointCall(part, user);
    if (isLifetimeMarker(user)) rewriteLifetimeMarker(part, user);
    else if (isMemset(user)) rewriteMemset(part, user);
    else if (isSameSlot && !isCopiedAsValue(part)) return trimCopy(part, user);
    else rewriteCopy(part, user, state);
  }
  state.discard(user);
  const write = user.previous;
  if (!user.metadata('DIAssignID') || !(is(write, 'store') || is(write, 'call'))) return;
  const { isWholeAccess: isWhole, size } = part;
  if (is(user, 'store') || use.index === 0) {
    const value = is(write, 'store') && part.isWholePiece ? write.value : undefined;
    state.assignments.splitWrite(user, write, {
      base: alloca,
      offset: part.piece.begin + part.offsetInPiece,
      size,
      isWhole,
      value,
    });
  } else state.assignments.splitOutside(user, write, isWhole);
}
