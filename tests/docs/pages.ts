import { readdirSync, readFileSync } from 'node:fs';
import { Lexer, marked, type MarkedToken } from 'marked';

const paths = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs').map((name) => `docs/${name}`),
];

/** Each page of the manual, with all its tokens in one list. */
export const pages = paths
  .filter((path) => path.endsWith('.md'))
  .map((path) => {
    const text = readFileSync(path, 'utf8');
    const tokens: MarkedToken[] = [];
    void marked.walkTokens(Lexer.lex(text), (token) => void tokens.push(token as MarkedToken));
    return { path, text, tokens };
  });

export function tokensOf<Type extends MarkedToken['type']>(path: string, type: Type) {
  const tokens = pages.find((page) => page.path === path)?.tokens ?? [];
  return tokens.filter((token): token is MarkedToken & { type: Type } => token.type === type);
}
