import { readFile } from 'node:fs/promises';
import { expect, test } from './app';
import { BOTH_PASSES, DIAMOND } from './inputs';

test('the first load shows a sample that has already run', async ({ app }) => {
  await app.open();
  await expect(app.editor).toContainText('@set_volume');
  await expect(app.pipeline).toHaveValue('gvn-sink,simplifycfg');
  await expect(app.added.filter({ hasText: 'select i1 %muted' })).toBeVisible();
  await expect(app.status).toContainText('Valid · 1 function · 2 passes');
});

test('results follow typing, survive an error, and recover', async ({ app, page }) => {
  await app.open(BOTH_PASSES);
  await app.typeAtEnd('define i32 @two() { ret i32 %nope }');
  await expect(page.getByRole('alert').filter({ hasText: '%nope is not defined' })).toBeVisible();
  await expect(page.locator('.squiggly-error')).toBeVisible();
  await expect(app.status).toContainText('Error on line 15');
  await expect(page.locator('.stale')).toContainText('select i1 %warm');

  for (const _ of '%nope }') await page.keyboard.press('Backspace');
  await page.keyboard.type('2 }');
  await expect(app.status).toContainText('Valid · 2 functions');
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
  await expect(page.locator('.stale')).toHaveCount(0);
});

test('each pass has its own diff and reasons', async ({ app }) => {
  await app.open(BOTH_PASSES);
  await app.step('gvn-sink').click();
  await expect(app.added.filter({ hasText: '%blue.sink = phi i32' })).toBeVisible();
  await expect(app.reasons).toContainText('Sank the store that ends %cold and %hot into %end');
  await app.step('simplifycfg').click();
  await expect(app.removed.filter({ hasText: '%blue.sink = phi i32' })).toBeVisible();
  await expect(app.added.filter({ hasText: 'select i1 %warm' })).toBeVisible();
  await expect(app.reasons).not.toContainText('Sank');
});

test('a RUN line fills in the bar until the user edits it', async ({ app, page }) => {
  await app.open();
  await app.paste(
    `; RUN: opt < %s -passes=simplifycfg -keep-loops=false -frobnicate -S | FileCheck %s\n${DIAMOND}`,
  );
  await expect(app.pipeline).toHaveValue('simplifycfg');
  await expect(page.getByRole('combobox', { name: 'flags' })).toHaveValue('-keep-loops=false');
  await expect(page.getByText('irlab does not model -frobnicate')).toBeVisible();

  await app.pipeline.fill('');
  await app.pipeline.pressSequentially('gvn-s');
  await page.keyboard.press('Enter');
  await expect(app.pipeline).toHaveValue('gvn-sink');
  await app.typeAtEnd('; more');
  await expect(app.step('gvn-sink')).toBeVisible();
  await app.button('Copy command').click();
  expect(await app.clipboard()).toBe('opt -S -passes=gvn-sink -keep-loops=false input.ll');

  await app.button('Use RUN line').click();
  await expect(app.pipeline).toHaveValue('simplifycfg');
});

test('a misspelt pass gets the nearest name, and an idle one says why', async ({ app, page }) => {
  await app.open({ source: DIAMOND, pipeline: 'gvn-snik' });
  await expect(page.getByText("unknown pass 'gvn-snik'; did you mean 'gvn-sink'")).toBeVisible();
  await app.pipeline.fill('nary-reassociate');
  await expect(page.getByText('nary-reassociate changed nothing: no sum')).toBeVisible();
});

test('files open and drop, Undo brings the text back, and the output downloads', async ({
  app,
  page,
}) => {
  await app.open();
  const file = { name: 'paint.ll', mimeType: 'text/plain', buffer: Buffer.from(DIAMOND) };
  await page.getByLabel('File to open').setInputFiles(file);
  await expect(app.diff).toContainText('@paint');
  const downloading = page.waitForEvent('download');
  await app.button('Download output').click();
  const text = await readFile(await (await downloading).path(), 'utf8');
  expect(text).toContain('select i1 %warm, i32 %red, i32 %blue');
  await app.button('Undo').click();
  await expect(app.editor).toContainText('@set_volume');

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['declare void @dropped()'], 'dropped.ll'));
    return transfer;
  });
  await app.editor.dispatchEvent('drop', { dataTransfer });
  await expect(app.editor).toContainText('@dropped');
  await app.openRecent('paint.ll');
  await expect(app.editor).toContainText('@paint');
});

test('hiding attributes changes the view but not the copy; optnone has a fix', async ({
  app,
  page,
}) => {
  const source = DIAMOND.replace('i32 %red', 'i32 noundef %red').replace(
    ') {',
    ') noinline optnone {',
  );
  await app.open({ source, pipeline: 'gvn-sink' });
  await expect(app.reasons).toContainText('@paint was skipped because it is optnone');
  await app.button('Remove optnone').click();
  await expect(app.reasons).toContainText('Sank');

  await expect(app.diff).toContainText('noundef');
  await app.button('Hide').click();
  await page.getByRole('menuitemcheckbox', { name: 'Attributes' }).click();
  await page.keyboard.press('Escape');
  await expect(app.diff).not.toContainText(/noundef|noinline/);
  await app.button('Copy output').click();
  await expect(app.notices).toContainText('Copied the output');
  expect(await app.clipboard()).toMatch(/i32 noundef %red[^]*attributes #0 = \{ noinline \}/);
});

test('a narrow window stacks the panes and shows the diff inline', async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open(BOTH_PASSES);
  await expect(app.removed.first()).toBeVisible();
  await expect(page.locator('.diff-row.split')).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('the site works under a sub-path', async ({ app, page }) => {
  await page.route('**/*', async (route) => {
    const url = route.request().url();
    if (!url.includes('/course/irlab/')) return route.abort();
    return route.fulfill({
      response: await route.fetch({ url: url.replace('/course/irlab/', '/') }),
    });
  });
  await page.goto('./course/irlab/');
  await app.ready();
  await expect(app.added.filter({ hasText: 'select' })).toBeVisible();
  expect(await app.share()).toContain('/course/irlab/#v1.');
});
