/** Turns the banners of a log into a recording. */
import { present } from '../../core/support/invariant';
import { countChanges, type Pair } from '../../diff/align';
import { isDiff, isDump, type Banner } from '../../paste/dumps';
import { hasSameContents } from '../../diff/renumbering';
import { Recording } from '../recording';
import { EARLIER_PASSES, Suspects, type Reading, type TextEdit } from './blame';
import { bareBodyOf, DiffReader } from './diff-dumps';
import { BELOW, partsOf, TextSnapshot, withoutModuleNumbers, type DumpParts } from './dump-text';
import { FollowedFunction } from './loop-dumps';
import { NOTES, REASONS } from './notes';
import { styleOf, type LogStyle } from './style';
import { headerIn, passNamed, unitOf, type LogUnit } from './units';

/** What has come to light with a dump, but is not the work of its pass, is dated just before it. */
export const JUST_BEFORE = 0.5;

export class LogReader {
  readonly recording = new Recording<TextSnapshot>();
  /** From each time on: the text of the module, or nothing while only pieces of it are known. */
  readonly wholeTexts: { readonly time: number; readonly text: string | undefined }[] = [];
  private readonly style: LogStyle;
  private readonly latest = new Map<string, TextSnapshot>();
  private readonly diffs = new DiffReader(this.latest);
  private readonly suspects: Suspects;
  private followed: FollowedFunction | undefined;
  private lastFunction: string | undefined;
  private lastDump: Banner | undefined;
  private hasSeenModule = false;

  /** `stepOf` gives the number of the step that stands for a pass. */
  constructor(
    banners: readonly Banner[],
    private readonly stepOf: (pass: string) => number,
  ) {
    this.style = styleOf(banners);
    this.suspects = new Suspects(this.style, this.latest);
    for (const banner of this.style.hasBareBodies ? banners.filter(isDiff) : []) {
      const { kind, names } = unitOf(banner.unit);
      if (kind !== 'scc' && names.length === 1) this.diffs.foresee(names[0], banner.text);
    }
  }

  /** Whether all that is known is from one dump of the whole module. */
  private get isWhole(): boolean {
    return this.wholeTexts.at(-1)?.text !== undefined;
  }

  read(banner: Banner): void {
    const { when, remark, text } = banner;
    // After a pass that deletes its unit, `-print-after-all` prints the whole module.
    const hasText = isDump(banner) || (remark === 'invalidated' && text.startsWith('; ModuleID'));
    const dump = hasText && !isDiff(banner) ? partsOf(text) : undefined;
    const isChange = this.style.isOfChanges && when === 'after' && !banner.isComment && !remark;
    const pass = when === 'after' ? passNamed(banner.pass) : EARLIER_PASSES;
    const hasBefore = this.lastDump?.when === 'before' && this.lastDump.pass === banner.pass;
    const isAfterGap = this.style.isSelective && !hasBefore;
    const reading = { banner, pass, unit: this.unitOf(banner, dump), isChange, isAfterGap };
    if (!hasText) return this.readBare(reading);
    if (!dump) this.readDiff(reading);
    else if (dump.parts.length === 0) this.readLoop(reading);
    else this.readParts(reading, dump);
    this.lastDump = banner;
    // What the pass does shows in the next dump of each of its functions.
    if (when !== 'before' || !this.style.isAllBefore || this.style.isSelective) return undefined;
    for (const name of this.namesIn(reading.unit)) this.suspects.add(name, passNamed(banner.pass));
    return undefined;
  }

  /** Where a banner does not name its function, that is the one in its text, or else the last one. */
  private unitOf(
    { unit: text, pass, remark, text: body }: Banner,
    dump: DumpParts | undefined,
  ): LogUnit {
    let unit = unitOf(text);
    const defined = dump?.parts.filter(({ isDefinition }) => isDefinition).map(({ name }) => name);
    const isLoopPass = /Loop|LICM|IndVar/.test(pass);
    const isKnown = (name: string): boolean => this.latest.has(name) || !!defined?.includes(name);
    if (unit.kind === 'function' && !unit.names.every(isKnown)) {
      // Older releases write only the name of a loop's header. A function's may be a number.
      if (dump?.parts.length === 0 || (isLoopPass && this.lastFunction && !this.style.isQuiet)) {
        unit = { kind: 'loop', names: [], loop: `%${text}` };
      } else if (defined?.length === 1) unit = { ...unit, names: defined };
    } else if (unit.kind === 'unknown') {
      if (dump?.isWhole) unit = { kind: 'module', names: [] };
      else if (defined?.length) unit = { kind: 'function', names: defined };
      else if (dump || (remark && isLoopPass)) unit = { kind: 'loop', names: [], loop: '' };
    } else if (unit.kind === 'scc' && defined && !dump?.isWhole) {
      unit = { ...unit, names: [...new Set([...unit.names, ...defined])] };
    }
    if (unit.loop === '') unit = { ...unit, loop: headerIn(body) };
    if (unit.kind === 'loop' && unit.names.length === 0 && this.lastFunction) {
      return { ...unit, names: [this.lastFunction] };
    }
    if (unit.kind === 'function' || unit.kind === 'loop') this.lastFunction = unit.names.at(0);
    return unit;
  }

  private namesIn({ kind, names }: LogUnit): readonly string[] {
    return kind === 'module' ? [...this.latest.keys()] : names;
  }

  private readBare(reading: Reading): void {
    const { banner, pass, unit } = reading;
    if (banner.when !== 'after' || (unit.kind === 'unknown' && !banner.remark)) return;
    if (banner.remark === 'no change') return this.addRun(reading, []);
    const names = this.namesIn(unit);
    for (const name of names) this.suspects.add(name, pass);
    this.losePieces(reading);
    if (banner.remark !== 'invalidated') return this.addRun(reading, [], REASONS.filtered);
    if (unit.kind !== 'loop') return this.suspects.afterSccPass(pass, [], false);
    this.followed?.forget();
    this.addRun(
      reading,
      names.map((name) => unseenEdit(name, NOTES.deletedLoop)),
    );
  }

  private readLoop(reading: Reading): void {
    const { banner, pass, unit, isChange } = reading;
    const name = unit.names.at(0);
    if (name === undefined) return;
    if (this.followed?.name !== name) {
      this.followed = new FollowedFunction(name, this.latest.get(name)?.text ?? '');
      if (this.suspects.has(name) && !this.style.isAllBefore) this.followed.forget();
    }
    const isFirst = !this.latest.has(name) && !this.suspects.has(name);
    const seen = this.followed.see(banner.text, isChange || this.hasOnlyOtherNumbers(banner));
    if (seen.verdict === 'same') return this.addRun(reading, []);
    if (banner.when === 'after' || isFirst) this.suspects.add(name, pass);
    this.losePieces(reading);
    if (banner.when !== 'after') return this.addRun(reading, []);
    if (isFirst) return this.addFirstRun(reading);
    if (seen.verdict === 'uncertain') return this.addRun(reading, [], REASONS.uncertain);
    const [before, after] = [seen.before, seen.after].map((text) => new TextSnapshot(name, text));
    const note = seen.isDated || reading.isAfterGap ? NOTES.datedExcerpt : NOTES.excerpt;
    const candidates = reading.isAfterGap ? [EARLIER_PASSES, pass] : undefined;
    this.addRun(reading, [
      { ...editOf(name, { before, after }), isExcerpt: true, note, candidates },
    ]);
  }

  /** A diff has both its sides, so it holds the work of no other pass. */
  private readDiff(reading: Reading): void {
    const { banner, unit } = reading;
    const edits = this.diffs.read(banner.text, unit.names).flatMap(({ name, ...pair }) => {
      const last = this.latest.get(name);
      if (pair.before && !last) this.addInput(pair.before);
      else if (pair.before !== last) this.update(name, pair.before, banner.number - JUST_BEFORE);
      this.update(name, pair.after, banner.number);
      this.suspects.clear(name);
      const edit = editOf(name, pair);
      if (edit.added + edit.removed > 0) return edit;
      const isOwn = unit.names.includes(name) && pair.before?.text !== pair.after?.text;
      return isOwn ? { ...edit, note: NOTES.invisible } : [];
    });
    this.losePieces(reading);
    this.addRun(reading, edits);
  }

  private readParts(reading: Reading, dump: DumpParts): void {
    const { banner, unit, isChange } = reading;
    const wasWhole = this.isWhole;
    if (wasWhole && dump.text === this.wholeTexts.at(-1)?.text) return this.addRun(reading, []);
    const parts = this.style.hasBareBodies ? dump.parts.map(bareBodyOf) : dump.parts;
    const firsts = this.hasSeenModule ? [] : parts.filter(({ name }) => !this.latest.has(name));
    const isFirst = firsts.some(({ name }) => unit.kind === 'module' || unit.names.includes(name));
    for (const part of firsts) this.addInput(part);

    const now = new Map(parts.map((part) => [part.name, part]));
    const names = new Set([...now.keys(), ...(dump.isWhole ? this.latest.keys() : [])]);
    const sweepsUp = [...names].some((name) => !now.has(name) && this.suspects.isEmptied(name));
    const edits = [...names].flatMap((name) => {
      return (
        this.compare(reading, name, now.get(name), dump.isWhole && wasWhole, dump.isWhole) ?? []
      );
    });
    const isHidden =
      isChange || (dump.isWhole ? wasWhole && !sweepsUp : this.hasOnlyOtherNumbers(banner));
    if (isHidden && !isFirst && edits.length === 0 && banner.when === 'after') {
      const name = unit.names.at(0) ?? BELOW;
      const pair = {
        before: this.recording.snapshotAt(name, banner.number - 1),
        after: now.get(name),
      };
      if (pair.after) edits.push({ ...editOf(name, pair), note: NOTES.invisible });
    }

    this.followed = undefined;
    if (dump.isWhole) {
      this.wholeTexts.push({
        time: this.hasSeenModule || this.lastDump ? banner.number : 0,
        text: dump.text,
      });
      this.hasSeenModule = true;
      this.suspects.afterWholeModule();
    } else if (edits.length + firsts.length > 0) this.losePieces(reading);
    if (isFirst && edits.length === 0) this.addFirstRun(reading);
    else this.addRun(reading, edits);
  }

  /** Brings one part up to date. `isAdjacent` is set if the last dump, too, was of the whole module. */
  private compare(
    reading: Reading,
    name: string,
    after: TextSnapshot | undefined,
    isAdjacent: boolean,
    isWhole: boolean,
  ): TextEdit | undefined {
    const { banner, unit, isChange } = reading;
    const before = this.latest.get(name);
    if (before === after) return undefined;
    // Any pass may declare a function, and any change may renumber what is below the functions.
    const isAside = before
      ? !after && this.suspects.isEmptied(name)
      : !after?.isDefinition && !isAdjacent;
    const hadSuspects = this.suspects.has(name);
    const sinceLoops =
      hadSuspects && after && this.followed?.name === name
        ? this.followed.compareWhole(after.text)
        : undefined;
    const isOnlyUnit = unit.names.length === 1 && unit.names[0] === name;
    const isOwnWork =
      sinceLoops === 'changed' || (isOnlyUnit && (isChange || banner.remark !== undefined));
    const isExplained = sinceLoops === 'same' && !isOwnWork;
    let edit = name === BELOW || isAside || isExplained ? undefined : changeOf(name, before, after);
    const doubt = edit && this.suspects.doubtAbout(reading, edit, isOwnWork, isAdjacent);
    edit &&= { ...edit, ...doubt, isMixed: doubt?.note !== undefined };
    this.suspects.clear(name);

    // A function that reads as it did keeps the snapshot that knows what its numbers stand for.
    if (!edit && !isWhole && !hadSuspects) return undefined;
    const isOfThisPass = edit !== undefined || (isAdjacent && !isAside);
    if (!edit && before?.text === after?.text) this.latest.set(name, present(after, 'a part'));
    else this.update(name, after, isOfThisPass ? banner.number : banner.number - JUST_BEFORE);
    return edit;
  }

  /** Between two dumps in a row of one unit, only its pass can have shifted `!7` to `!8`. */
  private hasOnlyOtherNumbers({ unit, text }: Banner): boolean {
    const last = this.lastDump?.unit === unit ? this.lastDump.text : '';
    return last !== text && withoutModuleNumbers(last) === withoutModuleNumbers(text);
  }

  /** Notes that the module has changed, and has not been dumped whole. */
  private losePieces({ banner }: Reading): void {
    if (this.isWhole) this.wholeTexts.push({ time: banner.number, text: undefined });
  }

  private addInput(snapshot: TextSnapshot): void {
    this.latest.set(snapshot.name, snapshot);
    this.recording.addInput(snapshot);
  }

  private update(name: string, snapshot: TextSnapshot | undefined, time: number): void {
    if (snapshot) this.latest.set(name, snapshot);
    else this.latest.delete(name);
    this.recording.addVersion(name, { time, step: 0, snapshot });
  }

  private addFirstRun(reading: Reading): void {
    const names = reading.isChange && reading.unit.names.length === 1 ? reading.unit.names : [];
    this.addRun(
      reading,
      names.map((name) => unseenEdit(name, NOTES.first)),
      REASONS.first,
    );
  }

  private addRun(
    { banner, pass, unit }: Reading,
    edits: readonly TextEdit[],
    unseen?: string,
  ): void {
    this.recording.addRun({
      invocation: banner.number,
      step: this.stepOf(pass),
      pass,
      names: unit.kind === 'module' ? undefined : unit.names,
      loop: banner.when === 'after' ? unit.loop : undefined,
      isAside: banner.when !== 'after',
      unseen,
      edits,
      entries: [],
    });
    if (unit.kind === 'scc' && edits.length > 0)
      this.suspects.afterSccPass(pass, edits, this.isWhole);
  }
}

function editOf(name: string, pair: Pair<TextSnapshot>): TextEdit {
  return { name, ...pair, ...countChanges(pair, 'text') };
}

/** A change that the log names, but does not show. */
function unseenEdit(name: string, note: string): TextEdit {
  return { name, added: 0, removed: 0, isExcerpt: true, note };
}

/** Nothing, if the two differ only in the numbers that the rest of the module decides. */
function changeOf(name: string, before?: TextSnapshot, after?: TextSnapshot): TextEdit | undefined {
  const isAlike =
    before && after && withoutModuleNumbers(before.text) === withoutModuleNumbers(after.text);
  if (isAlike && hasSameContents(before, after)) return undefined;
  const edit = editOf(name, { before, after });
  return edit.added + edit.removed > 0 ? edit : { ...edit, note: NOTES.invisible };
}
