/**
 * Two accesses that are promised apart, by metadata or by a `noalias` parameter, have undefined
 * behaviour if they overlap and one of them writes. Accesses are kept in groups that promise the
 * same, so that a new one is compared only with those that it could conflict with.
 */
import { toSigned } from '../../../core/numeric/integer';
import type { Execution } from '../execution/execution';
import type { Loan } from '../execution/frames';
import { RanOut } from '../no-proof';
import { below } from '../terms/compare';
import { and, anyOf, not, or } from '../terms/logic';
import { splitOffset, subtract } from '../terms/sums';
import { FALSE, isConstant, TRUE, unknown, type Term } from '../terms/term';
import type { Origin } from './provenance';
import { isLocal, type Region } from './regions';
import { areApart, type Tags } from './tags';

export interface Touch {
  when: Term;
  readonly origin: Origin;
  readonly address: Term;
  readonly size: Term;
  readonly isWrite: boolean;
}

interface Group {
  readonly tags: Tags;
  /** The `noalias` parameters that were in force, and those of them that it went through. */
  readonly inForce: readonly Loan[];
  readonly through: readonly Loan[];
  readonly touches: Map<string, Touch>;
}

const MAX_COMPARISONS = 20_000;

export class Conflicts {
  private readonly groups = new Map<Region, Map<string, Group>>();
  private comparisons = 0;

  constructor(private readonly cx: Execution) {}

  /** A new lifetime of the object begins. */
  forget(region: Region): void {
    this.groups.delete(region);
  }

  note(touch: Touch, tags: Tags): void {
    const { cx } = this;
    const inForce = cx.frames.flatMap(({ loans }) =>
      loans.filter(({ isExclusive }) => isExclusive),
    );
    if (inForce.length === 0 && tags.key === '') return;
    const { region, loans, foreign } = touch.origin;
    const through = inForce.filter((loan) => loans.includes(loan));
    const places = [isLocal(region) ? region : cx.setting.outside];
    if (cx.side === 'target') places.push(...(foreign?.reaches.filter(isLocal) ?? []));
    const key =
      [inForce, through]
        .map((list) => list.map(({ frame, index }) => `${frame.serial}.${index}`))
        .join(';') + tags.key;
    for (const place of places) {
      const groups = this.groups.get(place) ?? new Map<string, Group>();
      const group = groups.get(key) ?? {
        tags,
        inForce,
        through,
        touches: new Map<string, Touch>(),
      };
      this.groups.set(place, groups.set(key, group));
      for (const other of groups.values()) if (other !== group) this.compare(touch, group, other);
      const { address, size, isWrite, when } = touch;
      const earlier = group.touches.get(`${address.id} ${size.id} ${isWrite}`);
      if (earlier) earlier.when = or(earlier.when, when);
      else group.touches.set(`${address.id} ${size.id} ${isWrite}`, { ...touch });
    }
  }

  private compare(touch: Touch, group: Group, other: Group): void {
    const divides = (a: Group, b: Group): Loan[] =>
      a.through.filter((loan) => b.inForce.includes(loan) && !b.through.includes(loan));
    const [ours, theirs] = [divides(group, other), divides(other, group)];
    const isTagged = areApart(group.tags, other.tags);
    if (!isTagged && ours.length + theirs.length === 0) return;
    for (const earlier of other.touches.values()) {
      const overlap = touch.isWrite || earlier.isWrite ? overlaps(touch, earlier) : FALSE;
      if (overlap === FALSE) continue;
      if (++this.comparisons > MAX_COMPARISONS) throw new RanOut('too many accesses may alias');
      const strangers = [
        ...ours.map((loan) => isStranger(earlier, loan)),
        ...theirs.map((loan) => isStranger(touch, loan)),
      ];
      this.cx.undefinedIf(
        and(touch.when, earlier.when, overlap, isTagged ? TRUE : anyOf(strangers)),
      );
    }
  }
}

/** Whether an access is not based on the parameter. It may be, by way of an escaped copy. */
function isStranger({ origin: { foreign } }: Touch, loan: Loan): Term {
  if (!foreign || foreign.isInput || !loan.hasEscaped) return TRUE;
  return not(
    unknown(`${foreign.name} is based on ${loan.frame.name} ${loan.index}`, 0, foreign.args),
  );
}

function overlaps(a: Touch, b: Touch): Term {
  const [first, second] = [a.origin, b.origin];
  if (!first.foreign && !second.foreign && first.region !== second.region) return FALSE;
  if (a.address.width !== b.address.width) return FALSE;
  const [[stem, offset], [otherStem, otherOffset]] = [
    splitOffset(a.address),
    splitOffset(b.address),
  ];
  if (stem === otherStem && isConstant(a.size) && isConstant(b.size)) {
    const distance = toSigned(
      BigInt.asUintN(a.address.width, otherOffset - offset),
      a.address.width,
    );
    return distance < a.size.value && -distance < b.size.value ? TRUE : FALSE;
  }
  return or(
    below(subtract(a.address, b.address), b.size),
    below(subtract(b.address, a.address), a.size),
  );
}
