import { readFileSync } from 'node:fs';
import type { Request } from '@playwright/test';
import { expect, test } from './app';

test('the budget counts all that is fetched before the first diff', async ({ app, page }) => {
  const requests: Request[] = [];
  page.on('requestfinished', (request) => requests.push(request));
  await page.addInitScript(() => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector('.added .text')) return;
      sessionStorage.setItem('first-diff', `${Date.now()}`);
      observer.disconnect();
    }).observe(document, { childList: true, subtree: true });
  });
  await app.open();
  await expect(app.added.first()).toBeVisible();

  const shownAt = Number(await page.evaluate(() => sessionStorage.getItem('first-diff')));
  const fetched = requests
    .filter((request) => request.timing().startTime < shownAt)
    .map((request) => new URL(request.url()).pathname.slice(1) || 'index.html');
  const { files } = JSON.parse(readFileSync('dist/first-visit.json', 'utf8'));
  expect(fetched.join()).toContain('engine.worker');
  expect(fetched.filter((name) => !(name in files))).toEqual([]);
});

test('the site has a manifest with icons, and Help links to its licences', async ({
  app,
  page,
}) => {
  await app.open();
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  const { display, icons } = JSON.parse(data ?? '');
  expect(display).toBe('standalone');
  for (const { src } of icons) await expect(await page.request.get(src)).toBeOK();

  await app.button('Help').click();
  const address = await page.getByRole('link', { name: 'Licences' }).getAttribute('href');
  const text = await (await page.request.get(address ?? '')).text();
  const bundled = ['react', 'monaco-editor', 'z3-solver', 'Graphviz', 'Open Font', 'sucrase'];
  expect(bundled.filter((name) => !text.includes(name))).toEqual([]);
});
