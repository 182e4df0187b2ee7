import { expect, test } from './app';
import { BOTH_PASSES } from './inputs';

test('a tab whose code cannot be fetched says so, and the rest goes on', async ({ app, page }) => {
  await page.route(/RunTab-.*\.js$/, (route) => route.abort());
  await app.open({ ...BOTH_PASSES, tab: 'run' });
  await expect(page.getByText('This tab cannot be shown')).toBeVisible();
  await page.getByRole('tab', { name: 'Passes' }).click();
  await expect(app.removed.first()).toBeVisible();
});

test('without the editor, the results are still there @thorough', async ({ app, page }) => {
  await page.route('**/Editor-*.js', (route) => route.abort());
  await page.goto('./');
  await expect(page.getByText('The editor cannot be shown')).toBeVisible();
  await expect(app.added.first()).toBeVisible();
});
