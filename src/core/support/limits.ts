/** The stated limits on input. Anything past them is refused quickly, with a message. */

export const MAX_TEXT_MEGABYTES = 64;
export const MAX_TEXT_LENGTH = MAX_TEXT_MEGABYTES * 1024 * 1024;

/** How deeply types, constants and inline metadata may nest. */
export const MAX_NESTING = 1000;
