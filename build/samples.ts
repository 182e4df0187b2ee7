import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

/** A sample opens with comments: its title, and then what to look for, up to its RUN line. */
function listSamples(): { file: string; title: string; hint: string }[] {
  const files = readdirSync('public/samples').filter((file) => /\.(ll|mir)$/.test(file));
  return files.sort().map((file) => {
    const opening = readFileSync(`public/samples/${file}`, 'utf8').split(/\n[;#] RUN:|\n\n/)[0];
    const [title, ...hint] = opening.split('\n').map((line) => line.replace(/^[;#] ?/, ''));
    return { file, title, hint: hint.join(' ') };
  });
}

/** Tells the page which samples there are, so that its menu needs no request. */
export const samples: Plugin = {
  name: 'samples',
  config: () => ({ define: { BUILT_IN_SAMPLES: JSON.stringify(listSamples()) } }),
};
