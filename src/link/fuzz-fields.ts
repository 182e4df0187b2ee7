/** What a link holds of the Fuzz tab. */
export const FUZZ_FIELDS = {};
