/** A `-print-after-all` log as steps. It is only ever read as text, so any LLVM's log will do. */
import { counted } from '../../core/support/words';
import { plainLines, type Listing, type Section } from '../../diff/listing';
import type { Dump } from '../../paste/dumps';
import { NAME } from '../../paste/recognize';
import type { StepOutcome, Trace, TraceStep } from './trace';

/** A longer log has steps only for the passes that changed something. */
const MAX_IDLE_STEPS = 200;

const ABOVE = 'globals';
const BELOW = 'declarations and metadata';
const FUNCTION_START = new RegExp(
  String.raw`^(?:define [^@]*@(${NAME})|# Machine code for function (\S+):)`,
);
const NUMBERED_DEFINITION = /^(!|attributes #)/;
const FUNCTION_END = /^(\}$|# End machine code)/;

/** The text of each section, by its name. */
type Texts = ReadonlyMap<string, string>;

function isWholeModule({ text }: Dump): boolean {
  return /^(; ModuleID|source_filename) =/m.test(text);
}

/** The dump of a loop has some blocks but no function, and so gives nothing. */
function textsOf(dump: Dump): Texts {
  const functions = new Map<string, string>();
  const [above, below]: string[][] = [[], []];
  let open: { name: string; lines: string[] } | undefined;
  for (const line of dump.text.split('\n')) {
    const outside = functions.size === 0 ? above : below;
    const name = FUNCTION_START.exec(line)?.slice(1).join('');
    if (name !== undefined) {
      const comment = outside.at(-1)?.startsWith('; Function Attrs') ? outside.splice(-1) : [];
      open = { name: `@${name}`, lines: comment };
    }
    (open?.lines ?? outside).push(line);
    if (!open || !FUNCTION_END.test(line)) continue;
    functions.set(open.name, open.lines.join('\n'));
    open = undefined;
  }
  // A crash may have cut the log short.
  if (open) functions.set(open.name, open.lines.join('\n'));
  if (!isWholeModule(dump)) return functions;
  const [first, last] = [above, below].map((lines) => lines.join('\n').replace(/\n{3,}/g, '\n\n'));
  return new Map([[ABOVE, first.trim()], ...functions, [BELOW, last.trim()]]);
}

interface LogStep extends TraceStep {
  readonly texts: Texts;
  readonly replacesAll: boolean;
}

/** What came before the first dump of a function is not in the log, so that dump is its start. */
function readLog(dumps: readonly Dump[]): { start: Texts; steps: LogStep[] } {
  const start = new Map<string, string>();
  const steps: LogStep[] = [];
  let latest = new Map<string, string>();
  let hasSeenModule = false;
  let loopPasses = 0;
  for (const dump of dumps) {
    const texts = textsOf(dump);
    if (texts.size === 0) {
      if (dump.when === 'after') loopPasses++;
      continue;
    }
    const unseen = hasSeenModule ? [] : [...texts].filter(([name]) => !start.has(name));
    for (const [name, text] of unseen) for (const known of [start, latest]) known.set(name, text);
    const replacesAll = isWholeModule(dump);
    const changes =
      [...texts].some(([name, text]) => latest.get(name) !== text) ||
      (replacesAll && latest.size !== texts.size);
    const isShownIdle = dump.when === 'after' && dumps.length <= MAX_IDLE_STEPS;
    if (changes || (isShownIdle && unseen.length < texts.size)) {
      steps.push({ name: stepName(dump, loopPasses), texts, replacesAll });
    }
    if (replacesAll) latest = new Map();
    for (const [name, text] of texts) latest.set(name, text);
    hasSeenModule ||= replacesAll;
    loopPasses = 0;
  }
  return { start, steps };
}

function stepName({ when, pass, unit }: Dump, loopPasses: number): string {
  const loops = loopPasses > 0 ? `${counted(loopPasses, 'loop pass', 'loop passes')} and ` : '';
  const place = unit === '' || unit === '[module]' ? '' : ` on ${unit}`;
  return when === 'before' ? `before ${pass}${place}` : `${loops}${pass}${place}`;
}

export class LogTrace implements Trace {
  readonly matching = 'text';
  readonly isLog = true;
  readonly steps: readonly LogStep[];
  readonly input: Listing;
  private readonly listings: Listing[];
  private readonly startsWithFunction: boolean;
  private readonly sections = new Map<string, { text: string; section: Section }>();

  constructor(dumps: readonly Dump[]) {
    const { start, steps } = readLog(dumps);
    this.steps = steps;
    this.startsWithFunction = !isWholeModule(dumps[0]);
    const place = ({ name }: Section): number => Number(name === BELOW) - Number(name === ABOVE);
    this.input = this.listingOf(start).toSorted((a, b) => place(a) - place(b));
    this.listings = [this.input];
  }

  advance(): StepOutcome {
    const { texts, replacesAll } = this.steps[this.listings.length - 1];
    const kept = replacesAll ? [] : this.listings[this.listings.length - 1];
    const byName = new Map([...kept, ...this.listingOf(texts)].map((each) => [each.name, each]));
    const listing = [...byName.values()];
    this.listings.push(listing);
    return { listing, remarks: [] };
  }

  output(stepCount: number): string {
    const last = this.steps.slice(0, stepCount).at(-1);
    // A function's dump numbers `!0` and `#0` anew, so older definitions would be the wrong ones.
    const isRenumbered = last ? !last.replacesAll : this.startsWithFunction;
    const texts = this.listings[stepCount].map(({ lines }) => {
      const kept = lines.filter(({ text }) => !isRenumbered || !NUMBERED_DEFINITION.test(text));
      return kept.map(({ text }) => `${text}\n`).join('');
    });
    return texts.filter((text) => text !== '').join('\n');
  }

  /** A section that has not changed stays the same object, which spares it the diff. */
  private listingOf(texts: Texts): Listing {
    return Array.from(texts, ([name, text]) => {
      const known = this.sections.get(name);
      if (known?.text === text) return known.section;
      const id = known?.section.functionId ?? this.sections.size + 1;
      const lines = plainLines(text === '' ? [] : text.split('\n'));
      const section = { name, functionId: name.startsWith('@') ? id : undefined, lines };
      this.sections.set(name, { text, section });
      return section;
    });
  }
}
