import type { LoopContext } from '../../pass';

export interface Options {
  readonly nontrivial: boolean;
  readonly trivial: boolean;
  readonly threshold: number;
  readonly limitsGrowth: boolean;
  readonly freeDoublings: number;
  readonly siblingsDivisor: number;
  readonly parentDivisor: number;
}

export const COST_OPTIONS = {
  threshold: {
    default: 50,
    flag: 'unswitch-threshold',
    summary: 'Copy a loop only if that costs less than this',
  },
  limitsGrowth: {
    default: true,
    flag: 'enable-unswitch-cost-multiplier',
    summary: 'Multiply the cost where the number of loops could explode',
  },
  freeDoublings: {
    default: 8,
    flag: 'unswitch-num-initial-unscaled-candidates',
    summary: 'Each candidate beyond this many doubles the cost',
  },
  siblingsDivisor: {
    default: 2,
    flag: 'unswitch-siblings-toplevel-div',
    summary: 'How many outermost loops count as one sibling',
  },
  parentDivisor: {
    default: 8,
    flag: 'unswitch-parent-blocks-div',
    summary: 'How many blocks of the outer loop count as one unit of cost',
  },
};

export type Context = LoopContext<Options>;
