/** Branches, switches, returns and exceptions. */
import type { Combines } from '../combine';

export const CONTROL: Combines = [];
