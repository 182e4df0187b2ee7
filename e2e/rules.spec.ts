import { readFileSync } from 'node:fs';
import { expect, test } from './app';
import { example, MyPass } from './my-pass-page';

test('a reason quotes its rule, which leads to its line in the source', async ({ app, page }) => {
  await app.open({
    source: readFileSync('public/samples/43-peepholes.ll', 'utf8'),
    pipeline: 'instcombine',
  });
  await expect(app.reasons).toContainText('with x = %index and C = 8');
  await expect(app.reasons).toContainText('%b.end needs nsw');
  await expect(app.reasons).toContainText('%not.a has another use');

  const link = app.reasons.getByRole('button', { name: /^x \* C = / });
  await link.click();
  const viewer = page.getByRole('dialog', { name: 'instcombine' });
  await expect(viewer.locator('[aria-current=true]')).toHaveText(/arithmetic\/multiply\.ts/);
  await expect(viewer.locator('[aria-current=true]')).toBeInViewport();
  await expect(viewer.locator('.marked-line').first()).toBeInViewport();
  await expect(viewer.getByText(/x.\*.C.=.x.<</).first()).toBeInViewport();
  await page.keyboard.press('Escape');
  await expect(link).toBeFocused();
});

test('rules are proved or refuted as they are typed @thorough', async ({ app, page }) => {
  // It starts TypeScript's compiler and Z3.
  test.slow();
  const mine = new MyPass(page);
  const reviews = page.getByRole('region', { name: 'Rules' });
  await app.open({
    source: example('peepholes.ll'),
    pipeline: 'my-rules',
    pass: example('peepholes.ts'),
  });
  await app.reasons.getByRole('button', { name: '(x + C) + D = x + (C + D)' }).click();
  await expect(mine.editor).toBeVisible({ timeout: 30_000 });
  await expect(reviews.getByRole('status')).toHaveText('5 proved', { timeout: 90_000 });

  await page.keyboard.press('End');
  await page.keyboard.type('\nx /s C = x >>s 1 if C == 2');
  await expect(reviews.getByRole('listitem').first()).toContainText(
    /Wrong for i8 with x = -\d+, C = 2.*Line 13/,
    { timeout: 30_000 },
  );
  await expect(mine.panel.locator('.squiggly-error')).toBeVisible();
  await app.expectAccessibleInBothThemes();

  await page.keyboard.type(' and y >=s 0');
  await expect(mine.console).toContainText("'y' is not on the left sideLine 13");
  for (const _ of 'y >=s 0') await page.keyboard.press('Backspace');
  await page.keyboard.type('x >=s 0');
  await expect(reviews.getByRole('status')).toHaveText('6 proved', { timeout: 30_000 });
  await expect(mine.panel.locator('.squiggly-error')).toBeHidden();
});
