import type { Plugin } from 'vite';

const NAME = 'virtual:pass-declarations';

/** What the editor of users' passes needs from the build. */
export const passEditor: Plugin = {
  name: 'pass-editor',
  // Left as they are, so that the development server applies the transform below.
  config: () => ({ optimizeDeps: { exclude: ['monaco-editor'] } }),
  resolveId: (id) => (id === NAME ? `\0${NAME}` : undefined),
  async load(id) {
    if (id !== `\0${NAME}`) return undefined;
    const { passDeclarations } = await import('./pass-declarations.mjs');
    return `export default ${JSON.stringify(passDeclarations())};`;
  },
  // Monaco's TypeScript support imports every feature of the editor. Many of them fail if they
  // arrive after the first editor was made, so `editor/monaco.ts` names those that irlab wants.
  transform: {
    filter: { id: /monaco-editor\/esm\/vs\/internal\/common\/workers\.js/ },
    handler: (code) => code.replace(/^import '.*';$/gm, ''),
  },
};
