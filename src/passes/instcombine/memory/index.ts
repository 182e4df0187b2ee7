/** Addresses, loads, stores and allocations. */
import type { Combines } from '../combine';

export const MEMORY: Combines = [];
