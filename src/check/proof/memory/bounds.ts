/** Whether an address lies in the object that its pointer is based on, and what may be done there. */
import { signedMax } from '../../../core/numeric/integer';
import type { Execution } from '../execution/execution';
import { COUNT_WIDTH } from '../execution/state';
import { atMost, below, equals, less } from '../terms/compare';
import { allOf, and, implies, ite, not, or } from '../terms/logic';
import { add, subtract } from '../terms/sums';
import { constant, FALSE, isZero, TRUE, unknown, type Term } from '../terms/term';
import type { Pointer } from './memory';
import type { Foreign, Origin } from './provenance';
import { isLocal, NULL_ID } from './regions';

/**
 * The start and the end of a foreign pointer's object, as signed distances from the address that
 * the pointer came with. A test at a constant offset is then a comparison with a constant.
 */
export function extentOf({ name, args, anchor }: Foreign): [start: Term, end: Term] {
  return [unknown(`${name} start`, anchor.width, args), unknown(`${name} end`, anchor.width, args)];
}

export function isWritable({ foreign, region }: Origin): Term {
  if (foreign) return unknown(`${foreign.name} is writable`, 0, foreign.args);
  return region.kind === 'fixed' ? FALSE : TRUE;
}

/** How many events there have been when a foreign object is freed. */
export function deathOf({ name, args }: Foreign): Term {
  return unknown(`${name} death`, COUNT_WIDTH, args);
}

/** Whether the address is in the object, or just past its end. */
export function isInBounds({ region, foreign }: Origin, address: Term): Term {
  if (!foreign) {
    if (region.id === NULL_ID) return equals(address, 0);
    return address.width === region.base.width
      ? atMost(subtract(address, region.base), region.size)
      : FALSE;
  }
  const [start, end] = extentOf(foreign);
  const offset = subtract(address, foreign.anchor);
  const [isAfterStart, isBeforeEnd] = [not(less(offset, start)), not(less(end, offset))];
  // An object half the address space away from the anchor has its start above its end.
  return ite(less(end, start), or(isAfterStart, isBeforeEnd), and(isAfterStart, isBeforeEnd));
}

function isAlive(cx: Execution, origin: Origin, isWrite: boolean): Term {
  const isUsable = (region = origin.region): Term => {
    const contents = cx.state.contentsOf(region);
    // A load from a stack object outside its lifetime gives poison.
    return contents ? (region.kind === 'stack' && !isWrite ? TRUE : contents.isAlive) : FALSE;
  };
  const { foreign, region } = origin;
  if (!foreign) {
    if (isLocal(region)) return isUsable();
    return region.global?.properties.linkage === 'extern_weak' ? not(equals(region.base, 0)) : TRUE;
  }
  const locals = cx.memory.othersReached(origin).filter((other) => isLocal(other.region));
  const epoch = cx.state.contentsOf(region)?.epoch ?? constant(0, COUNT_WIDTH);
  return and(
    below(epoch, deathOf(foreign)),
    allOf(locals.map((one) => implies(one.when, isUsable(one.region)))),
  );
}

/** Whether `size` bytes, which are more than none, can be accessed at the address. */
export function hasRoom(
  cx: Execution,
  origin: Origin,
  address: Term,
  size: Term,
  isWrite: boolean,
): Term {
  if (origin.region.id === NULL_ID) return FALSE;
  return and(
    atMost(size, constant(signedMax(size.width), size.width)),
    isInBounds(origin, address),
    isInBounds(origin, add(address, size)),
    isAlive(cx, origin, isWrite),
    isWrite ? isWritable(origin) : TRUE,
  );
}

/** Undefined behaviour unless the pointer has that many bytes. */
export function requireRoom(cx: Execution, pointer: Pointer, size: Term, isWrite: boolean): void {
  if (isZero(size)) return;
  const { address, provenance, space } = pointer;
  const fits = cx.memory.origins.map(provenance, (origin) =>
    hasRoom(cx, origin, address, size, isWrite),
  );
  cx.undefinedIf(not(fits));
  // That no object is at null follows from the rest. To say so spares the solver the arithmetic.
  if (cx.side === 'source' && !cx.isNullValid(space)) {
    cx.undefinedIf(
      cx.memory.origins.map(provenance, ({ foreign }) => (foreign ? equals(address, 0) : FALSE)),
    );
  }
}
