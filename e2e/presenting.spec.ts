import type { Locator } from '@playwright/test';
import { expect, test } from './app';
import { DIAMOND } from './inputs';

const SOURCE =
  'define i8 @f(i8 %x) {\n%a = add i8 %x, 0\n%b = mul i8 %a, 1\n%c = udiv i8 %x, 3\nret i8 %b\n}';

const heightOf = async (lines: Locator) => (await lines.first().boundingBox())?.height ?? 0;

test('presenting has large type, arrow keys for passes and rewrites, and Escape @thorough', async ({
  app,
  page,
}) => {
  await app.open({ source: SOURCE, pipeline: 'dce,instsimplify' });
  const lines = [app.editor.locator('.view-line'), app.removed];
  await app.button('Present').click();
  for (const line of lines) await expect.poll(() => heightOf(line)).toBeGreaterThan(25);

  const walk = async (key: string, pass: string, reasons: string) => {
    await page.keyboard.press(key);
    await expect(app.step(pass)).toHaveAttribute('aria-pressed', 'true');
    await expect(app.reasons.getByRole('heading')).toHaveText(reasons);
  };
  await walk('ArrowRight', 'dce', '1 rewrite');
  await walk('ArrowRight', 'dce', 'Rewrite 1 of 1');
  await walk('PageDown', 'instsimplify', '2 rewrites');
  await walk('ArrowDown', 'instsimplify', 'Rewrite 1 of 2');
  await walk('ArrowLeft', 'instsimplify', '2 rewrites');
  await walk('ArrowLeft', 'dce', 'Rewrite 1 of 1');
  await app.expectAccessible();

  await page.keyboard.press('Escape');
  await expect(app.button('Present')).toBeVisible();
  for (const line of lines) await expect.poll(() => heightOf(line)).toBeLessThan(25);
});

test('with a lesson, left and right turn its steps, and up and down walk the run @thorough', async ({
  app,
  page,
}) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto('./#lesson=ssa&step=2');
  await app.ready();
  await app.button('Present').click();
  await expect(app.button('Stop presenting')).toBeVisible();
  await page.keyboard.press('ArrowRight');
  await expect(page.getByRole('heading', { name: 'Where paths meet' })).toBeVisible();
  await expect(app.added.first()).toContainText('phi');
  await page.keyboard.press('ArrowDown');
  await expect(app.step('mem2reg')).toHaveAttribute('aria-pressed', 'true');
  await app.expectAccessible();

  await page.goto('./#lesson=data-flow&step=2');
  await expect(page.getByText(/^Step 2 of/)).toBeVisible();
  await page.keyboard.press('ArrowDown');
  await expect(page.getByText(/^Step 3 of/)).toBeVisible();

  // In the editor the arrows move the cursor.
  await app.editor.click();
  await page.keyboard.press('ArrowRight');
  await expect(app.button('2 of 7')).toBeVisible();
});

test("on a small projector, a rewrite's new lines are in sight", async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await app.open({ source: DIAMOND, pipeline: 'gvn-sink', step: 1, rewrite: 1 });
  await app.button('Present').click();
  await expect(app.button('Stop presenting')).toBeVisible();
  for (const number of [1, 2]) {
    await expect(app.reasons).toContainText(`Rewrite ${number} of 2`);
    await expect(app.added.first()).toBeVisible();
    for (const line of await app.added.all()) await expect(line).toBeInViewport({ ratio: 1 });
    await page.keyboard.press('ArrowRight');
  }
});
