/**
 * The part of a shell's syntax that RUN lines use: words, quotes, pipes, redirections and lists.
 */
import { ToolError, Unsupported } from '../tool';

interface Redirection {
  readonly operator: string;
  /** Empty for `2>&1` and `>&2`. */
  readonly path: string;
}

export interface Command {
  readonly words: string[];
  readonly redirections: Redirection[];
}

export interface Pipeline {
  /** What joins it to the pipeline before: `;`, `&&` or `||`. */
  readonly joiner: string;
  readonly commands: Command[];
}

const OPERATOR = /\|\||&&|2>&1|1?>&2|&>|[12]?>>?|[|;&<]/y;
const PIECE = /'([^']*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|\\(.?)|([^\s'"\\|;&<>]+)/y;
const NEEDS_SHELL = /`|\$\(|^%if$|%\{\w[^}]*\}/;

type Token = { readonly operator: string } | { readonly word: string };

/**
 * Substitutes inside each word once it has been read, so a path is never taken for syntax. Throws
 * {@link ToolError} if the line is malformed, and {@link Unsupported} if it needs a real shell.
 */
export function parseCommandLine(line: string, substitute: (word: string) => string): Pipeline[] {
  let command: Command = { words: [], redirections: [] };
  let pipeline: Pipeline = { joiner: ';', commands: [command] };
  const pipelines = [pipeline];
  const tokens = tokensOf(line);
  for (const token of tokens) {
    if ('word' in token) {
      command.words.push(substitute(token.word));
      continue;
    }
    const operator = token.operator.replace(/^1/, '');
    if (operator === '&') throw new Unsupported('irlab runs nothing in the background');
    if (operator.includes('>&')) command.redirections.push({ operator, path: '' });
    else if (/[<>]/.test(operator)) {
      const { value: target } = tokens.next();
      if (!target || !('word' in target)) throw new ToolError(`'${operator}' needs a file`);
      command.redirections.push({ operator, path: substitute(target.word) });
    } else {
      if (command.words.length === 0) {
        throw new ToolError(`'${operator}' needs a command before it`);
      }
      command = { words: [], redirections: [] };
      if (operator !== '|') pipelines.push((pipeline = { joiner: operator, commands: [] }));
      pipeline.commands.push(command);
    }
  }
  if (command.words.length > 0) return pipelines;
  if (pipeline.joiner === ';' && pipeline.commands.length === 1) return pipelines.slice(0, -1);
  throw new ToolError('the line ends where a command should follow');
}

function* tokensOf(line: string): Generator<Token, undefined> {
  let at = 0;
  const take = (expression: RegExp): RegExpExecArray | null => {
    expression.lastIndex = at;
    const found = expression.exec(line);
    at += found?.[0].length ?? 0;
    return found;
  };
  for (take(/\s*/y); at < line.length; take(/\s*/y)) {
    const operator = take(OPERATOR)?.[0];
    if (operator) {
      yield { operator };
      continue;
    }
    let word = '';
    for (let piece = take(PIECE); piece; piece = take(PIECE)) {
      const [, single, double, escaped, bare] = piece;
      const [construct] = NEEDS_SHELL.exec(bare ?? '') ?? [];
      if (construct) throw new Unsupported(`irlab does not have '${construct}' in RUN lines`);
      word += single ?? double?.replace(/\\(["\\])/g, '$1') ?? escaped ?? bare;
    }
    if (/['"]/.test(line.charAt(at))) throw new ToolError(`a ${line[at]} is never closed`);
    yield { word };
  }
  return undefined;
}
