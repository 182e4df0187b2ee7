/**
 * Repair of pasted text. The parser is as strict as `opt`; this is a separate step, for text that
 * does not load. It finds the code in the text, peels off what the copying added, and supplies
 * what a fragment lacks. It says what it did, and never guesses at a mistake in the IR itself.
 */
import { firstErrorIn, SourceText, type Diagnostic } from '../core/support/diagnostic';
import { MAX_TEXT_LENGTH } from '../core/support/limits';
import { counted } from '../core/support/words';
import { loadModule } from '../core/verify/load';
import { loadMachineModule } from '../mir/load';
import { alive2Output } from './alive2';
import { markedBlocks, withoutProse } from './blocks';
import * as characters from './characters';
import { commandIn } from './command';
import { removedExpressions } from './constant-expressions';
import { danglingAttributes, danglingComdats, danglingMetadata } from './dangling';
import { missingDeclarations } from './declarations';
import { dumpsIn, titleOf } from './dumps';
import { diagnoseBytes, diagnoseLanguage, diagnoseMisreading } from './foreign';
import { hasSwallowedCode, runInNumbers, runOnText } from './line-breaks';
import { machineIndentation, proseAroundMachineIr } from './machine-ir';
import { diffSigns, lineNumbers, loneLineNumbers, quoting } from './margins';
import { applyAll, peel, type Mended } from './mender';
import { hasTopLevelLine, hasMachineBody, NAME } from './recognize';

export interface Repair extends Mended {
  /** The first error that is left in `text`. Absent if it loads. */
  readonly error?: Diagnostic;
  /** One sentence on why the input cannot be repaired, such as that it is bitcode. */
  readonly diagnosis?: string;
  /** The `opt` or `llc` command in the prose. */
  readonly command?: string;
  /** If there are several pieces of IR, a few words on each. `text` comes from the `chosen` one. */
  readonly choices: readonly string[];
  readonly chosen: number;
}

interface Block extends Mended {
  readonly title?: string;
}

/** Damage that may cover a whole bug report, fences and all. */
const OUTER_DAMAGE = [
  characters.byteOrderMark,
  characters.lineEnds,
  characters.terminalColours,
  runInNumbers,
  quoting,
  lineNumbers,
  loneLineNumbers,
];

const INNER_DAMAGE = [
  ...OUTER_DAMAGE,
  diffSigns,
  characters.htmlTags,
  characters.htmlEntities,
  characters.invisibleCharacters,
  characters.oddSpaces,
  characters.curlyQuotes,
  characters.longDashes,
  runOnText,
];

const MISSING_PARTS = [
  characters.hiddenAtSigns,
  removedExpressions,
  danglingMetadata,
  danglingAttributes,
  danglingComdats,
  missingDeclarations,
];

/** How many blocks are tried, in the search for one that loads. */
const MAX_TRIED = 10;

/** Text that loads comes back as it is, with no repairs. `choice` picks one of the `choices`. */
export function repairText(text: string, choice?: number): Repair {
  const error = firstError(text);
  const untouched: Repair = { text, repairs: [], error, choices: [], chosen: 0 };
  if ((!error && !hasSwallowedCode(text)) || text.length > MAX_TEXT_LENGTH) return untouched;
  const ofBytes = diagnoseBytes(text);
  if (ofBytes) return { ...untouched, diagnosis: ofBytes };

  const whole = peel({ text, repairs: [] }, OUTER_DAMAGE);
  const blocks = blocksOf(whole);
  const choices = blocks.length > 1 ? blocks.map(describe) : [];
  let best: Repair | undefined;
  for (const chosen of choice === undefined ? likeliestFirst(blocks) : [choice]) {
    if (!blocks[chosen]) continue;
    const attempt = { ...completed(blocks[chosen]), choices, chosen };
    if (!best || !attempt.error) best = attempt;
    if (!best.error) break;
  }
  const isUnread = !best || best.error !== undefined || hasSwallowedCode(best.text);
  const diagnosis = isUnread
    ? (diagnoseMisreading(best?.text ?? text) ?? diagnoseLanguage(text))
    : undefined;
  if (!best || diagnosis || best.repairs.length === 0) return { ...untouched, diagnosis };
  return { ...best, command: commandIn(whole.text) };
}

function firstError(text: string): Diagnostic | undefined {
  const source = new SourceText(text);
  const { diagnostics } = hasMachineBody(text) ? loadMachineModule(source) : loadModule(source, '');
  return firstErrorIn(diagnostics);
}

/** The pieces of IR or MIR in the text, each without the damage that copying does. */
function blocksOf(whole: Mended): Block[] {
  const within = (outer: Block, inner: Block): Block => {
    return { ...outer, ...inner, repairs: [...new Set([...outer.repairs, ...inner.repairs])] };
  };
  const isModule = ({ text }: Mended): boolean => hasTopLevelLine(text) || hasMachineBody(text);
  const search = (parts: readonly Mended[]): Block[] =>
    parts
      .map((part) => peel(within(whole, part), INNER_DAMAGE))
      .flatMap((part) => dumpsOrWhole(part.text).map((dump) => within(part, dump)))
      .flatMap((part) => {
        if (hasMachineBody(part.text)) return [part];
        const pair = alive2Output(part.text);
        if (pair) return [within(part, pair)];
        return withoutProse(part.text).map((piece) => within(part, piece));
      })
      .filter(isModule);
  const marked = search(markedBlocks(whole.text));
  return marked.length > 0 ? marked : search([whole]);
}

function dumpsOrWhole(text: string): Block[] {
  const dumps = dumpsIn(text).map((dump) => {
    const title = `the dump ${titleOf(dump)}`;
    return { text: dump.text, repairs: [`Took ${title}`], title };
  });
  return dumps.length > 0 ? dumps : [{ text, repairs: [] }];
}

/** A report starts with its input, and a log ends with its result. */
function likeliestFirst(blocks: readonly Block[]): number[] {
  const order = blocks.map((_, index) => index);
  if (blocks.every(({ title }) => title !== undefined)) order.reverse();
  const lacksBody = (index: number): number => Number(!DEFINITION.test(blocks[index].text));
  return order.sort((a, b) => lacksBody(a) - lacksBody(b)).slice(0, MAX_TRIED);
}

const DEFINITION = new RegExp(String.raw`^[ \t]*(?:define\b[^@\n]*(@${NAME})|name: *(\S+))`, 'm');

function describe({ text, title }: Block): string {
  const name = DEFINITION.exec(text)?.slice(1).join('') ?? 'no function';
  return title ?? `${name}, ${counted(text.trim().split('\n').length, 'line')}`;
}

function completed(block: Block): Mended & Pick<Repair, 'error'> {
  const start = { text: `${block.text.replace(/^\n+/, '').trimEnd()}\n`, repairs: block.repairs };
  if (!firstError(start.text)) return start;
  const isMachine = hasMachineBody(start.text);
  const result = applyAll(
    start,
    isMachine ? [proseAroundMachineIr, machineIndentation] : MISSING_PARTS,
  );
  return { ...result, error: firstError(result.text) };
}
