/** Branches, switches, returns and exceptions. The edges between blocks always stay as they are. */
import type { Combines } from '../combine';
import { BRANCHES, RETURN } from './branches';
import { LANDING_PAD } from './landing-pads';
import { SWITCHES } from './switches';
import { UNREACHABLE, UNTAKEN_EDGES } from './unreachable';

export const CONTROL: Combines = [
  BRANCHES,
  SWITCHES,
  UNTAKEN_EDGES,
  RETURN,
  UNREACHABLE,
  LANDING_PAD,
];
