/** The two sums that decide a call: what inlining it would cost, and the threshold for that. */
import type { Reason } from '../../reason';

export interface Entry {
  amount: number;
  /** How many instructions it stands for. */
  count: number;
}

/** What the callee's instructions are booked under, with the word for one of them. */
export const CODE = {
  calls: 'call',
  'loads and stores': 'load or store',
  branches: 'branch',
  switches: 'switch',
  'stack slots': 'stack slot',
  'other instructions': 'other instruction',
} as const;

export type Item = keyof typeof CODE | Reason;

export class Sum {
  total = 0;
  readonly entries = new Map<Item, Entry>();

  add(item: Item, amount: number, count = 0): void {
    if (amount === 0) return;
    this.total += amount;
    const entry = this.entries.get(item);
    if (!entry) return void this.entries.set(item, { amount, count });
    entry.amount += amount;
    entry.count += count;
  }

  /** Books whatever it takes to reach this total. */
  moveTo(item: Item, total: number): void {
    this.add(item, total - this.total);
  }
}

/** In units of cost, over the whole run that was profiled. */
export interface Payoff {
  readonly saved: number;
  readonly needed: number;
}

export interface Account {
  /** If there is one, it decides in place of the threshold. */
  readonly payoff: Payoff | undefined;
  readonly cost: Sum;
  readonly threshold: Sum;
  /** Whether the count ended early, so that the true cost is higher. */
  readonly isPartial: boolean;
  readonly isAffordable: boolean;
  /** What was met on the way that cannot be inlined at any price. */
  readonly obstacle: Reason | undefined;
}
