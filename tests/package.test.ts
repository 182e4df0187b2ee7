// In a checkout every package is at hand. Whoever installs irlab gets only its `dependencies`.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { run } from '../src/library';

const IMPORTED_PACKAGE = /(?:^import .*|\b(?:import|require)\()"((?:@[\w-]+\/)?[\w-]+)["/]/gm;

test('the built command line and library import just the packages that irlab depends on', () => {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const imported = readdirSync('dist/node').flatMap((file) => {
    const code = readFileSync(`dist/node/${file}`, 'utf8');
    return Array.from(code.matchAll(IMPORTED_PACKAGE), ([, name]) => name);
  });
  expect(new Set(imported)).toEqual(new Set(Object.keys(dependencies)));
});

test('no file of the site has a name that GitHub Pages would leave out', () => {
  const files = readdirSync('dist/site', { recursive: true, encoding: 'utf8' });
  expect(files.filter((file) => /(^|\/)[_.]/.test(file))).toEqual(['.nojekyll']);
});

test.each([['--version'], ['opt', '-version']])('%s names the release', async (...words) => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect((await run(words)).stdout).toContain(`irlab ${version},`);
});
