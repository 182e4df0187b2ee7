/** What bounds a run. */
export interface Limits {
  readonly steps: number;
  readonly bytes: number;
}

export const DEFAULT_LIMITS: Limits = { steps: 1_000_000_000, bytes: 256 * 1024 * 1024 };

export const MAX_CALL_DEPTH = 100_000;
export const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
/** The scalars in one vector, array or struct that is held as a value. */
export const MAX_MEMBERS = 65_536;
/** The calls and volatile accesses that a run in a made-up world may record. */
export const MAX_EVENTS = 1000;
