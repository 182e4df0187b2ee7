/** Made by `build/pass-editor.ts`: the text of each declaration file, by its path. */
declare module 'virtual:pass-declarations' {
  const files: Record<string, string>;
  export default files;
}

declare module 'monaco-editor/languages/definitions/typescript/typescript' {
  import type { languages } from 'monaco-editor/editor';

  export const conf: languages.LanguageConfiguration;
  export const language: languages.IMonarchLanguage;
}
