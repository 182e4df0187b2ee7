/** Reads the lines of a test file that speak to lit: `RUN:`, `XFAIL:`, `REQUIRES:` and the like. */
import { ToolError } from '../tool';
import { anyHolds, conditionsIn } from './conditions';

export interface RunLine {
  readonly line: number;
  /** With continued lines joined, and `%{names}` replaced by their definitions. */
  readonly command: string;
}

export interface Script {
  readonly runLines: readonly RunLine[];
  readonly isExpectedToFail: boolean;
  /** Why the file says that it is not to be run here. */
  readonly excuse: string | undefined;
}

const KEYWORD = /(RUN|XFAIL|REQUIRES|UNSUPPORTED|DEFINE|REDEFINE):(.*)|END\.\s*$/s;
const MAX_COMMAND_LENGTH = 100_000;

/** Throws {@link ToolError} if the lines make no sense. `features` are those of a real build. */
export function readScript(text: string, features: readonly string[] = []): Script {
  const runLines: RunLine[] = [];
  const definitions = new Map<string, string>();
  let isExpectedToFail = false;
  let excuse: string | undefined;
  for (const { keyword, line, value } of entriesOf(text)) {
    if (keyword === 'RUN') runLines.push({ line, command: expand(value, definitions) });
    else if (keyword === 'XFAIL') isExpectedToFail ||= anyHolds(value, features);
    else if (keyword === 'UNSUPPORTED') {
      if (anyHolds(value, features)) excuse ??= `it is marked 'UNSUPPORTED: ${value}'`;
    } else if (keyword === 'REQUIRES') {
      const unmet = conditionsIn(value).find((condition) => !anyHolds(condition, features));
      if (unmet) excuse ??= `it requires '${unmet}', which irlab does not have`;
    } else {
      const [, name, meaning] = /^(%\{[\w:-]+\})\s*=\s*(.*)$/s.exec(value) ?? [];
      if (!name) throw new ToolError(`line ${line}: write '${keyword}: %{name} = value'`);
      definitions.set(name, meaning);
    }
  }
  return { runLines, isExpectedToFail, excuse };
}

interface Entry {
  readonly keyword: string;
  readonly line: number;
  value: string;
}

function entriesOf(text: string): Entry[] {
  const entries: Entry[] = [];
  let continued: Entry | undefined;
  for (const [index, content] of text.split(/\r\n?|\n/).entries()) {
    const found = KEYWORD.exec(content);
    if (!found) continue;
    const [, keyword, written] = found;
    if (keyword === undefined || (continued && continued.keyword !== keyword)) break;
    const line = index + 1;
    const entry = continued ?? { keyword, line, value: '' };
    if (!continued) entries.push(entry);
    const value = written.trim().replace(/%\(line *([+-] *\d+)?\)/g, (_, step = '0') => {
      return String(line + Number(String(step).replaceAll(' ', '')));
    });
    continued = value.endsWith('\\') ? entry : undefined;
    entry.value += continued ? `${value.slice(0, -1).trimEnd()} ` : value;
  }
  if (!continued) return entries;
  const { keyword, line } = continued;
  throw new ToolError(`line ${line} ends in '\\', but no ${keyword} line continues it`);
}

/** The newest definition goes first, so that it can use older ones. */
function expand(command: string, definitions: ReadonlyMap<string, string>): string {
  let expanded = command;
  for (const [name, meaning] of [...definitions].reverse()) {
    const pieces = expanded.split(name);
    if (expanded.length + (pieces.length - 1) * meaning.length > MAX_COMMAND_LENGTH) {
      throw new ToolError(`with ${name}, a RUN line has over ${MAX_COMMAND_LENGTH} characters`);
    }
    expanded = pieces.join(meaning);
  }
  return expanded;
}
