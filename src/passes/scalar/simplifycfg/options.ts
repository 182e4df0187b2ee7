/** The parameters of `simplifycfg<...>`, and the flags of `opt` that tune it. */
import type { BasicBlock } from '../../../core/ir/block';
import { FOLDING_LIMITS } from '../../shared/fold-into-predecessor';
import type { PassContext, PassOption } from '../../pass';

const named = <T extends boolean | number>(
  usual: T,
  name: string,
  summary: string,
): PassOption<T> => {
  return { default: usual, parameter: name, flag: name, summary };
};
const flag = <T extends boolean | number>(
  usual: T,
  name: string,
  summary: string,
): PassOption<T> => {
  return { default: usual, flag: name, summary };
};
const parameter = (usual: boolean, name: string, summary: string): PassOption<boolean> => {
  return { default: usual, parameter: name, summary };
};

export const OPTIONS = {
  bonusInstructions: named(
    FOLDING_LIMITS.bonusInstructions,
    'bonus-inst-threshold',
    'How many instructions may be copied to fold a branch into its predecessor',
  ),
  forwardSwitchCondition: named(
    false,
    'forward-switch-cond',
    "Give a phi a switch's condition in place of the case's value",
  ),
  switchToCompare: named(
    false,
    'switch-range-to-icmp',
    'Turn a switch on one range into a compare',
  ),
  switchToArithmetic: parameter(
    false,
    'switch-to-arithmetic',
    'Turn a switch that picks evenly spaced constants into arithmetic',
  ),
  switchToLookup: named(
    false,
    'switch-to-lookup',
    'Turn a switch that picks constants into a table',
  ),
  keepLoops: named(true, 'keep-loops', 'Keep the empty blocks that give a loop its shape'),
  hoistCommon: named(false, 'hoist-common-insts', 'Hoist instructions that all successors share'),
  conditionalFaulting: named(
    false,
    'hoist-loads-stores-with-cond-faulting',
    'Use the masked loads and stores of x86 APX; irlab reports where it would matter',
  ),
  sinkCommon: named(false, 'sink-common-insts', 'Sink instructions that all predecessors end with'),
  speculateBlocks: parameter(
    true,
    'speculate-blocks',
    'Run cheap code on both paths to remove a branch',
  ),
  simplifyBranches: parameter(true, 'simplify-cond-branch', 'Simplify conditional branches'),
  speculateUnpredictables: named(
    false,
    'speculate-unpredictables',
    'Spend more to remove a branch marked !unpredictable',
  ),
  vectorBonusFactor: flag(
    FOLDING_LIMITS.vectorBonusFactor,
    'simplifycfg-branch-fold-common-dest-vector-multiplier',
    'How many times more may be copied if some work on vectors',
  ),
  branchFoldBudget: flag(
    FOLDING_LIMITS.branchFoldBudget,
    'simplifycfg-branch-fold-threshold',
    'The cost of the logic that may join two conditions',
  ),
  speculationBudget: flag(
    2,
    'phi-node-folding-threshold',
    'The cost of the selects that may replace a one-sided branch',
  ),
  diamondBudget: flag(
    4,
    'two-entry-phi-node-folding-threshold',
    'The cost of the code that may be hoisted to turn phis into selects',
  ),
  allowOneExpensive: flag(
    true,
    'speculate-one-expensive-inst',
    'Hoist a lone instruction whatever it costs',
  ),
  speculationDepth: flag(
    10,
    'max-speculation-depth',
    'The longest chain of instructions that may be hoisted for a select',
  ),
  predictablePercent: flag(
    FOLDING_LIMITS.predictablePercent,
    'predictable-branch-threshold',
    'From what percentage on a branch is too predictable to be worth removing',
  ),
  allowHoisting: flag(true, 'simplifycfg-hoist-common', 'Allow hoisting of common instructions'),
  hoistSkipLimit: flag(
    20,
    'simplifycfg-hoist-common-skip-limit',
    'How many differing instructions hoisting may look past',
  ),
  allowSinking: flag(
    true,
    'simplifycfg-sink-common',
    'Allow sinking of common instructions, where it is asked for',
  ),
  speculateStores: flag(
    true,
    'simplifycfg-hoist-cond-stores',
    'Make a conditional store unconditional after an access to the same place',
  ),
  mergeStores: flag(
    true,
    'simplifycfg-merge-cond-stores',
    'Merge two conditional stores to one place',
  ),
  mergeStoresAlways: flag(
    false,
    'simplifycfg-merge-cond-stores-aggressively',
    'Merge conditional stores even if their branches must stay',
  ),
  mergeInvokes: flag(
    true,
    'simplifycfg-merge-compatible-invokes',
    'When sinking, merge invokes that unwind to one landing pad',
  ),
  threadedSize: flag(
    10,
    'simplifycfg-max-small-block-size',
    'The size of the largest block that is copied to thread a jump',
  ),
  threadedLiveBlocks: flag(
    24,
    'max-jump-threading-live-blocks',
    'In how many blocks the values of a threaded block may be live',
  ),
  casesPerResult: flag(
    16,
    'max-switch-cases-per-result',
    'How many cases with one result a switch may have to become a select',
  ),
  preserveDominators: flag(
    false,
    'simplifycfg-require-and-preserve-domtree',
    "Accepted for LLVM's RUN lines; it does not change the result",
  ),
};

export type Options = {
  readonly [Key in keyof typeof OPTIONS]: (typeof OPTIONS)[Key]['default'] extends number
    ? number
    : boolean;
};

export interface Context extends PassContext<Options> {
  /** The blocks that a back edge led to when this round began. */
  readonly loopHeaders: ReadonlySet<BasicBlock>;
}
