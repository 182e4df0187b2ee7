/** A counterexample is shown only once the interpreter has run it and seen the difference. */
import { Stop } from '../../../interpreter/stop';
import { replayed } from '../../counterexample';
import { makeScenario } from '../../inputs';
import { survey } from '../../survey';
import type { Verdict } from '../../verdict';
import { deathOf, extentOf, isWritable } from '../memory/bounds';
import type { Origin } from '../memory/provenance';
import { isLocal, NULL_ID } from '../memory/regions';
import { below, equal, equals, less } from '../terms/compare';
import { allOf, and, implies, ite, not } from '../terms/logic';
import { plus } from '../terms/sums';
import { constant, subterms, Trait, TRUE, type Term } from '../terms/term';
import { areDisjoint, foreignExtent } from './layout';
import type { Query, Suspect } from './query';
import { scenarioOf } from './scenario';
import type { Session } from './session';

const MAX_OBJECTS = 10;
const [LOWEST_ADDRESS, HIGHEST_ADDRESS] = [0x10_0000, 0x20_0000];
const REACH = 1024;

export async function confirm(
  query: Query,
  session: Session,
  suspect: Suspect,
): Promise<Verdict | undefined> {
  const { pair, isExact } = query.sides.source.cx.setting;
  const { formula } = suspect;
  const regions = [...query.sides.source.cx.setting.sharedRegions.values()].filter(
    ({ global }) => global,
  );
  const real = isExact ? TRUE : realism(query, formula);
  const wishes = real === TRUE && isExact ? [] : [and(real, plainness(query, formula)), real];
  try {
    const { objects = [] } = makeScenario(pair.source, survey([pair.source, pair.target]), 0);
    for (const wish of wishes.length > 0 ? new Set(wishes) : [TRUE]) {
      const model = wish === TRUE ? suspect.model : await session.ask(and(formula, wish), 0.3);
      if (typeof model === 'string') continue;
      const verdict = replayed(
        pair,
        scenarioOf(query.sides, model, formula, regions, objects),
        suspect.isCertain && isExact,
      );
      if (verdict) return verdict;
    }
  } catch (thrown) {
    // The interpreter cannot make such an input.
    if (!(thrown instanceof Stop)) throw thrown;
  }
  return undefined;
}

function originsOf({ sides: { source, target } }: Query): Origin[] {
  const all = [source, target].flatMap(({ cx }) => cx.memory.origins.foreign);
  const usable = all.filter(
    ({ foreign }) => foreign && !foreign.args.some(({ traits }) => traits & Trait.ofSource),
  );
  return [
    ...new Map(
      usable.map((origin) => [origin.foreign && extentOf(origin.foreign)[0], origin]),
    ).values(),
  ].slice(0, MAX_OBJECTS);
}

/** The model of memory allows more than can happen. These make the objects real, and small. */
function realism(query: Query, formula: Term): Term {
  const { setting } = query.sides.source.cx;
  const named = [...setting.sharedRegions.values()]
    .filter(({ kind }) => kind !== 'exclusive')
    .slice(0, MAX_OBJECTS);
  const objects = [
    ...originsOf(query),
    ...named.map((region): Origin => ({ object: constant(region.id, 16), region, loans: [] })),
  ];
  const isLow = (address: Term): Term =>
    address.width < 32
      ? TRUE
      : below(
          plus(address, -LOWEST_ADDRESS),
          constant(HIGHEST_ADDRESS - LOWEST_ADDRESS, address.width),
        );
  const locals = query.layout.mentionedIn(formula).regions.filter(isLocal);
  const facts = objects.flatMap((origin, at) => {
    const { foreign, object, region } = origin;
    const extent = foreignExtent(origin);
    const own = [
      below(extent.size, constant(extent.size.width < 32 ? 64 : 1 << 16, extent.size.width)),
    ];
    if (!foreign)
      own.push(
        isLow(region.base),
        region.size.op === 'bvadd' ? equal(region.size, region.size.args[0]) : TRUE,
      );
    else {
      const [start, end] = extentOf(foreign);
      const isNear = (offset: Term): Term =>
        offset.width < 32 ? TRUE : below(plus(offset, REACH), constant(2 * REACH, offset.width));
      const isNull = and(equals(extent.start, 0), equals(extent.size, 0));
      own.push(
        ite(
          equals(object, NULL_ID),
          isNull,
          and(isLow(foreign.anchor), isNear(start), isNear(end), not(less(end, start))),
        ),
      );
      own.push(
        not(equals(deathOf(foreign), 0)),
        ...locals
          .filter((one) => !foreign.reaches.includes(one))
          .map(({ id }) => not(equals(object, id))),
      );
    }
    const pairs = objects.slice(0, at).map((other) => {
      const theirs = foreignExtent(other);
      if (theirs.start.width !== extent.start.width) return not(equal(object, other.object));
      const isSame = and(
        equal(extent.start, theirs.start),
        equal(extent.size, theirs.size),
        equal(isWritable(origin), isWritable(other)),
      );
      const roomy = [extent, theirs].map((one) => ({ ...one, size: plus(one.size, 1) }));
      return ite(equal(object, other.object), isSame, areDisjoint(roomy[0], roomy[1]));
    });
    return [...own, ...pairs];
  });
  return allOf(facts);
}

/** A counterexample is easier to read if the world in it does nothing odd. */
function plainness(query: Query, formula: Term): Term {
  const odd = subterms([formula]).filter(({ op, name, traits }) => {
    return (
      op === 'unknown' &&
      !(traits & Trait.ofSource) &&
      / (poison|stops|unwinds|fails|frees|is undefined)$/.test(name)
    );
  });
  const lasting = originsOf(query).map((origin) => {
    const lives = origin.foreign ? equals(deathOf(origin.foreign), -1) : TRUE;
    return and(
      lives,
      implies(below(constant(0x7fff, 16), origin.object), isWritable(origin)),
      not(below(plus(origin.object, -1), constant(0x7fff, 16))),
    );
  });
  return and(...odd.map(not), ...lasting);
}
