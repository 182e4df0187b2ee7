import type { Plugin } from 'vite';
import { virtualModule } from './virtual-module.ts';

/** What the editor of users' passes needs from the build. */
export const passEditor: Plugin = {
  ...virtualModule('pass-declarations', async () => {
    const { passDeclarations } = await import('./pass-declarations.mjs');
    return passDeclarations();
  }),
  // Left as they are, so that the development server applies the transform below.
  config: () => ({ optimizeDeps: { exclude: ['monaco-editor'] } }),
  // Monaco's TypeScript support imports every feature of the editor. Many of them fail if they
  // arrive after the first editor was made, so `editor/monaco.ts` names those that irlab wants.
  transform: {
    filter: { id: /monaco-editor\/esm\/vs\/internal\/common\/workers\.js/ },
    handler: (code) => code.replace(/^import '.*';$/gm, ''),
  },
};
