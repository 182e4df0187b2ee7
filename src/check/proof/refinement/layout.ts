/** What is true of the objects in every real run, for the solver to use. */
import { signedMax } from '../../../core/numeric/integer';
import type { Execution } from '../execution/execution';
import { deathOf, extentOf } from '../memory/bounds';
import type { Origin } from '../memory/provenance';
import { isLocal, type Region } from '../memory/regions';
import { atMost, below, equal, equals } from '../terms/compare';
import { and, implies, not, or } from '../terms/logic';
import { add, subtract } from '../terms/sums';
import { constant, FALSE, node, subterms, Trait, TRUE, type Term } from '../terms/term';
import type { Sides } from './sides';

export interface Extent {
  readonly start: Term;
  readonly size: Term;
}

export function foreignExtent({ foreign, region }: Origin): Extent {
  if (!foreign) return { start: region.base, size: region.size };
  const [start, end] = extentOf(foreign);
  return { start: add(foreign.anchor, start), size: subtract(end, start) };
}

export function areDisjoint(a: Extent, b: Extent): Term {
  if (a.start.width !== b.start.width) return TRUE;
  return and(
    atMost(a.size, subtract(b.start, a.start)),
    atMost(b.size, subtract(a.start, b.start)),
  );
}

const MAX_OBJECTS = 12;

const leafOf = ({ base }: Region): Term => (base.op === 'concat' ? base.args[0] : base);
const extentOfRegion = ({ base, size }: Region): Extent => ({ start: base, size });

export class Layout {
  constructor(private readonly sides: Sides) {}

  /** The foreign pointers, and the regions, that the formula is about. */
  mentionedIn(formula: Term): { origins: Origin[]; regions: Region[]; leaves: ReadonlySet<Term> } {
    const leaves = new Set(subterms([formula]));
    const { source, target } = this.sides;
    const byStart = new Map<Term, Origin>();
    for (const origin of [
      ...source.cx.memory.origins.foreign,
      ...target.cx.memory.origins.foreign,
    ]) {
      const [start, end] = origin.foreign ? extentOf(origin.foreign) : [];
      if (start && end && (leaves.has(start) || leaves.has(end))) byStart.set(start, origin);
    }
    const locals = [source, target].flatMap(({ cx }) =>
      cx.memory.locals.map(({ region }) => region),
    );
    const all = [...source.cx.setting.sharedRegions.values(), ...locals];
    const regions = new Map(
      all
        .filter((one) => one.kind !== 'exclusive' && leaves.has(leafOf(one)))
        .map((one) => [one.id, one]),
    );
    return { origins: [...byStart.values()], regions: [...regions.values()], leaves };
  }

  /** Those that are cheap and nearly always needed, and those about addresses, which seldom are. */
  factsFor(formula: Term): { sizes: Term[]; addresses: Term[] } {
    const { origins, regions, leaves } = this.mentionedIn(formula);
    const { source, target } = this.sides;
    const sizes = origins
      .map(foreignExtent)
      .map(({ size }) => atMost(size, constant(signedMax(size.width), size.width)));
    const fits = ({ start, size }: Extent): Term => atMost(start, add(start, size));
    const addresses = origins.slice(0, 2 * MAX_OBJECTS).flatMap((origin) => {
      const extent = foreignExtent(origin);
      const isNullValid = source.cx.isNullValid(origin.foreign?.space ?? 0);
      return [
        fits(extent),
        isNullValid ? TRUE : implies(equals(extent.start, 0), equals(extent.size, 0)),
      ];
    });
    const few = regions.slice(0, MAX_OBJECTS);
    for (const [at, region] of few.entries()) {
      const exists = this.isPlaced(region);
      const leaf = leafOf(region);
      // The simplifier knows this, and would drop it on the way to the solver.
      if (leaf.traits & Trait.nonzero)
        addresses.push(not(node('=', 0, [leaf, constant(0, leaf.width)])));
      addresses.push(implies(exists, fits(extentOfRegion(region))));
      for (const other of few.slice(0, at).filter((one) => this.coexist(one, region))) {
        addresses.push(implies(and(exists, this.isPlaced(other)), this.areApart(region, other)));
      }
      for (const cx of [source.cx, target.cx].filter((one) => owns(one, region))) {
        addresses.push(
          ...this.apartFromInputs(cx, region, leaves).map((fact) => implies(exists, fact)),
        );
      }
    }
    return { sizes, addresses };
  }

  /** An object that is too large is never made, and so says nothing of addresses. */
  private isPlaced({ size, global }: Region): Term {
    const isThere = atMost(size, constant(signedMax(size.width) >> 1n, size.width));
    return global?.properties.linkage === 'extern_weak' ? FALSE : isThere;
  }

  private areApart(a: Region, b: Region): Term {
    const areFunctions = a.global?.kind === 'function' || b.global?.kind === 'function';
    const isSameSpace = a.space === b.space;
    if (!isSameSpace) return TRUE;
    return and(
      areDisjoint(extentOfRegion(a), extentOfRegion(b)),
      areFunctions && a.global && b.global ? not(equal(a.base, b.base)) : TRUE,
    );
  }

  /** Whether both are sure to be there at one time, and cannot have been merged. */
  private coexist(a: Region, b: Region): boolean {
    const { source, target } = this.sides;
    if (!isLocal(a) && !isLocal(b)) {
      const mayMerge = (one: Region): boolean =>
        one.kind === 'fixed' && one.global?.properties.unnamedAddress === 'unnamed_addr';
      return !(a.kind === 'fixed' && b.kind === 'fixed' && (mayMerge(a) || mayMerge(b)));
    }
    if (!isLocal(a) || !isLocal(b)) return true;
    // The source can always put an object that the target lacks where nothing else ever is.
    const [ours, theirs] = [source.cx, target.cx].map((cx) =>
      [a, b].map((one) => one.birth === undefined || owns(cx, one)),
    );
    if (!theirs[0] || !theirs[1]) return ours[0] && ours[1];
    return [a, b].every((one) => one.kind === 'stack' && !target.cx.memory.shortLived.has(one.id));
  }

  /** A new object is not one that an argument points to, unless that one was freed. */
  private apartFromInputs(cx: Execution, region: Region, leaves: ReadonlySet<Term>): Term[] {
    const isFree = cx.side === 'source' && !cx.memory.hasPartner(region);
    const inputs = cx.memory.origins.foreign.filter(
      ({ foreign }) => foreign && foreign.space === region.space && (isFree || foreign.isInput),
    );
    return inputs.slice(0, MAX_OBJECTS).flatMap((origin) => {
      const { foreign } = origin;
      if (!foreign || foreign.reaches.includes(region)) return [];
      const isElsewhere = below(region.size, subtract(foreign.anchor, region.base));
      if (isFree) return foreign.name.startsWith('address') ? [] : isElsewhere;
      const hasBounds = extentOf(foreign).some((bound) => leaves.has(bound));
      return hasBounds && region.kind === 'stack'
        ? or(
            areDisjoint(extentOfRegion(region), foreignExtent(origin)),
            equals(deathOf(foreign), 0),
          )
        : [];
    });
  }
}

function owns(cx: Execution, { id }: Region): boolean {
  return cx.memory.locals.some(({ region }) => region.id === id);
}
