import { encodeLink } from '../src/link/format';
import { expect, test } from './app';

const PROGRAM = `#include <stdio.h>
int triangle(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += i;
  return total;
}
int main(void) { printf("%d\\n", triangle(100)); }
`;

const FETCHING = { timeout: 90_000 };

test.describe.configure({ timeout: 180_000 });

test('C is pasted, compiled, followed, run, mended and shared', async ({ app, page }) => {
  const fetched: string[] = [];
  page.on('request', (request) => void fetched.push(request.url()));
  await app.open({ source: '', pipeline: 'sroa' });
  await app.paste(PROGRAM);
  expect(fetched.filter((url) => url.includes('clang-llvm'))).toEqual([]);
  await app.button('Compile it').click();
  await expect(app.added.filter({ hasText: 'phi' }).first()).toBeVisible(FETCHING);

  await app.editor.getByText('+=').hover();
  await expect(app.diff.locator('.after[data-tied]')).toContainText(['add nsw']);
  await app.diff.locator('.diff-cell', { hasText: 'icmp slt' }).first().hover();
  await expect(page.locator('.monaco-editor .marked-line')).toHaveCount(1);
  await app.expectAccessible();

  await app.pipeline.fill('default<O2>');
  await app.chooseFunction('main');
  await expect(app.added.filter({ hasText: '4950' })).toBeVisible();
  await page.getByRole('tab', { name: 'Run' }).click();
  await expect(page.locator('.run-tab pre').first()).toHaveText('4950');
  await page.getByRole('tab', { name: 'Passes' }).click();

  await app.typeAtEnd('oops');
  await expect(app.status).toContainText('Error on line 9');
  await expect(app.added.filter({ hasText: '4950' })).toBeVisible();
  for (const _ of 'oops') await page.keyboard.press('Backspace');
  await expect(app.status).toContainText('Valid');

  await app.button('Share').click();
  await app.button('Copy a link to the IR alone').click();
  await expect(app.notices).toContainText('no download');
  const linkToIr = await app.clipboard();
  await page.reload();
  await expect(page.getByRole('combobox', { name: 'Language' })).toHaveValue('c');
  await expect(app.added.filter({ hasText: '4950' })).toBeVisible(FETCHING);
  await page.goto(linkToIr);
  await expect(page.getByRole('combobox', { name: 'Language' })).toHaveValue('IR');
  await expect(app.editor).toContainText('source_filename');
});

test("C that is pasted over a sample gets -O2, and not the sample's passes", async ({ app }) => {
  await app.open();
  await app.paste(PROGRAM);
  await app.button('Compile it').click();
  await expect(app.pipeline).toHaveValue('default<O2>');
});

test("a frame waits for a click, and LLVM's own passes are named as such", async ({
  app,
  page,
}) => {
  const work = {
    source: PROGRAM,
    language: 'c',
    engine: 'clang',
    pipeline: 'default<O2>',
    function: '@main',
  } as const;
  await page.goto(`./?embed${encodeLink(work)}`);
  await app.button('Fetch clang').click();
  await expect(app.added.filter({ hasText: '4950' })).toBeVisible(FETCHING);
  await expect(page.getByText('This result is LLVM 22’s own.')).toBeVisible();

  await app.button('Compare with').click();
  await page.getByRole('menuitem', { name: /LLVM’s own/ }).click();
  await expect(page.getByText(/both give the same/)).toBeVisible();
});

test('a compilation that runs on is stopped, and costs no text @thorough', async ({
  app,
  page,
}) => {
  const source = `constexpr int spin() { int n = 0; while (n < 2) n ^= 1; return n; }
constexpr int never = spin();`;
  await page.goto(
    `./${encodeLink({ source, language: 'c++', compilerFlags: '-fconstexpr-steps=2000000000' })}`,
  );
  await expect(page.getByText('Compiling…')).toBeVisible(FETCHING);
  await app.button('Stop').click();
  await expect(page.getByText('Clang was stopped.')).toBeVisible();
  await expect(app.editor).toContainText('spin');
  await app.paste('int one() { return 1; }');
  await expect(app.diff).toContainText('@_Z3onev', FETCHING);
});
