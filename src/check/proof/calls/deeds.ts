/**
 * What an unknown callee does. Each deed, such as writing through an argument or unwinding, is an
 * unknown truth value that both sides share. An attribute makes a deed undefined behaviour, so the
 * target can add one only where the source rules the deed out too.
 */
import {
  Access,
  accessAnywhere,
  accessTo,
  MEMORY_LOCATIONS,
} from '../../../core/ir/memory-effects';
import type { Execution } from '../execution/execution';
import { Capture, type Promises } from '../execution/promises';
import { requireFreeing } from '../memory/allocation';
import { requireInitialized, requirePermission, suspectEscapedLoans } from '../memory/permissions';
import type { Alternative, Origin } from '../memory/provenance';
import { isLocal, type Region } from '../memory/regions';
import { and, or } from '../terms/logic';
import { FALSE, unknown, type Term } from '../terms/term';

/** When it reads something, and when it writes it. */
export interface Use {
  readonly reads: Term;
  readonly writes: Term;
}

const UNUSED: Use = { reads: FALSE, writes: FALSE };

const VERBS = [
  [Access.read, 'reads'],
  [Access.write, 'writes'],
] as const;

export class Deeds {
  /** `facts` are sure to hold of the callee. `promises` are all that this side says of the call. */
  constructor(
    private readonly cx: Execution,
    readonly name: string,
    readonly key: readonly Term[],
    private readonly promises: Promises,
    private readonly facts: Promises,
  ) {}

  does(deed: string, ...more: Term[]): Term {
    return unknown(`${this.name} ${deed}`, 0, [...this.key, ...more]);
  }

  /** When it does the deed, in a run that is defined. */
  may(deed: string, isAllowed: (promises: Promises) => boolean): Term {
    if (!isAllowed(this.facts)) return FALSE;
    if (isAllowed(this.promises)) return this.does(deed);
    this.cx.undefinedIf(this.does(deed));
    return FALSE;
  }

  private use(what: string, accessOf: (promises: Promises) => number): Use {
    const [reads, writes] = VERBS.map(([access, verb]) =>
      this.may(`${verb} ${what}`, (said) => (accessOf(said) & access) !== 0),
    );
    return { reads, writes };
  }

  /** Its accesses to memory that is not its arguments'. `hidden` is what a `tail` call must leave alone. */
  useOfMemory(hidden: readonly Region[]): { other: Use; errno: Use } {
    const { cx } = this;
    const uses = MEMORY_LOCATIONS.map((location) =>
      location === 'argmem'
        ? UNUSED
        : this.use(location, ({ effects }) => accessTo(effects, location)),
    );
    const [other, errno] = (['other', 'errnomem'] as const).map(
      (location) => uses[MEMORY_LOCATIONS.indexOf(location)],
    );
    const hasLocals = cx.memory.escaped.some(isLocal);
    for (const [access, verb] of VERBS) {
      for (const frame of cx.frames) {
        suspectEscapedLoans(cx, frame, access, other[verb]);
        for (const [at, use] of uses.entries()) {
          const allowed = accessTo(frame.promises.effects, MEMORY_LOCATIONS[at]);
          if (allowed & access || use[verb] === FALSE) continue;
          // The objects that a function makes are its own to use, by whatever route.
          const when =
            use === other && hasLocals
              ? and(use[verb], this.does(`${verb} more than locals`))
              : use[verb];
          if (allowed === Access.write) cx.suspect(`${frame.name} reads memory`, when);
          else cx.undefinedIf(when);
        }
      }
    }
    const touchesOther = or(other.reads, other.writes);
    if (hidden.some((region) => cx.state.contentsOf(region)?.hasEscaped)) {
      cx.undefinedIf(and(touchesOther, this.does('touches the stack')));
    }
    this.suspectAliasing([], touchesOther);
    return { other, errno };
  }

  /** An access of unknown extent may conflict with one through a `noalias` parameter. */
  private suspectAliasing(through: Origin['loans'], when: Term): void {
    for (const { name, loans } of this.cx.frames) {
      for (const loan of loans.filter((one) => one.isExclusive && !one.isBorrowed)) {
        this.cx.suspect(
          `${name} calls ${through.includes(loan) ? 'with' : 'beside'} noalias ${loan.index}`,
          when,
        );
      }
    }
  }

  /** Its accesses through the pointer in this lane of the arguments. */
  useOfArgument(
    index: number,
    lane: number,
    targets: readonly Alternative[],
    hidden: readonly Region[],
  ): Use {
    const { cx } = this;
    const use = this.use(
      `argument ${lane}`,
      (one) => one.accessThrough(index) & accessTo(one.effects, 'argmem'),
    );
    for (const { when, origin } of targets) {
      const [reads, writes] = [and(when, use.reads), and(when, use.writes)];
      requirePermission(cx, origin, Access.read, reads);
      requirePermission(cx, origin, Access.write, writes);
      if (cx.side === 'source' && origin.region.global?.properties.isConstant)
        cx.undefinedIf(writes);
      if (hidden.includes(origin.region)) cx.undefinedIf(or(reads, writes));
      const isOwn =
        origin.region.kind === 'exclusive' || (origin.loans.length === 0 && isLocal(origin.region));
      if (!isOwn) this.suspectAliasing(origin.loans, or(reads, writes));
      for (const loan of origin.loans.filter(
        ({ frame, tracksWrites }) => frame.isActive && tracksWrites,
      )) {
        if (!this.promises.on(index, 'initializes')) requireInitialized(cx, loan, reads);
        const dead = ['dead_on_return', 'dead_on_unwind'].filter((one) =>
          loan.frame.promises.on(loan.index, one),
        );
        for (const word of dead)
          cx.suspect(`${loan.frame.name} lends ${word} ${loan.index}`, writes);
      }
    }
    return use;
  }

  /** The bits of `Capture` that it may learn of the pointer. */
  captures(index: number, lane: number, targets: readonly Alternative[]): number {
    let captured = 0;
    for (const place of ['elsewhere', 'returned'] as const) {
      for (let bit = 1; bit < Capture.all; bit <<= 1) {
        const when = this.may(
          `captures ${bit} of ${lane} ${place}`,
          (one) => (one.captures(index, place) & bit) !== 0,
        );
        if (when === FALSE) continue;
        captured |= bit;
        // The result of a call that returns its argument is that argument, loans and all.
        if (place === 'returned' && this.promises.on(index, 'returned')) continue;
        for (const target of targets) {
          for (const { frame, index: own } of target.origin.loans) {
            const allowed = frame.promises.captures(own, 'elsewhere');
            if (frame.isActive && !(allowed & bit)) {
              this.cx.suspect(
                `${frame.name} passes on ${bit} of parameter ${own}`,
                and(when, target.when),
              );
            }
          }
        }
      }
    }
    return captured;
  }

  /** When it frees anything at all. */
  frees(): Term {
    const frees = this.may('frees', (one) => !one.has('nofree'));
    for (const { name, promises } of this.cx.frames)
      if (promises.has('nofree')) this.cx.suspect(`${name} frees`, frees);
    return frees;
  }

  /** When it frees the object of the pointer in this lane of the arguments. */
  freesArgument(index: number, lane: number, targets: readonly Alternative[], mayFree: Term): Term {
    const { cx } = this;
    if (mayFree === FALSE) return FALSE;
    const frees = and(
      mayFree,
      this.may(`frees ${lane}`, (one) => !one.on(index, 'nofree')),
    );
    for (const { when, origin } of targets) {
      requireFreeing(cx, origin, and(when, frees));
      if (cx.side === 'source' && origin.region.kind === 'stack') cx.undefinedIf(and(when, frees));
    }
    return frees;
  }

  /** The deeds that change nothing here, but that attributes can rule out. */
  checkTheRest(): void {
    const synchronizes = this.may(
      'synchronizes',
      (one) => !one.has('nosync') && accessAnywhere(one.effects) !== 0,
    );
    const callsBack = this.may(
      'calls back',
      (one) => !one.has('nocallback') && !one.has('norecurse'),
    );
    for (const { name, promises } of this.cx.frames) {
      if (promises.has('nosync')) this.cx.undefinedIf(synchronizes);
      if (promises.has('norecurse')) this.cx.suspect(`${name} recurses`, callsBack);
    }
  }
}
