import { expect, test } from './app';
import { BOTH_PASSES, DIAMOND } from './inputs';

test('a name that is typed in full wins over longer ones', async ({ app, page }) => {
  await app.open({ source: DIAMOND, pipeline: '' });
  await app.pipeline.pressSequentially('gvn');
  await expect(page.getByRole('option').first()).toContainText('gvn');
  await page.keyboard.press('Enter');
  await expect(app.pipeline).toHaveValue('gvn');

  await app.button('Add pass').click();
  for (const name of ['gvn', 'dce']) {
    await page.getByRole('searchbox').fill(name);
    await page.keyboard.press('Enter');
  }
  await expect(app.pipeline).toHaveValue('gvn,gvn,dce');
});

test('a mistake marks its own field, and the last result keeps its titles', async ({
  app,
  page,
}) => {
  await app.open({ ...BOTH_PASSES, flags: '-keep-loops', compare: 'dce' });
  const second = page.getByRole('combobox', { name: 'Second pipeline' });
  const flags = page.getByRole('combobox', { name: 'Flags of opt' });
  const titles = page.locator('.diff-titles span');
  for (const [field, good] of [
    [second, 'dce'],
    [flags, '-keep-loops'],
    [app.pipeline, BOTH_PASSES.pipeline],
  ] as const) {
    await field.fill('no-such-thing');
    await expect(field).toHaveAttribute('aria-invalid', 'true');
    await expect(page.locator('[aria-invalid=true]')).toHaveCount(1);
    await expect(titles).toHaveText(['After gvn-sink,simplifycfg', 'After dce']);
    await field.fill(good);
    await expect(app.status).toContainText('Valid');
  }
});

test('a command comes with its text, goes with it, and keeps its warning in a link', async ({
  app,
  page,
}) => {
  const flags = page.getByRole('combobox', { name: 'Flags of opt' });
  const warning = page.getByRole('note').filter({ hasText: 'does not model' });
  const reopenAsLink = async () => {
    const link = await app.share();
    await app.open({ source: 'declare void @other()' });
    await expect(warning).toHaveCount(0);
    await page.goto(link);
  };
  const runLine = '; RUN: opt -passes=simplifycfg -keep-loops=false -made-up -S %s\n';
  await app.open({ source: runLine + DIAMOND });
  await expect(flags).toHaveValue('-keep-loops=false');
  await app.editor.click();
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.press('ControlOrMeta+Shift+k');
  await expect(flags).toHaveCount(0);
  await page.keyboard.press('ControlOrMeta+z');
  await expect(flags).toHaveValue('-keep-loops=false');
  await reopenAsLink();
  await expect(warning).toContainText('-made-up');

  await app.paste(DIAMOND);
  await expect(flags).toHaveCount(0);
  await expect(app.pipeline).toHaveValue('simplifycfg');

  await app.paste(`Wrong with opt -O2 -invented -S:\n\n\`\`\`\n${DIAMOND}\`\`\`\n`);
  await expect(app.pipeline).toHaveValue('default<O2>');
  await reopenAsLink();
  await expect(warning).toContainText('-invented');

  await app.paste(`; opt -passes=dce bug.ll\n${DIAMOND}`);
  await expect(app.pipeline).toHaveValue('dce');
  await expect(warning).toHaveCount(0);
  await app.paste(`It crashes llc -O1 on this.\n\n${DIAMOND}`);
  await expect(app.pipeline).toHaveValue('');
  await expect(warning).toContainText('llc -O1');
});
