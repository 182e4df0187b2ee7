import * as v from 'valibot';

/** What a link holds of the user's own pass. */
export const USER_PASS_FIELDS = {
  /** Its TypeScript. Whether it may run is no part of the work: see `state/pass-consent.ts`. */
  pass: v.optional(v.string()),
};
