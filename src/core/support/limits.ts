/** The stated limits on input. Anything past them is refused quickly, with a message. */

export const MAX_TEXT_MEGABYTES = 64;
export const MAX_TEXT_LENGTH = MAX_TEXT_MEGABYTES * 1024 * 1024;

/** How deeply types, constants and inline metadata may nest. */
export const MAX_NESTING = 1000;

/** The elements of a shuffle's mask, or of a splat of something that is not a number. */
export const MAX_LISTED_LANES = 65_536;

/** The digits of an integer: enough for the widest type, `i8388608`. */
export const MAX_DIGITS = 2_600_000;

/** How many instructions may be inlined into one function. Each level of calls can double them. */
export const MAX_INLINED_INSTRUCTIONS = 200_000;

/** A pass has met a stated limit, which its message names. That is no bug. */
export class OverLimit extends Error {}
