import { expect, test } from './app';
import { DIAMOND } from './inputs';

test('the picker searches, adds, sets options and reorders by keyboard', async ({ app, page }) => {
  await app.open({ source: DIAMOND, pipeline: 'simplifycfg' });
  await app.button('Add pass').click();
  await page.getByRole('searchbox').fill('sink matching');
  await page.keyboard.press('Enter');
  await expect(app.pipeline).toHaveValue('simplifycfg,gvn-sink');

  await app.button('Move gvn-sink').press('Space');
  await expect(app.button('Move gvn-sink')).toHaveAttribute('aria-pressed', 'true');
  await expect(async () => {
    await page.keyboard.press('ArrowUp');
    await expect(page.getByText('over droppable area simplifycfg')).toBeAttached({ timeout: 1000 });
  }).toPass();
  await page.keyboard.press('Space');
  await expect(app.pipeline).toHaveValue('gvn-sink,simplifycfg');

  await app.button('Options of simplifycfg').click();
  await page.getByRole('menuitemcheckbox', { name: 'no-keep-loops' }).click();
  await expect(app.pipeline).toHaveValue('gvn-sink,simplifycfg<no-keep-loops>');
});

test('a pass that only LLVM has is named, with ways on', async ({ app, page }) => {
  await app.open({ source: DIAMOND, pipeline: 'newgvn,gvn-sink' });
  await expect(page.getByText("irlab does not have LLVM's newgvn")).toBeVisible();
  const link = await page.getByRole('link', { name: 'leaves irlab' }).getAttribute('href');
  const sent = Buffer.from(link?.split('/').at(-1) ?? '', 'base64url').toString();
  expect(JSON.parse(sent).sessions[0]).toMatchObject({
    source: DIAMOND,
    compilers: [{ options: '-passes=newgvn,gvn-sink' }],
  });
  await app.button('Run the rest').click();
  await expect(app.reasons).toContainText('Sank');
});
