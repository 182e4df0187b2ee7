/** Colours for TypeScript, without its language service. */
import { conf, language } from 'monaco-editor/languages/definitions/typescript/typescript';
import { monaco } from '../monaco';

/** The theme has the colours of IR, where it is the opcodes that stand out as keywords do here. */
function withColoursOfIr(grammar: monaco.languages.IMonarchLanguage): typeof grammar {
  const { common, ...states } = grammar.tokenizer;
  const words: monaco.languages.IMonarchLanguageRule[] = [
    [/[a-z_$][\w$]*/, { cases: { '@keywords': 'opcode', '@default': 'local' } }],
    [/\d[\w.]*/, 'number'],
  ];
  return { ...grammar, tokenizer: { ...states, common: [...words, ...common] } };
}

export function registerHighlighting(id: string): void {
  monaco.languages.register({ id });
  monaco.languages.setMonarchTokensProvider(id, withColoursOfIr(language));
  monaco.languages.setLanguageConfiguration(id, { ...conf, colorizedBracketPairs: [] });
}
