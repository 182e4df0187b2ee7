import { readdirSync, readFileSync } from 'node:fs';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  "font-src 'self'",
  // Monaco writes style elements, and draws its squiggles with data: images.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page itself, so that it holds on any static host. The development server needs none. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY },
    },
  ],
};

/** A sample opens with comments: its title, and then what to look for, up to its RUN line. */
function listSamples(): { file: string; title: string; hint: string }[] {
  const files = readdirSync('public/samples').filter((file) => /\.(ll|mir)$/.test(file));
  return files.sort().map((file) => {
    const opening = readFileSync(`public/samples/${file}`, 'utf8').split(/\n[;#] RUN:|\n\n/)[0];
    const [title, ...hint] = opening.split('\n').map((line) => line.replace(/^[;#] ?/, ''));
    return { file, title, hint: hint.join(' ') };
  });
}

/** The site. `vite.node.config.ts` builds the library and the command line. */
export default defineConfig({
  base: './',
  plugins: [react(), contentSecurityPolicy],
  define: { BUILT_IN_SAMPLES: JSON.stringify(listSamples()) },
  worker: {
    format: 'es',
    // Z3's loader asks for these only when it finds itself in Node.
    rolldownOptions: { external: ['crypto', 'fs', 'path', 'worker_threads'] },
  },
  build: {
    outDir: 'dist/site',
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 4000,
    reportCompressedSize: false,
  },
});
