/** Whether one run of the target is a behaviour that one run of the source allows. */
import type { GlobalVariable } from '../core/ir/globals';
import { is } from '../core/ir/instruction';
import type { User } from '../core/ir/values';
import { quoteBytes } from '../core/support/bytes';
import type { Watershed } from '../interpreter/doubts';
import type { MemoryObject } from '../interpreter/memory';
import type { Event, Happening } from '../interpreter/outside/events';
import { showValue } from '../interpreter/show';
import type { Outcome } from '../interpreter/stop';
import { Pointer, Poison } from '../interpreter/values';
import { leakedAddress } from './leaks';
import { gravest, Matching, type Clash, type Site } from './matching';
import type { Run } from './run';

export interface Difference extends Clash {
  /** "the target is poison where the source returns 7". */
  readonly reason: string;
  /** If it is in memory: where. */
  readonly site?: Site;
}

const SHOWN_OUTPUT = 40;

/** The first difference that is beyond doubt, or else the first of all. */
export function differenceBetween(source: Run, target: Run): Difference | undefined {
  return gravest(new Comparison(source, target).differences());
}

export const isVolatile = ({ name }: Happening): boolean => name.startsWith('volatile');

/** Whether either run has a volatile access that a pass may turn into others. */
export function hasSplitVolatile(...runs: Run[]): boolean {
  return runs.some(({ machine }) => [...machine.outside.loose.values()].some(isVolatile));
}

export function showHappening({ machine }: Run, { name, args, types }: Happening): string {
  if (name.startsWith('volatile') && args.length === 0) return name;
  return `${name}(${args.map((arg, index) => showValue(machine, arg, types[index])).join(', ')})`;
}

/** Whether the run was cut short, so that how it would have ended is not known. */
export function isUnfinished(outcome: Outcome): outcome is Outcome & { message: string } {
  return outcome.kind === 'unsupported' || (outcome.kind === 'limit' && !outcome.isEndless);
}

/** How a run ends, as the rest of a sentence about it: "returns 7". */
export function ending({ machine, outcome }: Run): string {
  if (outcome.kind === 'limit' && outcome.isEndless) return 'never ends';
  if (outcome.kind === 'exited' && outcome.isUnwinding) return 'unwinds';
  if (outcome.kind !== 'returned') return `stops because ${outcome.message}`;
  if (outcome.value === undefined) return 'returns';
  return `returns ${showValue(machine, outcome.value, machine.fn.functionType.result)}`;
}

function doing(run: Run, happening: Happening | undefined): string {
  if (!happening) return ending(run);
  const verb = isVolatile(happening) ? 'does a' : 'calls';
  return `${verb} ${showHappening(run, happening)}`;
}

/** Whether nothing in its module reads it, so that what it holds cannot matter. */
function isNeverRead({ origin }: MemoryObject): boolean {
  if (typeof origin === 'string' || origin.kind !== 'variable' || !origin.hasLocalLinkage)
    return false;
  const addresses = new Set<GlobalVariable | User>([origin]);
  // The set grows while it is walked.
  for (const address of addresses) {
    for (const user of address.users) {
      const opcode = 'opcode' in user ? user.opcode : undefined;
      if (opcode === 'getelementptr' || opcode === 'addrspacecast') addresses.add(user);
      else if (opcode !== 'icmp' && !(is(user, 'store') && user.value !== address)) return false;
    }
  }
  return true;
}

class Comparison {
  private readonly matching: Matching;
  /** The points from which on the runs may differ for reasons that are not modelled. */
  private readonly watersheds: readonly Watershed[];

  constructor(
    private readonly source: Run,
    private readonly target: Run,
  ) {
    this.matching = new Matching(source, target);
    const { doubts, outside } = source.machine;
    const all = [doubts.watershed, outside.guessed, target.machine.outside.guessed];
    this.watersheds = all.filter((one) => one !== undefined);
  }

  /** Each with whatever doubt there was by the time that it shows. */
  *differences(): Generator<Difference | undefined> {
    const { source, target } = this;
    const finalDoubt = this.watersheds.at(0)?.what;
    const late = (found: Difference | undefined): Difference | undefined =>
      found && { ...found, doubt: found.doubt ?? finalDoubt };
    if (target.outcome.kind === 'undefined') {
      const reason = `the target has undefined behaviour where the source ${ending(source)}`;
      yield late({ reason, poison: target.outcome.poison, doubt: this.doubtAboutEndless() });
    }
    const isCutShort = target.outcome.kind === 'undefined' || isUnfinished(target.outcome);
    const isAligned = yield* this.inEvents(isCutShort);
    yield this.inOutput(isCutShort);
    if (!isAligned || isCutShort) return;
    yield late(this.inLooseEvents());
    const inOutcome = this.inOutcome();
    yield late(inOutcome);
    if (source.outcome.kind !== target.outcome.kind) return;
    for (const difference of this.inFinalMemory()) yield late(difference);
    if (source.machine.outside.orderings & ~target.machine.outside.orderings) {
      const reason = 'the target orders its atomic accesses less strictly than the source';
      yield { reason, doubt: 'there being no other thread to tell' };
    }
    const leaked = leakedAddress(source.machine.fn, target);
    if (leaked) {
      const reason = `the target's result is worked out from the address in ${leaked}, against captures`;
      yield { reason, doubt: 'arithmetic in which the address cancels out' };
    }
  }

  /** A loop that never ends is as good as undefined to most passes, and to other checkers. */
  private doubtAboutEndless(): string | undefined {
    const { source, target } = this;
    const isWillReturn =
      'message' in target.outcome && target.outcome.message.includes('willreturn');
    return source.outcome.kind === 'limit' && !isWillReturn
      ? 'a loop of the source that never ends'
      : undefined;
  }

  private eventsOf({ machine }: Run): readonly Event[] {
    const { events } = machine.outside;
    return hasSplitVolatile(this.source, this.target)
      ? events.filter((one) => !isVolatile(one))
      : events;
  }

  /** Returns whether the two make the same calls, so that what follows can be compared. */
  private *inEvents(isCutShort: boolean): Generator<Difference, boolean> {
    const { source, target } = this;
    const [expected, actual] = [this.eventsOf(source), this.eventsOf(target)];
    const count = isCutShort ? actual.length : Math.max(expected.length, actual.length);
    for (let index = 0; index < count; index++) {
      const [a, b] = [expected.at(index), actual.at(index)];
      const number = a ? source.machine.outside.events.indexOf(a, index) : Infinity;
      const doubt = this.watersheds.find(({ events }) => events <= number)?.what;
      const isSameCall = a && b && a.name === b.name && a.args.length === b.args.length;
      const lent = this.lentTo(a);
      const clash = isSameCall ? this.inArguments(a, b) : {};
      if (clash) {
        const reason = `the target ${doing(target, b)} where the source ${doing(source, a)}`;
        const excuse = clash.doubt ?? doubt ?? (a ? undefined : this.doubtAboutEndless());
        yield { ...clash, reason, doubt: excuse ?? doubtAboutOrder(expected, actual, index) };
        return false;
      }
      if (!a || !b) break;
      for (const found of this.aroundCall(a, b)) yield { ...found, doubt: found.doubt ?? doubt };
      for (const object of lent) this.matching.partners.delete(object);
    }
    return true;
  }

  private inArguments(a: Event, b: Event): Clash | undefined {
    const { matching } = this;
    return gravest(
      a.args.map((arg, at) => matching.ofValues(arg, b.args[at], a.types[at], a.doubt, true)),
    );
  }

  /** What a callee does not keep is paired up afresh for each call. */
  private lentTo(event: Event | undefined): MemoryObject[] {
    return (event?.args ?? []).flatMap((arg, index) => {
      const object = arg instanceof Pointer ? arg.object : undefined;
      const isKept = event?.keeps?.includes(index);
      return object && !isKept && !this.matching.partners.has(object) ? object : [];
    });
  }

  private *aroundCall(a: Event, b: Event): Generator<Difference> {
    if (a.passing !== b.passing) {
      yield { reason: `the target passes the arguments or the result of ${b.name} in another way` };
    }
    if (a.printed !== b.printed) {
      const doubt = this.source.machine.doubts.inOutput?.what;
      yield { reason: `the target prints on the other side of ${b.name}`, doubt };
    }
    for (const [object, contents] of a.memory) {
      const partner = this.matching.partnerOf(object);
      if (!partner) continue;
      const { isConstant } = partner.object;
      const seen = isConstant ? partner.object : b.memory.get(partner.object);
      const clash = seen && this.matching.ofContents(object, partner, contents, seen);
      if (clash) yield { ...clash, reason: `when ${b.name} is called, ${clash.text}` };
    }
  }

  /** Of what a pass may split or repeat, all that can be asked is that both do it or neither. */
  private inLooseEvents(): Difference | undefined {
    const { source, target } = this;
    for (const family of ['volatile', '@llvm.sideeffect']) {
      const [a, b] = [source, target].map(({ machine: { outside } }) => {
        return [...outside.loose.values(), ...outside.events].find(({ name }) =>
          name.startsWith(family),
        );
      });
      if (!a === !b) continue;
      return { reason: `the target ${doing(target, b)} where the source ${doing(source, a)}` };
    }
    return undefined;
  }

  private inOutput(isCutShort: boolean): Difference | undefined {
    const { source, target } = this;
    for (const stream of ['stdout', 'stderr'] as const) {
      const [a, b] = [source.machine.output[stream], target.machine.output[stream]];
      if (a === b || (isCutShort && a.startsWith(b))) continue;
      let same = 0;
      while (a[same] === b[same]) same++;
      const start = Math.max(a.slice(0, same).lastIndexOf('\n') + 1, same - SHOWN_OUTPUT / 2);
      const shown = (text: string): string => quoteBytes(text.slice(start, start + SHOWN_OUTPUT));
      const doubt = [source.machine.doubts.inOutput, ...this.watersheds].find((one) => {
        return one && (stream === 'stderr' || one.printed <= same);
      });
      const reason = `the target prints ${shown(b)} where the source prints ${shown(a)}`;
      return {
        reason,
        doubt: doubt?.what ?? (same === a.length ? this.doubtAboutEndless() : undefined),
      };
    }
    return undefined;
  }

  private inOutcome(): Difference | undefined {
    const { source, target } = this;
    const [a, b] = [source.outcome, target.outcome];
    const reason = `the target ${ending(target)} where the source ${ending(source)}`;
    if (a.kind === 'limit' && b.kind === 'limit') return undefined;
    if (a.kind === 'exited' && b.kind === 'exited') {
      return a.status === b.status && a.isUnwinding === b.isUnwinding ? undefined : { reason };
    }
    if (a.kind !== 'returned' || b.kind !== 'returned') {
      return { reason, doubt: this.doubtAboutEndless() };
    }
    if (a.value === undefined || b.value === undefined) return undefined;
    const { fn, doubts } = source.machine;
    const clash = this.matching.ofValues(a.value, b.value, fn.functionType.result, doubts.inResult);
    if (!clash) return undefined;
    const isPoison = b.value instanceof Poison;
    return {
      ...clash,
      reason: isPoison ? `the target is poison where the source ${ending(source)}` : reason,
    };
  }

  private *inFinalMemory(): Generator<Difference> {
    const { matching } = this;
    const { machine, outcome } = this.source;
    const isUnwinding = outcome.kind === 'exited' && outcome.isUnwinding;
    if (outcome.kind !== 'returned' && !isUnwinding) return;
    const dead = (machine.frame.loans ?? [])
      .filter(({ terms }) => (isUnwinding ? terms.isDeadOnUnwind : terms.isDeadOnReturn))
      .map(({ pointer }) => pointer.object);
    for (const { name } of machine.scenario.objects ?? []) {
      const object = machine.globals.input(name);
      const partner = matching.partnerOf(object);
      const matters = partner && !dead.includes(object) && !isNeverRead(partner.object);
      if (matters && !object.isConstant) matching.partners.set(object, partner);
    }
    // The map grows while it is walked, as pointers to more objects are found.
    for (const [a, partner] of matching.partners) {
      const b = partner.object;
      if (a.state !== 'live' || a.kind === 'stack') continue;
      if (b.state !== 'live') {
        yield { reason: `the target frees ${machine.nameOf(a)} and the source does not` };
        continue;
      }
      const clash = a.version + b.version > 0 && matching.ofContents(a, partner, a, b);
      if (clash) yield { ...clash, reason: `at the end, ${clash.text}` };
    }
  }
}

/** Calls that are sure to return and touch only some memory may not be able to tell their order. */
function doubtAboutOrder(
  expected: readonly Event[],
  actual: readonly Event[],
  index: number,
): string | undefined {
  const [a, b] = [expected.at(index), actual.at(index)];
  if (!a || !b || a.name === b.name || !(a.isConfined || b.isConfined)) return undefined;
  const isLater = (event: Event, others: readonly Event[]): boolean =>
    others.slice(index).some(({ name }) => name === event.name);
  return isLater(a, actual) || isLater(b, expected)
    ? 'the order of calls that touch only some memory'
    : undefined;
}
