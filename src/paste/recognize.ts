/** Telling IR from what surrounds it, by its looks alone. */

/** What follows `%`, `@`, `$` or `!`. */
export const NAME = String.raw`(?:"[^"\n]*"|[-\w$.\\]+)`;

const TOP_LEVEL = [
  String.raw`(?:define|declare)\b.*(?:@| at )`,
  String.raw`(?:[@!]|at )${NAME} *=`,
  String.raw`%${NAME} *= *type\b`,
  String.raw`\$${NAME} *= *comdat\b`,
  String.raw`\^\d+ *=`,
  String.raw`(?:source_filename|target +(?:triple|datalayout)|attributes +#\d+) *=`,
  String.raw`module +asm +"|uselistorder`,
].join('|');

/** The source of a pattern for the start of an instruction. */
export const INSTRUCTION = [
  String.raw`%${NAME} += |#dbg_|(?:(?:must|no)?tail +)?call |unreachable`,
  '(?:br|ret|store|switch|invoke|resume|fence|indirectbr|callbr|catchret|cleanupret) ',
].join('|');

/** Any kind of space but a line break, since they may not have been mended yet. */
const INDENT = String.raw`^[^\S\n]{0,200}`;
const tolerant = (source: string): string => source.replaceAll(' ', String.raw`[^\S\n]`);

const TOP_LEVEL_LINE = new RegExp(`${INDENT}(?:${tolerant(TOP_LEVEL)})`, 'm');
const INSTRUCTION_LINE = new RegExp(`${INDENT}(?:${tolerant(INSTRUCTION)})`, 'm');
const MACHINE_BODY = new RegExp(String.raw`${INDENT}body:[^\S\n]*\|`, 'm');

/** Whether some line starts a function, a global, a type or the like. */
export function hasTopLevelLine(text: string): boolean {
  return TOP_LEVEL_LINE.test(text);
}

/** Unlike `looksLikeMir`, it is not taken in by prose that quotes a single instruction. */
export function hasMachineBody(text: string): boolean {
  return MACHINE_BODY.test(text);
}

/** Whether some line is one of IR or MIR. */
export function hasCode(text: string): boolean {
  return hasTopLevelLine(text) || INSTRUCTION_LINE.test(text) || hasMachineBody(text);
}

/** The text with its comments and the insides of its strings blanked. Offsets stay the same. */
export function codeOnly(text: string): string {
  return text.replace(/"[^"\n]*"|;.*/g, (found) => {
    return found[0] === ';' ? ' '.repeat(found.length) : `"${'_'.repeat(found.length - 2)}"`;
  });
}

/** Replaces the matches of a global pattern that are outside strings and comments. */
export function replaceInCode(
  text: string,
  pattern: RegExp,
  replacement: (match: RegExpExecArray) => string | undefined,
): string {
  let result = '';
  let copied = 0;
  for (const match of codeOnly(text).matchAll(pattern)) {
    const replaced = replacement(match);
    if (replaced === undefined) continue;
    result += text.slice(copied, match.index) + replaced;
    copied = match.index + match[0].length;
  }
  return result + text.slice(copied);
}
