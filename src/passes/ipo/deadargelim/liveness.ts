/**
 * Which parameters and results are needed. Each is dead until shown to be live, so one that is only
 * handed round a cycle of calls stays dead. A struct or array result is judged member by member.
 */
import { callAt, liveUses, mustTailCallIn } from '../../../core/analysis/global-uses';
import { CALLING_CONVENTIONS } from '../../../core/ir/calling-conventions';
import type { Argument, IRFunction } from '../../../core/ir/function';
import { is, isCallLike, type CallLike, isMustTail } from '../../../core/ir/instruction';
import { isAggregate, memberCount, memberType, VOID, type Type } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { addTo } from '../../../core/support/lists';
import { why, type Reason } from '../../reason';

/** A parameter, or one member of a function's result. */
type Slot = Argument | { readonly fn: IRFunction };

/** A longer array is judged as a whole. */
const MAX_RESULT_MEMBERS = 4096;

function hasMembers(type: Type): boolean {
  return isAggregate(type) && memberCount(type) <= MAX_RESULT_MEMBERS;
}

export function resultTypes({ functionType: { result } }: IRFunction): Type[] {
  if (!hasMembers(result)) return result === VOID ? [] : [result];
  return Array.from({ length: memberCount(result) }, (_, at) => memberType(result, at) ?? result);
}

export class Liveness {
  private readonly live = new Set<Slot>();
  /** What becomes live if the key does. */
  private readonly feeders = new Map<Slot, Slot[]>();
  private readonly results = new Map<IRFunction, readonly Slot[]>();
  private readonly obstacles = new Map<IRFunction, Reason>();
  private readonly fixedResults = new Set<IRFunction>();

  constructor(functions: readonly IRFunction[]) {
    for (const fn of functions)
      this.results.set(
        fn,
        resultTypes(fn).map(() => ({ fn })),
      );
    for (const fn of functions) this.survey(fn);
    for (const slot of this.live) {
      for (const feeder of this.feeders.get(slot) ?? []) this.live.add(feeder);
    }
  }

  isLive(argument: Argument): boolean {
    return this.live.has(argument);
  }

  isResultLive(fn: IRFunction, member: number): boolean {
    return this.live.has(this.resultsOf(fn)[member]);
  }

  /** Why its signature cannot change at all, if that is so. */
  whyFixed(fn: IRFunction): Reason | undefined {
    return this.obstacles.get(fn);
  }

  hasFixedResult(fn: IRFunction): boolean {
    return this.fixedResults.has(fn);
  }

  private resultsOf(fn: IRFunction): readonly Slot[] {
    return this.results.get(fn) ?? [];
  }

  private survey(fn: IRFunction): void {
    const obstacle = obstacleIn(fn);
    const calls = obstacle ? [] : liveUses(fn).flatMap((use) => callAt(use) ?? []);
    if (obstacle) this.obstacles.set(fn, obstacle);
    if (obstacle || calls.some(isMustTail) || mustTailCallIn(fn)) {
      this.fixedResults.add(fn);
      for (const slot of this.resultsOf(fn)) this.live.add(slot);
    } else for (const call of calls) this.surveyResult(call, this.resultsOf(fn));

    for (const argument of fn.args) {
      // To drop a fixed parameter would move the variable ones, whose places are already computed.
      if (obstacle || fn.functionType.variadic) this.live.add(argument);
      else this.feed(argument, argument.uses);
    }
  }

  private surveyResult(call: CallLike, slots: readonly Slot[]): void {
    for (const use of call.uses) {
      const { user } = use;
      if (is(user, 'extractvalue') && hasMembers(call.type)) {
        this.feed(slots[user.details.positions[0]], user.uses);
      } else for (const slot of slots) this.feed(slot, [use]);
    }
  }

  /** A value is live unless it only goes into parameters and results that are dead. */
  private feed(slot: Slot, uses: readonly Use[]): void {
    const waiting = uses.map((use): [Use, member: number | undefined] => [use, undefined]);
    const seen = new Set<string>();
    for (const [{ user, index }, member] of waiting) {
      if (this.live.has(slot)) return;
      if (is(user, 'insertvalue')) {
        const place = index === 0 ? member : user.details.positions[0];
        if (seen.has(`${user.id} ${place}`)) continue;
        seen.add(`${user.id} ${place}`);
        for (const use of user.uses) waiting.push([use, place]);
      } else if (is(user, 'ret')) {
        const results = this.resultsOf(user.fn);
        const isOne = member !== undefined && hasMembers(user.fn.functionType.result);
        for (const result of isOne ? [results[member]] : results) addTo(this.feeders, result, slot);
      } else {
        const callee = isCallLike(user) ? user.calledFunction : undefined;
        const parameter = callee?.isDeclaration ? undefined : callee?.args[index];
        if (parameter) addTo(this.feeders, parameter, slot);
        else this.live.add(slot);
      }
    }
  }
}

function obstacleIn(fn: IRFunction): Reason | undefined {
  if (!fn.hasLocalLinkage) return why`other modules may call it`;
  if (fn.attributes.fn.has('naked')) return why`its assembly may read any argument`;
  if (
    fn.args.some(({ attributes }) => attributes.has('inalloca') || attributes.has('preallocated'))
  ) {
    return why`its callers lay its arguments out in memory`;
  }
  const calls = liveUses(fn).map(callAt);
  if (!calls.every((call) => call?.calledFunction)) {
    return why`its address is taken, so not all of its callers are known`;
  }
  const tailCall = mustTailCallIn(fn) ?? calls.find((call) => call && isMustTail(call));
  // Only this convention lets a `musttail` call have other parameters than its caller.
  const isFree =
    fn.properties.callingConvention === CALLING_CONVENTIONS.get('swifttailcc') &&
    !fn.functionType.variadic;
  return tailCall && !isFree ? why`${tailCall} is musttail` : undefined;
}
