import { defineConfig } from 'vite';

/** The library and the command line. `vite.config.ts` builds the site. */
export default defineConfig({
  publicDir: false,
  logLevel: 'warn',
  build: {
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
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
});
