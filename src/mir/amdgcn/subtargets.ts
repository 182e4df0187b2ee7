/** The amdgcn CPUs that irlab has rules for, by what sets their instructions apart. */
import { didYouMean } from '../../core/support/nearest-names';

/** What only some CPUs have. */
type Trait = 'fast-fma' | 'no-mad' | 'wide-registers' | 'scalar-floats' | 'lds-bug' | 'trap-bug';

/** The CPUs of a family differ in nothing that the legalizer asks about. */
const FAMILIES: readonly [family: string, generation: number, traits: Trait[], others: string][] = [
  ['gfx600', 6, ['fast-fma'], 'tahiti'],
  ['gfx601', 6, [], 'gfx602 pitcairn verde oland hainan'],
  ['gfx700', 7, [], 'gfx703 gfx704 gfx705 kaveri kabini mullins bonaire'],
  ['gfx701', 7, ['fast-fma'], 'gfx702 hawaii'],
  ['gfx801', 8, ['fast-fma'], 'carrizo'],
  ['gfx803', 8, [], 'gfx802 gfx805 gfx810 fiji iceland tonga tongapro polaris10 polaris11 stoney'],
  ['gfx900', 9, ['fast-fma'], 'gfx902 gfx904 gfx906 gfx909 gfx90c'],
  ['gfx908', 9, ['fast-fma'], ''],
  ['gfx90a', 9, ['fast-fma', 'wide-registers'], ''],
  ['gfx942', 9, ['fast-fma', 'wide-registers', 'no-mad'], ''],
  ['gfx1010', 10, ['fast-fma', 'lds-bug'], 'gfx1011 gfx1012 gfx1013'],
  ['gfx1030', 10, ['fast-fma', 'no-mad'], 'gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036'],
  ['gfx1100', 11, ['fast-fma', 'no-mad', 'trap-bug'], 'gfx1101 gfx1102 gfx1103'],
  ['gfx1150', 11, ['fast-fma', 'no-mad', 'scalar-floats'], 'gfx1151 gfx1152 gfx1153'],
];

const CPUS = new Map(
  FAMILIES.flatMap(([family, generation, traits, others]) =>
    `${family} ${others}`
      .trim()
      .split(' ')
      .map((name) => [name, { family, generation, traits }] as const),
  ),
);

export interface Subtarget {
  /** The first CPU of its kind, such as `gfx1030`. */
  readonly family: string;
  readonly generation: number;
  readonly os: 'amdhsa' | 'amdpal' | 'mesa3d' | 'none';
  readonly waveSize: 32 | 64;
  readonly has16Bits: boolean;
  /** Works on two 16-bit lanes at once. */
  readonly hasPacked16Bits: boolean;
  /** Each half of a register is a register too. */
  readonly has16BitRegisters: boolean;
  /**
   * Whether there is a 32 × 32 + 64-bit multiply-add, and if so whether it is quick enough to use
   * where only half of its result is wanted.
   */
  readonly multiplyAdd: 'none' | 'quick' | 'slow';
  /** A 64-bit value must start at an even register. */
  readonly hasAlignedPairs: boolean;
  readonly hasFastFma: boolean;
  /** The float multiply-add that rounds twice and flushes subnormal numbers to zero. */
  readonly hasMad: boolean;
  /** Works on two 32-bit floats at once. */
  readonly hasPackedFloats: boolean;
  /** The scalar unit can compare floats. */
  readonly hasScalarFloats: boolean;
  /** The hardware is set to take misaligned addresses, where it can. */
  readonly allowsUnaligned: boolean;
  /** Local accesses of more than a word must be aligned to their size all the same. */
  readonly hasLocalAlignmentBug: boolean;
  readonly hasWideLocalAccess: boolean;
  /** The stack is reached with flat instructions, which can move more than a word. */
  readonly hasFlatScratch: boolean;
  /** `S_TRAP` may do nothing, so code must follow that stops the wave. */
  readonly hasTrapBug: boolean;
}

/** The features that irlab's rules follow, or that change nothing in them. */
export const KNOWN_FEATURE =
  /^[-+](wavefrontsize(32|64)|xnack|sramecc|cumode|real-true16|unaligned-access-mode|enable-(ds128|flat-scratch)|flat-for-global)$/;

/** An empty `cpu` is the triple's default. `features` are as in `-mattr`, and the last one wins. */
export function subtargetOf(
  triple: string,
  cpu: string,
  features: readonly string[],
): Subtarget | { readonly error: string } {
  const unknown = features.find((feature) => !KNOWN_FEATURE.test(feature));
  if (unknown) return { error: `irlab does not cover the target feature '${unknown}'` };
  const os =
    (['amdhsa', 'amdpal', 'mesa3d'] as const).find((name) => triple.includes(name)) ?? 'none';
  const isGeneric = cpu === '' || cpu === 'generic';
  const model = CPUS.get(isGeneric ? (os === 'amdhsa' ? 'gfx700' : 'gfx601') : cpu);
  if (!model) {
    const hint = cpu.startsWith('gfx') ? '' : didYouMean(cpu, CPUS.keys());
    const way = hint || '; it covers gfx6 to gfx11, apart from gfx950';
    return { error: `irlab does not cover the CPU '${cpu}'${way}` };
  }
  const { family, generation, traits } = model;
  const isOn = (name: string, byDefault: boolean): boolean =>
    features.findLast((feature) => feature.slice(1) === name)?.startsWith('+') ?? byDefault;
  return {
    family,
    generation,
    os,
    waveSize: generation < 10 || isOn('wavefrontsize64', false) ? 64 : 32,
    has16Bits: generation >= 8,
    hasPacked16Bits: generation >= 9,
    has16BitRegisters: generation >= 11 && isOn('real-true16', true),
    multiplyAdd: generation < 7 ? 'none' : generation < 10 ? 'quick' : 'slow',
    hasAlignedPairs: traits.includes('wide-registers'),
    hasFastFma: traits.includes('fast-fma'),
    hasMad: !traits.includes('no-mad'),
    hasPackedFloats: traits.includes('wide-registers'),
    hasScalarFloats: traits.includes('scalar-floats'),
    allowsUnaligned: isOn('unaligned-access-mode', os === 'amdhsa'),
    hasLocalAlignmentBug: traits.includes('lds-bug') && !isOn('cumode', false),
    hasWideLocalAccess: generation >= 7 && isOn('enable-ds128', true),
    hasFlatScratch:
      family === 'gfx942' ||
      generation >= 11 ||
      (generation >= 9 && isOn('enable-flat-scratch', false)),
    hasTrapBug: traits.includes('trap-bug'),
  };
}
