import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { encodeLink, type Work } from '../src/link/format';
import { App, expect, test } from './app';
import { BOTH_PASSES, DIAMOND } from './inputs';

const defining = (name: string) => `define void @${name}() {\n  ret void\n}\n`;

/** Opens links one after another, as fast as the page takes them. */
function openLinks(page: Page, works: readonly Work[]) {
  return page.evaluate(async (fragments) => {
    for (const fragment of fragments) {
      location.hash = fragment;
      while (location.hash) await new Promise((resolve) => setTimeout(resolve));
    }
  }, works.map(encodeLink));
}

test('opening work never copies it, and nothing pushes typed work out', async ({ app, page }) => {
  await app.open();
  await app.paste(defining('typed'));
  await expect(app.diff).toContainText('@typed');
  const links = Array.from({ length: 45 }, (_, at) => ({ source: defining(`link${at}`) }));
  await openLinks(page, [...links, ...links.slice(0, 5)]);
  for (const name of ['@typed', '@link7', '@typed', '@link7', '@typed']) {
    await app.openRecent(name);
    await expect(app.editor).toContainText(name);
  }
  await app.typeAtEnd('; first');
  await page.reload();
  await app.typeAtEnd(' and second');
  await app.button('Recent').click();
  await expect(app.recent).toHaveCount(1 + 1 + links.length);
  await expect(app.recent.first()).toContainText(/@typed.*open now/);
  await page.getByRole('searchbox').fill('SECOND first');
  await expect(app.recent).toHaveText([/@typed/]);
});

test('work is the text with its pipeline, flags and pass, for Recent and for Ctrl+Z @thorough', async ({
  app,
  page,
}) => {
  const flags = page.getByRole('combobox', { name: 'Flags of opt' });
  await app.open({ ...BOTH_PASSES, flags: '-keep-loops=false' });
  await openLinks(page, [{ source: DIAMOND, pipeline: 'dce' }]);
  await expect(app.notices).toContainText('Your earlier work is in Recent');
  await app.editor.click();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(app.pipeline).toHaveValue('gvn-sink,simplifycfg');
  await page.keyboard.press('ControlOrMeta+Shift+z');
  await expect(app.pipeline).toHaveValue('dce');
  await app.openRecent('gvn-sink,simplifycfg -keep-loops=false');
  await expect(flags).toHaveValue('-keep-loops=false');

  await app.pipeline.fill('adce');
  await page.getByRole('tab', { name: 'My pass' }).click();
  await app.button('Write one for this input').click();
  await expect(app.status).toContainText('2 passes');
  const pipeline = await app.pipeline.inputValue();
  await app.button('Samples').click();
  await page.getByRole('menuitem').first().click();
  await expect(app.editor).toContainText('@set_volume');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(app.editor).toContainText('@paint');
  await expect(app.pipeline).toHaveValue(pipeline);
  await expect(flags).toHaveValue('-keep-loops=false');
  await expect(app.status).toContainText('2 passes');

  await app.paste(`; RUN: opt -passes=gvn\n${defining('pasted')}`);
  await expect(app.pipeline).toHaveValue('gvn');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(app.pipeline).toHaveValue(pipeline);
});

test('entries are told apart, renamed, deleted, exported and imported @thorough', async ({
  app,
  page,
  browser,
}) => {
  await page.addInitScript(() => {
    navigator.storage.persist = async () => Boolean((document.title = 'asked'));
  });
  await page.goto('./#lesson=ssa&step=2');
  await app.ready();
  const versions = ['ret i8 1', 'ret i8 2'].map((body) => `define i8 @f() {\n  ${body}\n}`);
  await openLinks(
    page,
    [...versions, defining('spare')].map((source) => ({ source })),
  );
  await app.typeAtEnd('; mine');
  await expect(page).toHaveTitle('asked');
  await app.button('Recent').click();
  await expect(app.recent).toHaveText([/@spare/, /@f.*ret i8 2/, /@f.*ret i8 1/, /Lesson: SSA/]);
  await app.expectAccessibleInBothThemes('.recent');

  await app.button('Rename @f').first().click();
  await page.keyboard.type('Not this');
  await page.keyboard.press('Escape');
  await app.button('Rename @f').first().click();
  await page.keyboard.type('Second try\n');
  await app.button('Delete Second try').click();
  await expect(app.recent).toHaveCount(3);
  await app.button('Bring it back').click();
  await expect(app.recent.nth(1)).toContainText('Second try');
  const downloading = page.waitForEvent('download');
  await app.button('Export all').click();
  const buffer = await readFile(await (await downloading).path());
  await app.button('Delete @spare').click();
  await expect(app.recent).toHaveCount(3);
  await expect(app.editor).not.toContainText('@spare');

  const other = new App(await (await browser.newContext()).newPage());
  const give = (bytes: Buffer) =>
    other.page
      .getByLabel('File to import')
      .setInputFiles({ name: 'all.json', mimeType: 'application/json', buffer: bytes });
  await other.page.goto(page.url());
  await other.button('Recent').click();
  await give(buffer.subarray(0, -20));
  await expect(other.notices).toContainText('cut off');
  await give(buffer);
  await expect(other.notices).toContainText('Imported 4 entries and the progress of 1 lesson');
  await give(buffer);
  await expect(other.notices).toContainText('Imported 0 entries');
  await expect(other.recent).toHaveCount(5);
  await other.page.getByRole('searchbox').fill('second try');
  await expect(other.recent.first()).toContainText('Second try');
  await other.page.keyboard.press('Enter');
  await expect(other.editor).toContainText('ret i8 2');
  await other.button('Lessons').click();
  await expect(other.page.getByRole('menuitem', { name: 'SSA' })).toContainText('Step 2 of');
});
