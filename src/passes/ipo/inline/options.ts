import type { PassOption } from '../../pass';

export interface InlineOptions {
  readonly onlyMandatory: boolean;
  readonly threshold: number;
  readonly hintThreshold: number;
  readonly coldThreshold: number;
  readonly coldCallThreshold: number;
  readonly hotCallThreshold: number;
  readonly locallyHotThreshold: number;
  readonly instructionCost: number;
  readonly callPenalty: number;
  readonly readsProfile: boolean;
}

/** The options, and the keys of those that were set by hand. */
export interface Settings {
  readonly options: InlineOptions;
  readonly given?: ReadonlySet<string>;
}

export const SIZE_THRESHOLDS = { optsize: 50, minsize: 5 } as const;

export const OPTIONS: { readonly [Key in keyof InlineOptions]: PassOption<InlineOptions[Key]> } = {
  onlyMandatory: {
    default: false,
    summary: 'Inline only what is marked alwaysinline',
    parameter: 'only-mandatory',
    printed: 'if changed',
  },
  threshold: {
    default: 225,
    byLevel: { O3: 250, Os: SIZE_THRESHOLDS.optsize, Oz: SIZE_THRESHOLDS.minsize },
    summary: 'Inline a call that costs less than this',
    flag: 'inline-threshold',
  },
  hintThreshold: {
    default: 325,
    summary: 'The threshold for a callee that is inlinehint',
    flag: 'inlinehint-threshold',
  },
  coldThreshold: {
    default: 45,
    summary: 'The threshold for a callee that is cold',
    flag: 'inlinecold-threshold',
  },
  coldCallThreshold: {
    default: 45,
    summary: 'The threshold for a call that seldom runs',
    flag: 'inline-cold-callsite-threshold',
  },
  hotCallThreshold: {
    default: 3000,
    summary: 'The threshold for a call that the profile shows to be hot',
    flag: 'hot-callsite-threshold',
  },
  locallyHotThreshold: {
    default: 0,
    byLevel: { O3: 525 },
    summary: 'The threshold, if not 0, for a call that runs far more often than its caller',
    flag: 'locally-hot-callsite-threshold',
  },
  instructionCost: { default: 5, summary: 'The cost of an instruction', flag: 'inline-instr-cost' },
  callPenalty: { default: 25, summary: 'The extra cost of a call', flag: 'inline-call-penalty' },
  readsProfile: {
    default: false,
    summary: 'Go by what is known to be hot or cold in the whole program',
    isOnAfter: 'require<profile-summary>',
  },
};
