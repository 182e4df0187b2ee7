import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

interface Listed {
  readonly file: string;
  readonly title: string;
  readonly hint: string;
}

export function sampleFiles(): string[] {
  const files = readdirSync('public/samples').filter((file) => /\.(ll|mir|c)$/.test(file));
  return files.sort();
}

/** A sample opens with comments: its title, and then what to look for, up to its RUN line. */
function listSamples(): Listed[] {
  return sampleFiles().map((file) => {
    const opening = readFileSync(`public/samples/${file}`, 'utf8').split(/\n[;#] RUN:|\n\n/)[0];
    const [title, ...hint] = opening.split('\n').map((line) => line.replace(/^([;#]|\/\/) ?/, ''));
    return { file, title, hint: hint.join(' ') };
  });
}

/** `NN-name.md` opens with its title, and then a comment that says what it is about. */
function listLessons(): (Listed & { readonly name: string })[] {
  return readdirSync('public/samples/lessons')
    .sort()
    .map((file) => {
      const text = readFileSync(`public/samples/lessons/${file}`, 'utf8');
      const [, title, hint] = /^# (.*)\s+<!-- (.*) -->/.exec(text) ?? [];
      return { file: `lessons/${file}`, name: file.replace(/^\d+-|\.md$/g, ''), title, hint };
    });
}

/** Tells the page which samples and lessons there are, so that its menus need no request. */
export const samples: Plugin = {
  name: 'samples',
  config: () => ({
    define: {
      BUILT_IN_SAMPLES: JSON.stringify(listSamples()),
      BUILT_IN_LESSONS: JSON.stringify(listLessons()),
    },
  }),
};
