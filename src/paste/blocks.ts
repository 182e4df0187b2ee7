/** Finding the IR in a longer text: a bug report, a mail, a patch. */
import { counted } from '../core/support/words';
import { mended, type Mended } from './mender';
import { codeOnly, hasTopLevelLine, NAME } from './recognize';

const OPENING_FENCE =
  /^(?:[^`]*:)?\s*(?:`{3,}[^`]*|~{3,}[^~]*)$|^\s*(?:<pre\b[^>]*>|\{code[^}]*\})/;
const CLOSING_FENCE = /(?:```+|(?<![~^])~~~+|<\/pre>|\{code\})\s?$/;

/** The insides of Markdown's fences, or of `<pre>`. The last may be left open. */
function fencedBlocks(text: string): string[] {
  const blocks: string[][] = [];
  let open: string[] | undefined;
  for (let line of text.split('\n')) {
    if (!open) {
      const fence = line.length < 1000 ? OPENING_FENCE.exec(line) : null;
      if (!fence) continue;
      blocks.push((open = []));
      line = line.slice(fence[0].length);
      if (line === '') continue;
    }
    const closing = CLOSING_FENCE.exec(line.trimEnd().slice(-20))?.[0];
    open.push(closing ? line.trimEnd().slice(0, -closing.length) : line);
    if (closing) open = undefined;
  }
  return blocks.map((lines) => lines.join('\n'));
}

/** The parts of the text that are set apart as code: fenced blocks, or the files of a patch. */
export function markedBlocks(text: string): Mended[] {
  const fenced = fencedBlocks(text).flatMap(patchedFiles);
  if (fenced.length === 0) return patchedFiles(text).map((part) => ({ text: part, repairs: [] }));
  return fenced.map((part) => mended(part, 'Took the code out of the text around it'));
}

function patchedFiles(text: string): string[] {
  const files = text.split(/^(?=\+\+\+ )/m);
  return files.length > 1 ? files.slice(1) : files;
}

/** A misspelt `define` or `declare` is for the parser to point at. It must not pass for prose. */
const MISSPELT = /^\s*\w+ (\w+ ){0,8}(void|ptr|i\d+|float|double) @[^\s(]+\(.*\{|^de\w+ .*@/;
const GOES_ON =
  /^\s*([{,]|(personality|section|align|gc|comdat|nounwind)\b.*[{"\d]\s*$|[#!]\w.*\{)/;
const DEFINED_NAME = new RegExp(String.raw`^\s*(?:define\b[^@]*(@${NAME})|; (ModuleID) =)`);

function depthChange(code: string): number {
  return code.replace(/[^([{]/g, '').length - code.replace(/[^)\]}]/g, '').length;
}

/**
 * Leaves out the lines between definitions that are not IR. Where prose is followed by a function
 * that was defined before, as in "before" and "after", a second module starts.
 */
export function withoutProse(text: string): Mended[] {
  const modules: string[][] = [[]];
  const defined = new Set<string>();
  let sinceProse: number | undefined;
  let dropped = 0;
  let depth = 0;
  let isUnfinished = false;
  for (const line of text.split('\n')) {
    const code = codeOnly(line).trim();
    let kept = modules[modules.length - 1];
    const isCode = depth > 0 || isUnfinished || code === '' || hasTopLevelLine(line);
    if (!isCode && !MISSPELT.test(code) && !GOES_ON.test(code)) {
      dropped++;
      sinceProse = kept.length;
      continue;
    }
    const name = DEFINED_NAME.exec(line)?.slice(1).join('');
    if (name !== undefined && defined.has(name) && sinceProse !== undefined) {
      modules.push((kept = kept.splice(sinceProse)));
      defined.clear();
      sinceProse = undefined;
    }
    if (name !== undefined) defined.add(name);
    kept.push(line);
    depth = Math.max(0, depth + depthChange(code));
    if (code !== '') {
      isUnfinished = /[,=]$/.test(code) || (code.startsWith('define') && !code.includes('{'));
    }
  }
  if (dropped === 0) return [{ text, repairs: [] }];
  const repair = `Left out ${counted(dropped, 'line')} that ${dropped === 1 ? 'is' : 'are'} not IR`;
  return modules.map((lines) => mended(lines.join('\n'), repair));
}
