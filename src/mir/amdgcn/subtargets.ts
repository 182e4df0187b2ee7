/** The amdgcn CPUs that irlab has rules for, by what sets their integer instructions apart. */
import { didYouMean } from '../../core/support/nearest-names';

export interface Subtarget {
  readonly has16Bits: boolean;
  /** Works on two 16-bit lanes at once. */
  readonly hasPacked16Bits: boolean;
  /**
   * Whether there is a 32 × 32 + 64-bit multiply-add, and if so whether it is quick enough to use
   * where only half of its result is wanted.
   */
  readonly multiplyAdd: 'none' | 'quick' | 'slow';
}

const GFX6: Subtarget = { has16Bits: false, hasPacked16Bits: false, multiplyAdd: 'none' };
const GFX7: Subtarget = { ...GFX6, multiplyAdd: 'quick' };
const GFX8: Subtarget = { ...GFX7, has16Bits: true };
const GFX9: Subtarget = { ...GFX8, hasPacked16Bits: true };
const GFX10: Subtarget = { ...GFX9, multiplyAdd: 'slow' };

const GFX11_NAMES = 'gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153';

const FAMILIES: readonly [Subtarget, string][] = [
  [GFX6, 'tahiti pitcairn verde oland hainan gfx600 gfx601 gfx602'],
  [GFX7, 'hawaii kaveri kabini mullins bonaire gfx700 gfx701 gfx702 gfx703 gfx704 gfx705'],
  [GFX8, 'fiji carrizo iceland tonga polaris10 polaris11 stoney gfx801 gfx802 gfx803 gfx810'],
  [GFX9, 'gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90c'],
  [GFX10, 'gfx1010 gfx1011 gfx1012 gfx1013'],
  [GFX10, 'gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036'],
  [GFX10, GFX11_NAMES],
];

const CPUS = new Map(
  FAMILIES.flatMap(([subtarget, names]) => names.split(' ').map((name) => [name, subtarget])),
);

/** Features that change nothing in the rules that irlab has. */
const HARMLESS = /^[-+](wavefrontsize(32|64)|xnack|sramecc|cumode)$|^-real-true16$/;

/** An empty `cpu` is the triple's default. `features` is as in `-mattr`. */
export function subtargetOf(
  triple: string,
  cpu: string,
  features: string,
): Subtarget | { readonly error: string } {
  const listed = features.split(',').filter((feature) => feature !== '');
  const unknown = listed.find((feature) => !HARMLESS.test(feature));
  if (unknown) return { error: `irlab does not cover the target feature '${unknown}'` };
  if (cpu === '' || cpu === 'generic') return triple.includes('amdhsa') ? GFX7 : GFX6;
  if (GFX11_NAMES.split(' ').includes(cpu) && !listed.includes('-real-true16')) {
    return { error: `irlab does not cover ${cpu} with 16-bit registers: add -mattr=-real-true16` };
  }
  const hint = cpu.startsWith('gfx') ? '' : didYouMean(cpu, CPUS.keys());
  const way = hint || '; it covers tahiti, hawaii, fiji, gfx900, gfx1010, gfx1100 and their kin';
  return CPUS.get(cpu) ?? { error: `irlab does not cover the CPU '${cpu}'${way}` };
}
