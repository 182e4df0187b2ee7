import { defineConfig } from 'vite';
import { codeCache } from './build/code-cache.ts';

/** The library and the command line. `vite.config.ts` builds the site. */
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  plugins: [codeCache('engine')],
  // Every start needs a few lines of these, and Node takes long to find and load a package.
  ssr: {
    noExternal: ['diff', 'fastest-levenshtein', 'fflate'],
    resolve: { conditions: ['browser'] },
  },
  build: {
    license: { fileName: 'licences.md' },
    ssr: true,
    target: 'node20',
    outDir: 'dist/node',
    rolldownOptions: {
      input: {
        library: 'src/library.ts',
        cli: 'src/cli/main.ts',
        'fuzz-thread': 'src/cli/fuzz-thread.ts',
        'reduce-thread': 'src/cli/reduce-thread.ts',
      },
      output: {
        chunkFileNames: '[name]-[hash].js',
        // Node reads every byte at every start, but a report of a bug needs names and lines.
        comments: false,
        // V8 makes faster code of calls that stay within a file, and of names that are `const`.
        topLevelVar: false,
        codeSplitting: {
          groups: [
            // Each further file costs a start some milliseconds.
            {
              name: 'engine',
              test: /src[\\/](core|passes|pipeline|tools[\\/](opt|dispatch|index)\.ts|check[\\/]solver|plugin[\\/]index)/,
            },
          ],
        },
      },
    },
  },
});
