/** Highlights IR and MIR one line at a time, for the editor and the diff alike. */

export const TOKEN_KINDS = [
  'comment',
  'string',
  'label',
  'local',
  'global',
  'metadata',
  'number',
  'type',
  'opcode',
  'keyword',
] as const;

type TokenKind = (typeof TOKEN_KINDS)[number] | 'plain';

export interface Token {
  readonly kind: TokenKind;
  readonly start: number;
  readonly text: string;
}

const NAME = String.raw`(?:"[^"]*"|[-\w$.]+)`;
const TYPES =
  'void|ptr|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|x86_amx|label|token|metadata';
const CONSTANTS = 'true|false|null|none|undef|poison|zeroinitializer';

const PATTERNS: Readonly<Record<(typeof TOKEN_KINDS)[number], string>> = {
  comment: String.raw`;.*|/\*.*?\*/|^#(?: .*|$)`,
  string: String.raw`[c!]?"[^"]*"(?!:)`,
  label: String.raw`^${NAME}:|(?<=^ {1,8})(?:bb\.\d[\w.-]*|liveins|successors):`,
  local: `%${NAME}`,
  global: `[@$]${NAME}`,
  metadata: String.raw`[!#][-\w$.\\]+`,
  number: String.raw`-?\d[\w.]*(?:(?<=e)[-+]\d+)?|(?:${CONSTANTS})\b`,
  type: String.raw`(?:[isp]\d+|${TYPES})\b`,
  // The word that starts an instruction or a definition.
  opcode: String.raw`(?<=^ {0,16}|^\t|= |tail )[a-zA-Z_]\w*|G_[A-Z_\d]+`,
  keyword: String.raw`[a-zA-Z_][\w.]*`,
};

const TOKEN = new RegExp(TOKEN_KINDS.map((kind) => `(${PATTERNS[kind]})`).join('|'), 'g');

/** Tokens that together make up the whole line. */
export function tokenize(line: string): Token[] {
  const tokens: Token[] = [];
  let end = 0;
  const addPlainUpTo = (start: number): void => {
    if (start > end) tokens.push({ kind: 'plain', start: end, text: line.slice(end, start) });
  };
  for (const match of line.matchAll(TOKEN)) {
    addPlainUpTo(match.index);
    const kind = TOKEN_KINDS[match.indexOf(match[0], 1) - 1];
    tokens.push({ kind, start: match.index, text: match[0] });
    end = match.index + match[0].length;
  }
  addPlainUpTo(line.length);
  return tokens;
}

/** A longer line, such as a large initializer, is cut: it would take seconds to lay out. */
const MAX_LINE_LENGTH = 2000;

/** The tokens of a printed line, as the page shows it. */
export function displayTokens(text: string): Token[] {
  // The printer pads a label out to column 50, which would wrap in half a pane.
  const compact = text.replace(/^(\S.*?:) +(?=; )/, '$1  ');
  return tokenize(
    compact.length > MAX_LINE_LENGTH ? `${compact.slice(0, MAX_LINE_LENGTH)} …` : compact,
  );
}
