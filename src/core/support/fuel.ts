/**
 * Fuel turns a hang into a result. Edits, worklists and recursive analyses spend it, and whoever
 * starts a piece of work decides how much it may have. The work is synchronous, so one tank serves.
 */
let remaining = Infinity;

export class OutOfFuel extends Error {}

export function spendFuel(amount = 1): void {
  remaining -= amount;
  if (remaining < 0) throw new OutOfFuel('out of fuel');
}

/** For a pass that makes its function many times larger, by an amount that it has bounded. */
export function earnFuel(amount: number): void {
  remaining += amount;
}

/** Runs `work`, which throws {@link OutOfFuel} once it has spent more than `amount`. */
export function withFuel<T>(amount: number, work: () => T): T {
  const outer = remaining;
  remaining = amount;
  try {
    return work();
  } finally {
    remaining = outer;
  }
}
