/** Puts a call's account into words, and into a table for those who want every item. */
import type { IRFunction } from '../../../core/ir/function';
import { is, isCallLike } from '../../../core/ir/instruction';
import { isReserved } from '../../../core/ir/intrinsics';
import { isConstant } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why, type Ledger, type Reason } from '../../reason';
import { CODE, type Account, type Entry, type Item, type Sum } from './account';
import { estimate } from './estimate';
import { Forecast } from './forecast';
import type { Site } from './threshold';

/** Some thousand instructions: enough to show where the cost of a large function lies. */
export const OVERRUN = 5000;
const MAX_ARGUMENTS_TRIED = 4;
const MAX_ITEMS_NAMED = 2;

type Line = Ledger['lines'][number];

function lineOf([item, { amount, count }]: [Item, Entry]): Line {
  if (typeof item !== 'string') return { label: item, amount };
  return { label: why`${count} ${count === 1 ? CODE[item] : item}`, amount };
}

function linesOf({ entries }: Sum): Line[] {
  return [...entries].map(lineOf);
}

/** What the callee would cost more if nothing were known of an argument. */
function savingsOf(site: Site, { cost, isPartial }: Account): Line[] {
  const { call, callee } = site;
  const { slots } = new Forecast(call, callee);
  const telling = callee.args.filter((parameter) => {
    return parameter.hasUses && (slots.has(parameter) || isConstant(call.operand(parameter.index)));
  });
  return telling.slice(0, isPartial ? 0 : MAX_ARGUMENTS_TRIED).flatMap((hidden) => {
    const amount = estimate(site, { overrun: OVERRUN, hidden }).cost.total - cost.total;
    const slot = slots.get(hidden);
    const label = is(slot, 'alloca')
      ? why`the alloca ${slot} as ${hidden}`
      : why`the constant ${call.operand(hidden.index)} as ${hidden}`;
    return amount > 0 ? [{ label, amount }] : [];
  });
}

function joined(parts: readonly Reason[]): Reason {
  return parts.reduce((all, part) => why`${all} and ${part}`);
}

/** "Its cost of 310 is not below the threshold of 225. ..." */
export function explained(opening: Reason, site: Site, account: Account): Reason {
  const { cost, threshold, isAffordable, isPartial, payoff } = account;
  if (payoff) {
    return why`${opening}: by the profile that saves ${payoff.saved} over the whole run, and
      ${payoff.needed} are needed to pay for its cost of ${cost.total}`;
  }
  const costs = linesOf(cost).toSorted((a, b) => b.amount - a.amount);
  const savings = savingsOf(site, account);
  const amount = isPartial ? why`${cost.total} or more` : why`${cost.total}`;
  let reason = why`${opening}: it costs ${amount}, and the threshold is ${threshold.total}`;

  const largest = costs.slice(0, MAX_ITEMS_NAMED).filter((line) => line.amount > 0);
  if (!isAffordable && largest.length > 0) {
    const items = largest.map((line) => why`${line.label} (${line.amount})`);
    reason = why`${reason}. The most goes to ${joined(items)}`;
  }
  const cut = linesOf(threshold).findLast((line) => line.amount < 0);
  if (!isAffordable && cut) reason = why`${reason}. The threshold is low because ${cut.label}`;
  const gift = costs.at(-1);
  if (isAffordable && gift && gift.amount < -threshold.total) {
    reason = why`${reason}. It is so cheap because ${gift.label}`;
  }
  for (const saving of savings)
    reason = why`${reason}. Passing ${saving.label} saved ${saving.amount}`;

  const ledgers: Ledger[] = [
    { title: isPartial ? 'Cost, as far as counted' : 'Cost', lines: costs, total: cost.total },
    { title: 'Threshold', lines: linesOf(threshold), total: threshold.total },
  ];
  if (savings.length > 0) ledgers.push({ title: 'Saved by passing', lines: savings });
  return { ...reason, ledgers };
}

/** The calls that never came up for inlining. */
export function explainUnknownCallees(fn: IRFunction, cx: PassContext<unknown>): void {
  const declared = new Set<IRFunction>();
  for (const call of fn.instructions.filter(isCallLike)) {
    const { callee, calledFunction } = call;
    if (calledFunction?.isDeclaration && !isReserved(calledFunction)) declared.add(calledFunction);
    if (calledFunction || callee.kind === 'asm') continue;
    const cause = isConstant(callee)
      ? why`${callee} is not a function of the type that is called`
      : why`it is indirect, so the callee is not known`;
    cx.missed(why`Did not inline ${call}: ${cause}`);
  }
  if (declared.size === 0) return;
  cx.missed(why`${fn} keeps its calls of ${[...declared]}: this module has no body to inline`);
}
