import { readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Plugin, Rolldown } from 'vite';
import { sampleFiles } from './samples.ts';

const MAX_BYTES = 1_300_000;

/** What the page asks for as it runs: the engine, and the fonts of Latin text. */
const ASKED_AT_START = [/\/engine\.worker-/, /\/inter-latin-wght-/, /\/jetbrains-mono-latin-wght-/];
const UNBUNDLED = ['index.html', 'icon.svg', 'manifest.webmanifest'];

function staticImportsOf(file: Rolldown.OutputChunk | Rolldown.OutputAsset): string[] {
  if (file.type === 'chunk') return [...file.imports, ...(file.viteMetadata?.importedCss ?? [])];
  // A worker is bundled apart, and comes here as text.
  const imports = String(file.source).matchAll(/\b(?:from|import)\s*["'`](\.\/[\w.-]+\.js)["'`]/g);
  return [...imports].map(([, path]) => posix.join(posix.dirname(file.fileName), path));
}

function bundledBeforeFirstDiff(bundle: Rolldown.OutputBundle): Set<string> {
  const files = Object.values(bundle);
  const entries = files.filter((file) => file.type === 'chunk' && file.isEntry);
  const needed = new Set(entries.map(({ fileName }) => fileName));
  for (const pattern of ASKED_AT_START) {
    const file = files.find(({ fileName }) => pattern.test(fileName));
    if (!file) throw new Error(`the first visit needs ${pattern}, which is not in the bundle`);
    needed.add(file.fileName);
  }
  for (const name of needed) {
    for (const imported of staticImportsOf(bundle[name])) needed.add(imported);
  }
  return needed;
}

/**
 * Fails the build if too much is downloaded before the first diff shows. The files are listed in
 * `dist/first-visit.json`, which a browser test compares with what Chromium fetches.
 */
export const firstVisitBudget: Plugin = {
  name: 'first-visit-budget',
  writeBundle({ dir = '' }, bundle) {
    const names = [...UNBUNDLED, `samples/${sampleFiles()[0]}`, ...bundledBeforeFirstDiff(bundle)];
    const sizes = names.map(
      (name) => [name, gzipSync(readFileSync(join(dir, name))).length] as const,
    );
    const total = sizes.reduce((sum, [, size]) => sum + size, 0);
    const report = JSON.stringify({ total, files: Object.fromEntries(sizes) }, undefined, 2);
    writeFileSync(join(dir, '../first-visit.json'), report);
    if (total > MAX_BYTES) {
      this.error(`the first visit may download ${MAX_BYTES} bytes gzipped, not ${report}`);
    }
  },
};
