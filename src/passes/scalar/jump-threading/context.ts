import type { LazyValues } from '../../../core/analysis/lazy-values';
import type { BasicBlock } from '../../../core/ir/block';
import type { PassContext, PassOption } from '../../pass';
import type { Profile } from './profile';

export interface Options {
  readonly threshold: number;
  readonly phiThreshold: number;
  readonly implicationDepth: number;
  readonly crossesLoopHeaders: boolean;
}

export const OPTIONS: { readonly [Key in keyof Options]: PassOption<Options[Key]> } = {
  threshold: {
    default: 6,
    flag: 'jump-threading-threshold',
    summary: 'The cost of the largest block that is copied',
  },
  phiThreshold: {
    default: 76,
    flag: 'jump-threading-phi-threshold',
    summary: 'The most phis in a block that is copied',
  },
  implicationDepth: {
    default: 3,
    flag: 'jump-threading-implication-search-threshold',
    summary: 'How many blocks up to look for a condition that implies this one',
  },
  crossesLoopHeaders: {
    default: false,
    flag: 'jump-threading-across-loop-headers',
    summary: 'Thread through the headers of loops too',
  },
};

export interface Context extends PassContext<Options> {
  readonly values: LazyValues;
  readonly profile: Profile;
  /** A path threaded through or to one of these could give its loop a second way in. */
  readonly loopHeaders: Set<BasicBlock>;
  /** Dead from the start. Such code may use its own result, so it is left alone. */
  readonly unreachable: ReadonlySet<BasicBlock>;
}
