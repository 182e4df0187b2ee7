import { bytesOfText } from '../../core/support/bytes';
import { readInput } from '../input';
import { regexTest } from '../regex-option';
import { Status, ToolError, Unsupported, type Tool } from '../tool';

const SPECIAL_ONLY_IF_ESCAPED = '(){}|+?';

/** In a basic expression `\(` groups and `(` is a parenthesis: the reverse of an extended one. */
function extendedOf(basic: string): string {
  return basic.replace(/\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\?./g, (token, at: number) => {
    const isEscaped = token.startsWith('\\');
    const character = isEscaped ? token.slice(1) : token;
    if (SPECIAL_ONLY_IF_ESCAPED.includes(character)) return isEscaped ? character : `\\${token}`;
    return token === '*' && at === 0 ? '\\*' : token;
  });
}

/** Older tests use it where newer ones use FileCheck. */
export const grep: Tool = {
  name: 'grep',
  summary: '',
  usage: '',
  options: ['c', 'E', 'F', 'q', 'v'].map((name) => ({ name, kind: 'switch', summary: '' })),

  async run(args, host) {
    const [pattern, path = '-', ...others] = args.positionals;
    if (pattern === undefined) throw new ToolError('expected a pattern', 2);
    if (others.length > 0) throw new Unsupported("irlab's grep reads one file");
    let matches = (bytes: string): boolean => bytes.includes(bytesOfText(pattern));
    if (!args.isOn('F') && pattern !== '') {
      if (/\\[\w<>]/.test(pattern)) throw new Unsupported("irlab's grep has no GNU escapes");
      matches = regexTest(args.isOn('E') ? pattern : extendedOf(pattern), 'the pattern');
    }
    const lines = (await readInput(path, host)).split('\n');
    if (lines.at(-1) === '') lines.pop();
    const chosen = lines.filter((line) => matches(bytesOfText(line)) !== args.isOn('v'));
    const shown = args.isOn('c') ? [chosen.length] : chosen;
    if (!args.isOn('q')) host.stdout(shown.map((line) => `${line}\n`).join(''));
    return chosen.length > 0 ? Status.success : Status.badInput;
  },
};
