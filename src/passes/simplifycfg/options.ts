import type { BasicBlock } from '../../core/ir/block';
import type { PassContext } from '../pass';

export const OPTIONS = {
  keepLoops: {
    default: true,
    parameter: 'keep-loops',
    flag: 'keep-loops',
    summary: 'Keep the empty blocks that give a loop its shape',
  },
  hoistCommon: {
    default: false,
    parameter: 'hoist-common-insts',
    flag: 'hoist-common-insts',
    summary: 'Hoist instructions that all successors start with',
  },
  speculateBlocks: {
    default: true,
    parameter: 'speculate-blocks',
    summary: 'Run cheap code on both paths to remove a branch',
  },
  speculationBudget: {
    default: 2,
    flag: 'phi-node-folding-threshold',
    summary: 'The cost of the selects that may replace a one-sided branch',
  },
  diamondBudget: {
    default: 4,
    flag: 'two-entry-phi-node-folding-threshold',
    summary: 'The cost of the code that may be hoisted to turn phis into selects',
  },
  allowSinking: {
    default: true,
    flag: 'simplifycfg-sink-common',
    summary: 'Allow sinking of common instructions, where it is asked for',
  },
  preserveDominators: {
    default: false,
    flag: 'simplifycfg-require-and-preserve-domtree',
    summary: "Accepted for LLVM's RUN lines; it does not change the result",
  },
};

export type Options = { readonly [Key in keyof typeof OPTIONS]: (typeof OPTIONS)[Key]['default'] };

export interface Context extends PassContext<Options> {
  /** The blocks that a back edge led to when this round began. */
  readonly loopHeaders: ReadonlySet<BasicBlock>;
}
