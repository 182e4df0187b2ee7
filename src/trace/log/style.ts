/** Which options a log was made with decides what its dumps prove. */
import { isDiff, isDump, type Banner } from '../../paste/dumps';
import { hasBareBodies } from './diff-dumps';

export interface LogStyle {
  /** Whether it is from `-print-changed`, where each dump means that its pass changed something. */
  readonly isOfChanges: boolean;
  /** Whether it also leaves out the banners of the other passes. */
  readonly isQuiet: boolean;
  /** Whether it is of diffs that have no `define` lines. */
  readonly hasBareBodies: boolean;
  /** Whether all its dumps are from before their passes. */
  readonly isAllBefore: boolean;
  /** Whether it looks like that of `-print-after=PASS`, where other passes run between the dumps. */
  readonly isSelective: boolean;
}

/** Hardly any whole pipeline has so few passes, and runs one of them twice in a row. */
const MAX_PASSES_SELECTED = 3;

export function styleOf(banners: readonly Banner[]): LogStyle {
  const afters = banners.filter((banner) => banner.when === 'after' && isDump(banner));
  const isVerbose = banners.some(({ when, remark }) => when === 'start' || remark === 'no change');
  // Older releases write no `;` in any banner, but a log of all passes repeats itself.
  const hasRepeats = afters.some(({ text }, at) => text === afters[at - 1]?.text);
  const hasOnlyBareBanners = afters.every(({ isComment, unit }) => !isComment && unit !== '');
  const isOfChanges = isVerbose || (afters.length > 0 && hasOnlyBareBanners && !hasRepeats);

  const lastPasses = new Map<string, string>();
  const dumps = afters.length > 0 ? afters : banners.filter(isDump);
  const runsTwice = dumps.some(({ pass, unit }) => {
    const isRepeat = lastPasses.get(unit) === pass && !unit.includes('loop');
    lastPasses.set(unit, pass);
    return isRepeat;
  });
  const hasFewPasses = new Set(dumps.map(({ pass }) => pass)).size <= MAX_PASSES_SELECTED;
  const diff = afters.find(isDiff);
  return {
    isOfChanges,
    isQuiet: isOfChanges && !isVerbose,
    hasBareBodies: diff !== undefined && hasBareBodies(diff.text),
    isAllBefore: afters.length === 0,
    isSelective: !isOfChanges && runsTwice && hasFewPasses,
  };
}
