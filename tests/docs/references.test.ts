/** What the manual points at exists, and what exists is in the manual's tables. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import rates from '../../src/components/pipeline/fidelity.generated.json';
import { PROFILE_NAMES } from '../../src/fuzz/protocol';
import { run } from '../../src/library';
import { WorkSchema } from '../../src/link/work';
import { GRAPH_FIELDS } from '../../src/link/graph-fields';
import { ConditionSchema } from '../../src/link/reduce-fields';
import { PASSES } from '../../src/passes';
import { pages, tokensOf } from './pages';

/** As GitHub makes them. */
function anchorsOf(path: string) {
  return tokensOf(path, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

/** For each row of the page's tables that have this column, the code in that cell. */
function rowsUnder(path: string, column: string) {
  return tokensOf(path, 'table').flatMap(({ header, rows }) => {
    const index = header.findIndex(({ text }) => text === column);
    if (index < 0) return [];
    return rows.map((row) => Array.from(row[index].text.matchAll(/`(.*?)`/g), (code) => code[1]));
  });
}

describe.each(pages)('$path', ({ path }) => {
  test('has links and anchors that resolve', () => {
    const links = [...tokensOf(path, 'link'), ...tokensOf(path, 'image')].map(({ href }) => href);
    const broken = links.filter((href) => {
      if (/^https?:/.test(href)) return false;
      const [file, anchor] = href.split('#');
      const target = file ? posix.join(posix.dirname(path), file) : path;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken).toEqual([]);
  });

  test('names files that exist', () => {
    const named = tokensOf(path, 'codespan')
      .map(({ text }) => text)
      .filter((text) => /^(src|tests|e2e|bench|build|public|scripts|examples)\/\S*$/.test(text));
    expect(named.filter((file) => !/NAME|NN-/.test(file) && !existsSync(file))).toEqual([]);
  });
});

test('the README lists every page', () => {
  const listed = tokensOf('README.md', 'table').flatMap(({ rows }) =>
    rows.map(([{ text }]) => /\((.*)\)/.exec(text)?.[1]),
  );
  expect(new Set([...listed, 'README.md'])).toEqual(new Set(pages.map(({ path }) => path)));
});

test("the README's match rates are the measured ones", () => {
  const { 'default<O2>': level, ...passes } = rates.programs;
  const percents = Object.values(passes).map(({ percent }) => percent);
  const range = [Math.min(...percents), Math.max(...percents)];
  const stated = readFileSync('README.md', 'utf8').match(/\d+(?=%)/g);
  expect(stated?.map(Number)).toEqual([level.percent, ...range, rates.tests.legalizer.percent]);
});

const { stdout: help } = await run(['--help']);
const lessons = readdirSync('public/samples/lessons').map((file) => file.slice(3, -3));

test.each([
  ['links', 'field', Object.keys(WorkSchema.entries)],
  ['links', '`kind`', ConditionSchema.options.map(({ entries }) => entries.kind.literal)],
  ['graphs', '`graph` in a link', GRAPH_FIELDS.graph.wrapped.options],
  ['passes', 'passes', PASSES.map(({ name }) => name)],
  ['command-line', 'tool', [...(help.match(/(?<=^ {2})\S+/gm) ?? []), 'serve']],
  ['fuzzing', 'profile', PROFILE_NAMES],
  ['teaching', 'name', lessons],
])('docs/%s.md has all there is under "%s", and no more', (page, column, names) => {
  expect(new Set(rowsUnder(`docs/${page}.md`, column).flat())).toEqual(new Set(names));
});

test('the layout table has the rows of the import rules', () => {
  const rules = /ROWS = \[([^]*?)\n\];/.exec(readFileSync('.dependency-cruiser.cjs', 'utf8'));
  const rows = rules?.[1].match(/\[.*\]/g)?.map((row) => row.match(/[\w/-]+/g));
  expect(rowsUnder('docs/architecture.md', 'folders of `src/`')).toEqual(
    rows?.map((row) => row?.map((folder) => `${folder}/`)),
  );
});
