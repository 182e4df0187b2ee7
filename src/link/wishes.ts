/** What to look at is a wish: one that cannot be met does not spoil the link. */
import * as v from 'valibot';

export const wishedName = v.fallback(v.optional(v.string()), undefined);
export const wishedNumber = v.fallback(
  v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
  undefined,
);
