/** A difference from the last dump is put down to a pass only if no other can have made it unseen. */
import type { Banner } from '../../paste/dumps';
import type { Edit } from '../recording';
import { blocksIn, loopCount } from './blocks';
import type { TextSnapshot } from './dump-text';
import { NOTES } from './notes';
import type { LogStyle } from './style';
import type { LogUnit } from './units';

/** Stands for the passes that a log does not name. */
export const EARLIER_PASSES = 'earlier passes';

/** The banner that is being read. */
export interface Reading {
  readonly banner: Banner;
  readonly pass: string;
  readonly unit: LogUnit;
  /** Whether the log says that the pass changed its unit. */
  readonly isChange: boolean;
  /** Whether passes that the log leaves out may have run since the last dump. */
  readonly isAfterGap: boolean;
}

export type TextEdit = Edit<TextSnapshot>;
type Doubt = Pick<Edit, 'note' | 'candidates'>;

/** What the inliner leaves of a function that is no longer called. */
const EMPTIED = /\{\n(?:\S+:\n)? {2}unreachable\n\}$/;

export class Suspects {
  /** For each function, the passes that may have changed it since it was last dumped in full. */
  private readonly byFunction = new Map<string, Set<string>>();
  /** The SCC passes with changes since the last whole module. They delete functions unseen. */
  private readonly deleters = new Set<string>();
  private readonly emptied = new Set<string>();

  constructor(
    private readonly style: LogStyle,
    private readonly latest: ReadonlyMap<string, TextSnapshot>,
  ) {}

  has(name: string): boolean {
    return this.byFunction.has(name);
  }

  add(name: string, pass: string): void {
    this.byFunction.set(name, (this.byFunction.get(name) ?? new Set()).add(pass));
  }

  /** The function has been dumped in full. */
  clear(name: string): void {
    this.byFunction.delete(name);
  }

  afterWholeModule(): void {
    this.deleters.clear();
  }

  /** `isWhole` is set if the whole module was dumped after the pass. */
  afterSccPass(pass: string, edits: readonly TextEdit[], isWhole: boolean): void {
    for (const { name, after } of edits)
      if (EMPTIED.test(after?.text ?? '')) this.emptied.add(name);
    if (isWhole) return;
    if (pass !== 'function-attrs') this.deleters.add(pass);
    // It changes the callers too, which are not in its dump.
    if (pass !== 'argpromotion') return;
    for (const { name, text } of this.latest.values()) {
      const isCaller = edits.some((edit) => edit.name !== name && text.includes(`${edit.name}(`));
      if (isCaller) this.add(name, pass);
    }
  }

  /** Whether it is dead already. The pass manager, and no pass, erases it when it has seen all SCCs. */
  isEmptied(name: string): boolean {
    return this.emptied.has(name) && EMPTIED.test(this.latest.get(name)?.text ?? '');
  }

  /**
   * What the log cannot tell about a difference. `isOwnWork` is set if the pass is known to have
   * made some of it, and `isAdjacent` if this dump and the last are both of the whole module.
   */
  doubtAbout(reading: Reading, edit: TextEdit, isOwnWork: boolean, isAdjacent: boolean): Doubt {
    const { banner, pass, unit } = reading;
    const { name, before, after } = edit;
    const others = [...(this.byFunction.get(name) ?? [])].filter(
      (other) => other !== EARLIER_PASSES,
    );
    const either = (rivals: readonly string[], note = NOTES.either(pass, rivals)): Doubt => {
      return { note, candidates: [...new Set([...rivals, pass])] };
    };
    if (banner.when !== 'after') {
      const note = others.length > 0 ? NOTES.dueTo(others) : NOTES.between;
      return { note, candidates: others.length > 0 ? others : [EARLIER_PASSES] };
    }
    if (reading.isAfterGap) return either([EARLIER_PASSES], NOTES.selective);
    if (others.length > 0) return isOwnWork ? { note: NOTES.includes(others) } : either(others);
    if (this.style.isQuiet && before && after && !/loop|unroll/.test(pass)) {
      const [was, is] = [before, after].map(({ text }) => loopCount(blocksIn(text)));
      if (is < was) return { note: NOTES.lostLoop };
    }
    if (isAdjacent) return {};
    if (!before) return unit.kind === 'module' ? {} : either([EARLIER_PASSES], NOTES.made);
    if (before.isDefinition && !after?.isDefinition && this.deleters.size > 0) {
      return either([...this.deleters]);
    }
    const isInUnit = before.isDefinition && (unit.kind === 'module' || unit.names.includes(name));
    return isInUnit ? {} : either([EARLIER_PASSES], NOTES.outside);
  }
}
