/** The two lattices of sets. */
import type { Lattice } from './solver';

function sameMembers<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): boolean {
  return a.size === b.size && [...a].every((member) => b.has(member));
}

/** For what holds on some path. It starts from nothing, and sets grow. */
export function unionLattice<T>(): Lattice<ReadonlySet<T>> {
  return { top: new Set(), meet: (a, b) => new Set([...a, ...b]), equals: sameMembers };
}

/** For what holds on every path. It starts from `everything`, and sets shrink. */
export function intersectionLattice<T>(everything: Iterable<T>): Lattice<ReadonlySet<T>> {
  return {
    top: new Set(everything),
    meet: (a, b) => new Set([...a].filter((member) => b.has(member))),
    equals: sameMembers,
  };
}
