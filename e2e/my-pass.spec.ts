import { decodeLink, encodeLink } from '../src/link/format';
import { expect, test } from './app';
import { example, MyPass, workWith } from './my-pass-page';

test('a pass is written, with completion, type errors and a console @thorough', async ({
  app,
  page,
}) => {
  // It starts TypeScript's compiler twice.
  test.slow();
  const mine = new MyPass(page);
  const requested: string[] = [];
  page.on('request', (request) => requested.push(request.url()));
  await app.open();
  expect(requested.filter((url) => /ts\.worker|sandbox|PassEditor/.test(url))).toEqual([]);
  await mine.tab.click();
  await app.button('Write a pass').click();
  await expect(app.reasons).toContainText('%w adds 0 to %width');
  await expect(mine.console).toContainText('found %w = add i32 %width, 0Line 15');

  await mine.typeBelow('console', 'inst.isTermi');
  await expect(page.getByRole('option', { name: /^isTerminator/ })).toBeVisible({
    timeout: 40_000,
  });
  await page.keyboard.press('Enter');
  await page.keyboard.type('.toFixed();');
  await expect(mine.console).toContainText('my-pass crashed on @area, at pass.ts:16');
  for (const marked of ["'toFixed' does not exist on type 'boolean'", 'my-pass crashed']) {
    await expect(async () => {
      await page.keyboard.press('F8');
      await expect(mine.panel.locator('.marker-widget')).toContainText(marked, { timeout: 500 });
    }).toPass();
  }
  await page.keyboard.press('Escape');
  await expect(page.getByText('bug in irlab')).toBeHidden();
  await app.expectAccessibleInBothThemes();

  // It is the user's own, so it is not asked about after a reload.
  await page.reload();
  await expect(page.getByText('my-pass crashed on @area')).toBeVisible();
  await app.button('Line 16').click();
  await expect(mine.editor).toContainText('isTerminator.toFixed');
  await expect(mine.runButton).toBeHidden();
});

test("a stranger's pass waits, whatever is done but agreeing", async ({ app, page }) => {
  const mine = new MyPass(page);
  const work = workWith("console.log('it', 'ran');");
  const isWaiting = async () => {
    await expect(mine.runButton).toBeVisible();
    await expect(app.status).toContainText('The pass has not run');
    expect(page.frames()).toHaveLength(1);
  };
  await page.goto(`./${encodeLink({ ...work, tab: 'check', isAllowed: true } as typeof work)}`);
  await isWaiting();
  await mine.editor.click();
  await page.keyboard.type(' ');
  await page.reload();
  await isWaiting();
  await app.button('Remove it').click();
  await app.notices.getByRole('button', { name: 'Undo' }).click();
  await isWaiting();
  await app.button('Remove it').click();
  await app.openRecent('with a pass');
  await isWaiting();

  await mine.runButton.click();
  await expect(mine.console).toContainText('it ran');
  expect(decodeLink(new URL(await app.share()).hash)).toMatchObject({ work });
  await page.reload();
  await expect(app.status).toContainText('1 pass');

  // Nor can the editor's own Undo bring it in as if it had been typed.
  await page.goto(`./${encodeLink(workWith("console.log('another');"))}`);
  await expect(mine.runButton).toBeVisible();
  await app.notices.getByRole('button', { name: 'Undo' }).click();
  await mine.editor.click();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(mine.editor).not.toContainText('another');
});

test('a sample pass is checked, run, drawn and reduced, unasked @thorough', async ({
  app,
  page,
}) => {
  const source = 'define i8 @f(i8 %x) {\n%t = xor i8 %x, 5\n%r = sdiv i8 %t, 4\nret i8 %r\n}';
  await app.open({ source, pipeline: 'divide-to-shift', pass: example('divide-to-shift.ts') });
  await expect(app.added.first()).toContainText('ashr');
  await app.button('Copy command').click();
  expect(await app.clipboard()).toBe(
    'irlab opt -load-pass-plugin=pass.ts -S -passes=divide-to-shift input.ll',
  );
  for (const [name, text] of [
    ['Check', '%r divides by 2 to the 2'],
    ['Run', 'ashr'],
    ['Graph', 'ashr'],
  ]) {
    await page.getByRole('tab', { name, exact: true }).click();
    await expect(page.getByRole('tabpanel', { name, exact: true })).toContainText(text);
  }
  await page.getByRole('tab', { name: 'Passes' }).click();
  await app.button('Reduce to this rewrite').click();
  const reduced = page.getByRole('region', { name: 'Reduced module' });
  await expect(page.getByRole('status', { name: 'Progress' })).toContainText('Finished');
  await expect(reduced.getByText('sdiv')).toHaveCount(1);
  await expect(reduced.getByText('xor')).toHaveCount(0);
  await app.button('Show original').click();
  await expect(reduced.locator('.removed .text', { hasText: 'xor' })).toHaveCount(1);

  // Another input leaves the pass where it is.
  await app.paste('define i8 @g(i8 %x) {\n%r = udiv i8 %x, 2\nret i8 %r\n}');
  await page.getByRole('tab', { name: 'Passes' }).click();
  await expect(app.added.first()).toContainText('lshr');
});

test('an endless loop is stopped, and a syntax error is placed', async ({ app, page }) => {
  const mine = new MyPass(page);
  await mine.openAndRun(workWith('while (true) {}'));
  await expect(mine.console).toContainText('mine did not finish on @area, at pass.ts:3');
  await mine.typeBelow('while', '= =');
  await expect(mine.console).toContainText('Unexpected tokenLine 4');
  await app.pipeline.fill('instsimplify');
  await expect(app.status).toContainText('Valid');
});

test('a RUN line cannot load a plugin', async ({ app, page }) => {
  const source = `; RUN: opt -S -load-pass-plugin=%s -passes=dce %s\n${example('starter.ll')}`;
  await app.open({ source, tab: 'test' });
  await expect(page.getByText('The app cannot load a plugin')).toBeVisible();
  await expect(page.getByRole('tabpanel', { name: 'Test' })).toContainText('runs code');
});

test('the picker shows the source of a pass, and of its whole folder @thorough', async ({
  app,
  page,
}) => {
  await app.open();
  await app.button('Add pass').click();
  await app.button('View source of gvn-sink').click();
  const dialog = page.getByRole('dialog', { name: 'gvn-sink' });
  await expect(dialog.locator('.view-lines')).toContainText('definePass');
  await app.button('scalar/gvn-sink/value-table.ts').click();
  await expect(dialog.locator('.view-lines')).toContainText('Value numbering');
  await app.expectAccessible();
  await page.keyboard.press('Escape');
  await expect(app.button('View source of gvn-sink')).toBeFocused();
});
