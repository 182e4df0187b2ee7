/** Checks of irlab's own reasoning. A failure is a bug in irlab, never a fault of the input. */

export function invariant(condition: unknown, claim: string): asserts condition {
  if (!condition) throw new Error(`broken invariant: ${claim}`);
}

export function present<T>(value: T | undefined | null, what: string): T {
  if (value === undefined || value === null)
    throw new Error(`broken invariant: ${what} is missing`);
  return value;
}
