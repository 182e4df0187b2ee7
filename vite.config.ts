import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { contentSecurityPolicy } from './build/content-security-policy.ts';
import { packedZ3 } from './build/large-files.ts';
import { passEditor } from './build/pass-editor.ts';
import { QUIET } from './build/quiet.ts';
import { release } from './build/release.ts';
import { sandboxScript } from './build/sandbox.ts';
import { samples } from './build/samples.ts';
import { packedClang } from './build/clang.ts';

/** The site. `vite.node.config.ts` builds the library and the command line. */
export default defineConfig({
  base: './',
  plugins: [
    react(),
    contentSecurityPolicy,
    samples,
    passEditor,
    packedZ3,
    packedClang,
    sandboxScript,
    release,
  ],
  worker: {
    format: 'es',
    plugins: () => [packedZ3, packedClang],
    // The loaders of Z3 and clang ask for these only when they find themselves in Node.
    rolldownOptions: {
      checks: QUIET,
      external: ['crypto', 'fs', 'path', 'worker_threads', 'node:fs/promises'],
    },
  },
  build: {
    outDir: 'dist/site',
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
    rolldownOptions: {
      checks: QUIET,
      // GitHub Pages, among other hosts, leaves out a file whose name begins with `_`.
      output: { chunkFileNames: ({ name }) => `assets/${name.replace(/^_+/, '')}-[hash].js` },
    },
  },
});
