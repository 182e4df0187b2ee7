import { randomBytes } from 'node:crypto';
import { deflateRawSync } from 'node:zlib';
import { encodeLink } from '../src/link/format';
import { App, expect, test } from './app';
import { BOTH_PASSES, DIAMOND } from './inputs';

test('a link opens the same view in a fresh browser', async ({ app, browser }) => {
  await app.open({ ...BOTH_PASSES, source: `${DIAMOND}define void @"é"() { ret void }` });
  await app.chooseFunction('@paint');
  await app.button('Next rewrite').click();
  await expect(app.reasons).toContainText('Rewrite 1 of 2');
  const link = await app.share();

  const other = new App(await (await browser.newContext()).newPage());
  await other.page.goto(link);
  await expect(other.editor).toContainText('@"é"');
  await expect(other.pipeline).toHaveValue('gvn-sink,simplifycfg');
  await expect(other.functionPicker).toHaveText('@paint');
  await expect(other.step('gvn-sink')).toHaveAttribute('aria-pressed', 'true');
  await expect(other.reasons).toContainText('Rewrite 1 of 2');
});

test('bad links get a message and leave the text alone @thorough', async ({ app, page }) => {
  await app.open(BOTH_PASSES);
  const huge = deflateRawSync(JSON.stringify({ source: ' '.repeat(65 << 20) }));
  const links = [
    [encodeLink(BOTH_PASSES).slice(0, -30), 'cut off or damaged'],
    ['#v2.anything', 'made by a newer irlab'],
    [`#v1.${huge.toString('base64url')}`, 'more than 64 MB'],
  ];
  for (const [fragment, message] of links) {
    await page.goto(`./${fragment}`);
    await expect(app.notices).toContainText(message);
    await expect(app.notices.getByRole('listitem')).toHaveCount(1);
    await expect(app.editor).toContainText('@paint');
  }
  await page.reload();
  await expect(app.notices).toContainText('more than 64 MB');
  await expect(app.editor).toContainText('@paint');
  await app.typeAtEnd('; moving on');
  await expect(app.notices).toBeEmpty();
});

test('Share says when a link is too long for a comment, and offers ways on @thorough', async ({
  app,
  page,
}) => {
  await app.open({
    source: `${DIAMOND}${randomBytes(54_000).toString('base64').replace(/.{72}/g, '; $&\n')}`,
  });
  await app.button('Share').click();
  await expect(page.getByRole('dialog')).toContainText('too long for a GitHub comment');
  const downloading = page.waitForEvent('download');
  await app.button('Download the text').click();
  expect((await downloading).suggestedFilename()).toBe('input.ll');
  await app.button('Reduce it first').click();
  await expect(page.getByRole('region', { name: 'What to keep' })).toBeVisible();
});

test('work survives a reload, also after editing what a link brought', async ({ app, page }) => {
  await app.open(BOTH_PASSES);
  await app.typeAtEnd('declare void @kept()');
  await app.step('simplifycfg').click();
  await expect(app.step('simplifycfg')).toHaveAttribute('aria-pressed', 'true');
  await expect(app.diff).toContainText('@kept');
  // Reading Recent waits for the writes that are still under way.
  await app.button('Recent').click();
  await expect(app.recent.first()).toBeVisible();
  await page.reload();
  await expect(app.editor).toContainText('@kept');
  await expect(app.step('simplifycfg')).toHaveAttribute('aria-pressed', 'true');
});

test('two tabs keep their own work @thorough', async ({ app, context, page }) => {
  await app.open(BOTH_PASSES);
  const second = new App(await context.newPage());
  await second.open();
  await second.typeAtEnd('declare void @second()');
  await expect(second.diff).toContainText('@second');
  await page.bringToFront();
  await app.typeAtEnd('declare void @first()');
  await expect(app.diff).toContainText('@first');

  await second.page.reload();
  await page.reload();
  await expect(second.editor).toContainText(/@paint[^]*@second/);
  await expect(second.editor).not.toContainText('@first');
  await expect(app.editor).toContainText('@first');
  await expect(app.editor).not.toContainText('@second');
});
