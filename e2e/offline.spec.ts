import type { Page } from '@playwright/test';
import { App, test as base, expect } from './app';
import { DIAMOND, NEEDS_Z3 } from './inputs';
import { example, MyPass } from './my-pass-page';
import { StaticHost } from './static-host';

const test = base.extend<{ host: StaticHost }>({
  serviceWorkers: 'allow',
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it
  host: async ({}, provide) => {
    const host = new StaticHost();
    await host.start();
    await provide(host);
    host.stop();
  },
  baseURL: ({ host }, provide) => provide(host.address),
});

const PROVABLE = { source: NEEDS_Z3, pipeline: 'instsimplify' };
const SLOW = { timeout: 50_000 };

const untilKept = (page: Page) =>
  page.waitForFunction(() => navigator.serviceWorker.controller, undefined, SLOW);

const cachedFiles = (page: Page) =>
  page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    return (await cache.keys()).map(({ url }) => url).join('\n');
  });

test('after one visit it all works offline, and says which large parts are missing @thorough', async ({
  app,
  page,
  host,
}) => {
  test.slow();
  await app.open({ ...PROVABLE, fuzzCount: 3 });
  await untilKept(page);
  expect(await cachedFiles(page)).not.toMatch(/z3-built|ts\.worker/);
  host.isReachable = false;
  await page.reload();
  await app.ready();

  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(
    page.getByRole('tabpanel', { name: 'Graph' }).locator('.node').first(),
  ).toBeVisible();
  for (const name of ['Run', 'Test', 'Reduce', 'Check']) {
    await page.getByRole('tab', { name, exact: true }).click();
    await expect(page.getByRole('tabpanel', { name }).getByRole('button').first()).toBeVisible();
  }
  await expect(app.notices).toContainText('Z3 is needed for proofs');
  await expect(page.getByRole('region', { name: 'Verdicts' })).toContainText('tested');
  await page.getByRole('tab', { name: 'Fuzz' }).click();
  await app.button('Hunt').click();
  await expect(page.getByRole('region', { name: 'Progress' })).toContainText('Finished', SLOW);

  await page.getByRole('tab', { name: 'Passes' }).click();
  await app.button('Samples').click();
  await page.getByRole('menuitem').first().click();
  await expect(app.reasons).toContainText('Sank');
  await app.button('Lessons').click();
  await page.getByRole('menuitem', { name: /Dominators/i }).click();
  await expect(page.getByRole('heading', { name: /Dominators/i }).first()).toBeVisible();

  await new MyPass(page).tab.click();
  await app.button('Write a pass').click();
  await page.getByRole('tab', { name: 'Passes' }).click();
  await expect(app.reasons).toContainText('%w adds 0 to %width');
  await expect(app.notices).toContainText('TypeScript is needed for completion');
});

test('Z3 and My pass work under a sub-path, and offline once they have been used @thorough', async ({
  app,
  page,
  host,
}) => {
  // The compiler, the solver and the copying of the site all start at once.
  test.slow();
  page.setDefaultTimeout(SLOW.timeout);
  const mine = new MyPass(page);
  const pass = `const wrong: number = 'text';\n${example('starter.ts')}`;
  const verdicts = page.getByRole('region', { name: 'Verdicts' });
  await mine.openAndRun({ ...PROVABLE, pipeline: 'my-pass,instsimplify', pass, tab: 'check' });
  await expect(verdicts).toContainText('Z3 shows it', SLOW);
  await untilKept(page);
  await expect.poll(() => cachedFiles(page), SLOW).toMatch(/z3-built/);
  await expect.poll(() => cachedFiles(page), SLOW).toMatch(/ts\.worker/);

  host.isReachable = false;
  await page.reload();
  await app.ready();
  await expect(verdicts).toContainText('Z3 shows it', SLOW);
  await mine.tab.click();
  await expect(mine.panel.locator('.squiggly-error').first()).toBeVisible(SLOW);
});

test('a new release is offered, keeps the work, and leaves old pages working @thorough', async ({
  app,
  page,
  context,
  host,
}) => {
  test.slow();
  await app.open({ source: DIAMOND, pipeline: 'gvn-sink' });
  await untilKept(page);
  const old = new App(await context.newPage());
  await old.open();
  await app.typeAtEnd('; typed before the release');

  host.hasNextRelease = true;
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await expect(app.notices).toContainText('A new release of irlab is ready', SLOW);
  const entry = page.locator('script[type=module][src]');
  await expect(entry).not.toHaveAttribute('src', /next/);
  await app.button('Reload').click();
  await expect(entry).toHaveAttribute('src', /next/);
  await expect(app.editor).toContainText('typed before the release');

  await old.page.getByRole('tab', { name: 'Graph' }).click();
  await expect(old.page.locator('.node').first()).toBeVisible();

  const oldFile = /assets\/index-/;
  expect(await cachedFiles(page)).toMatch(oldFile);
  await old.page.close();
  await page.reload();
  await expect.poll(() => cachedFiles(page)).not.toMatch(oldFile);
});

test('a frame in another page installs nothing', async ({ page }) => {
  await page.goto('../');
  await expect(page.frameLocator('iframe').locator('.view-lines')).toBeVisible();
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
});
