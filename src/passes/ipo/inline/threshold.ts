/** How much a call may cost: more where speed matters, less where size does. */
import { hasDivergentBranches } from '../../../core/facts/target/capabilities';
import { inliningMultiplier } from '../../../core/facts/target/inlining';
import type { IRFunction } from '../../../core/ir/function';
import { is, type CallLike } from '../../../core/ir/instruction';
import { why, type Reason } from '../../reason';
import { Sum } from './account';
import { SIZE_THRESHOLDS, type Settings } from './options';
import type { Profile } from './profile';

/** A call that is up for inlining. */
export interface Site extends Settings {
  readonly call: CallLike;
  readonly callee: IRFunction;
  /** How often it runs for each call of its function. */
  readonly frequency: number;
  readonly profile: Profile | undefined;
}

export interface Allowance {
  readonly threshold: Sum;
  /** For a callee that turns out to have no branch. */
  readonly straightBonus: number;
  /** For a callee that turns out to be mostly vector code. */
  readonly vectorBonus: number;
  /** For the last call of a function that can then be deleted. */
  readonly lastCallBonus: number;
}

const COLD_FREQUENCY = 0.02;
const HOT_FREQUENCY = 60;
const LAST_CALL_BONUS = 15_000;

export function allowanceFor(site: Site): Allowance {
  const { call, callee, options, given } = site;
  const threshold = new Sum();
  const withoutBonuses = { threshold, straightBonus: 0, vectorBonus: 0, lastCallBonus: 0 };
  threshold.add(why`the base threshold`, options.threshold);
  const after = is(call, 'invoke') ? call.successors[0] : call.block;
  if (after.terminator.opcode === 'unreachable') {
    threshold.moveTo(why`the call leads to unreachable, so the code must not grow`, 0);
    return withoutBonuses;
  }

  const goal = (['minsize', 'optsize'] as const).find((name) => call.fn.attributes.fn.has(name));
  if (goal && !given?.has('threshold')) {
    lower(threshold, why`${call.fn} is ${goal}`, SIZE_THRESHOLDS[goal]);
  }
  const isCold = goal !== 'minsize' && adjustForHeat(site, threshold, goal === undefined);
  const multiplier = inliningMultiplier(callee);
  threshold.moveTo(why`calls are dear on this target`, threshold.total * multiplier);
  if (isCold) return withoutBonuses;
  const share = (percent: number): number =>
    goal === 'minsize' ? 0 : Math.trunc((threshold.total * percent) / 100);
  return {
    threshold,
    straightBonus: share(50),
    vectorBonus: hasDivergentBranches(callee) ? 0 : share(150),
    lastCallBonus: LAST_CALL_BONUS * multiplier,
  };
}

/** Says whether the call is cold. */
function adjustForHeat(site: Site, threshold: Sum, wantsSpeed: boolean): boolean {
  const { call, callee, options, given, frequency, profile } = site;
  const raiseToHint = (reason: Reason): void =>
    threshold.moveTo(reason, Math.max(threshold.total, options.hintThreshold));
  if (callee.attributes.fn.has('inlinehint')) raiseToHint(why`${callee} is inlinehint`);

  const measured = profile?.ofCall(call, frequency);
  if (wantsSpeed && measured === 'hot') {
    threshold.moveTo(why`the profile shows the call to be hot`, options.hotCallThreshold);
  } else if (wantsSpeed && options.locallyHotThreshold > 0 && frequency >= HOT_FREQUENCY) {
    const reason = why`the call runs about ${Math.round(frequency)} times for each call of ${call.fn}`;
    threshold.moveTo(reason, options.locallyHotThreshold);
  } else if (profile ? measured === 'cold' : frequency < COLD_FREQUENCY) {
    lower(threshold, why`the call is cold: it seldom runs`, options.coldCallThreshold);
    return true;
  } else if (profile?.ofFunction(callee) === 'hot') {
    raiseToHint(why`the profile shows ${callee} to be hot`);
  } else if (options.readsProfile && isColdFunction(site)) {
    const applies = !given?.has('threshold') || given.has('coldThreshold');
    if (applies) lower(threshold, why`${callee} is cold`, options.coldThreshold);
    return true;
  }
  return false;
}

function isColdFunction({ callee, profile }: Site): boolean {
  return callee.attributes.fn.has('cold') || profile?.ofFunction(callee) === 'cold';
}

function lower(threshold: Sum, reason: Reason, limit: number): void {
  threshold.moveTo(reason, Math.min(threshold.total, limit));
}
