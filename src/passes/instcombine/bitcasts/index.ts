/** `bitcast`. It costs nothing, so it moves to where it meets another, or makes the lanes plain to see. */
import { type Combines } from '../combine';
import { FROM_INTEGER } from './from-integer';
import { OF_LANES } from './lanes';
import { OF_OPERATIONS } from './operations';
import { ROUND_PHIS } from './phis';

export const BITCASTS: Combines = [FROM_INTEGER, OF_LANES, ROUND_PHIS, OF_OPERATIONS];
