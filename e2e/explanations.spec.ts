import { expect, test } from './app';
import { BOTH_PASSES, DIAMOND } from './inputs';

test('stepping shows one rewrite at a time, forwards and back', async ({ app }) => {
  await app.open({ source: DIAMOND, pipeline: 'gvn-sink' });
  await app.button('Next rewrite').click();
  await expect(app.reasons).toContainText('Rewrite 1 of 2');
  await expect(app.added).toHaveText([/%b.sink = phi/, /store i32 %b.sink/]);

  await app.button('Next rewrite').click();
  await expect(app.reasons).toContainText('Rewrite 2 of 2');
  await expect(app.removed.filter({ hasText: '%b.sink = phi' })).toBeVisible();
  await expect(app.added.filter({ hasText: '%blue.sink = phi' })).toBeVisible();

  await app.button('Previous rewrite').click();
  await expect(app.added).toHaveText([/%b.sink = phi/, /store i32 %b.sink/]);
});

test('a changed line says why, and a reason leads to its lines', async ({ app, page }) => {
  await app.open({ source: DIAMOND, pipeline: 'gvn-sink' });
  await app.added.filter({ hasText: '%blue.sink = phi' }).hover();
  await expect(page.getByRole('tooltip')).toContainText('Sank %b and %r into %end');
  await app.reasons.getByRole('button', { name: '%hot' }).click();
  await expect(page.locator('.spotlit')).toContainText('hot:');
});

test('a value can be followed from where it is made to what replaces it', async ({ app, page }) => {
  await app.open({ ...BOTH_PASSES, step: 1 });
  await app.added.getByText('%blue.sink').first().click();
  const history = page.getByRole('region', { name: 'History of a value' });
  await expect(history.getByRole('listitem').first()).toContainText(/^made.*gvn-sink/);
  await expect(history.getByRole('listitem').last()).toContainText(/^replaced.*simplifycfg/);
  await history.getByRole('button', { name: 'replaced' }).click();
  await expect(app.removed.filter({ hasText: '%blue.sink = phi' })).toBeVisible();

  await app.button('Follow %red.blue').click();
  await expect(history).toContainText('Following %red.blue');
  await history.getByRole('button', { name: 'made' }).click();
  await expect(app.added.filter({ hasText: '%red.blue = select i1 %warm' })).toBeVisible();
});

test('two pipelines are compared side by side @thorough', async ({ app, page }) => {
  await app.open(BOTH_PASSES);
  await app.button('Compare').click();
  await expect(page.getByText('Both pipelines give the same result')).toBeVisible();
  await page.getByRole('combobox', { name: 'Second pipeline' }).fill('gvn-sink');
  await expect(app.removed.filter({ hasText: 'select i1' })).toBeVisible();
  await expect(app.added.filter({ hasText: '= phi i32' })).toBeVisible();
});
