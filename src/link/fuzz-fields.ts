import * as v from 'valibot';
import { wishedName, wishedNumber } from './wishes';

/** What a link holds of the Fuzz tab. Opening a link never starts a hunt. */
export const FUZZ_FIELDS = {
  /** The name of a profile, or `input` for mutations of the source. Absent for all profiles. */
  fuzzProfile: wishedName,
  /** The first seed. Absent for 0. */
  fuzzSeed: v.fallback(
    v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1))),
    undefined,
  ),
  /** How many modules to try. */
  fuzzCount: wishedNumber,
};
