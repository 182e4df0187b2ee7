/** What the parts of `reassociate` share while they work on one function. */
import type { Instruction } from '../../../core/ir/instruction';
import type { PassContext } from '../../pass';
import type { PairCounts } from './pairs';
import type { Ranks } from './ranks';

export interface State {
  readonly cx: PassContext<unknown>;
  readonly ranks: Ranks;
  readonly pairs: PairCounts;
  /** Instructions to look at again, or to erase if they are dead, at the end of the block. */
  readonly again: Set<Instruction>;
}
