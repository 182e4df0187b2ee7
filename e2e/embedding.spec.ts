import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from '@playwright/test';
import { expect, test as base } from './app';

const SOURCE = 'define i8 @"</iframe><b>"(i8 %x) {\n  %dead = add i8 %x, 1\n  ret i8 %x\n}\n';

/** Serves some HTML from another port, which makes it another origin, and gives its address. */
const test = base.extend<{ coursePage: (html: string) => string }>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it
  coursePage: async ({}, provide) => {
    let body = '';
    const server = createServer((_, response) => {
      response.setHeader('content-type', 'text/html');
      response.end(`<!doctype html><html lang="en"><title>Course</title>${body}`);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await provide((html) => {
      body = html;
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    });
    server.close().closeAllConnections();
  },
});

/** From now on, notes each use of storage by a frame. */
async function watchStorage(page: Page) {
  const uses: string[] = [];
  await page.exposeFunction('noteUse', (name: string) => uses.push(name));
  await page.addInitScript(() => {
    if (window === top) return;
    const note = Reflect.get(window, 'noteUse');
    for (const name of ['getItem', 'setItem']) Reflect.set(Storage.prototype, name, note);
    Reflect.set(IDBFactory.prototype, 'open', note);
  });
  return uses;
}

test("an embedded irlab works in another site's page, and touches no storage @thorough", async ({
  app,
  page,
  coursePage,
}) => {
  await app.open({ source: SOURCE, pipeline: 'dce' });
  await app.button('Share').click();
  await app.expectAccessible();
  await app.button('Copy the HTML').click();
  await expect(app.notices).toContainText('Copied the HTML');
  const address = coursePage(await app.clipboard());
  const uses = await watchStorage(page);
  await page.goto(address);

  const frame = page.frameLocator('iframe');
  await expect(frame.locator('.removed .text')).toContainText('%dead');
  await expect(frame.getByRole('button', { name: 'Recent' })).toHaveCount(0);
  await frame.locator('.view-lines').click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type('; edited');
  await frame.getByRole('separator').first().press('ArrowRight');
  await frame.getByRole('tab', { name: 'Reduce' }).click();
  await frame.getByLabel('Text to keep').fill('ret');
  await frame.getByRole('button', { name: 'Reduce', exact: true }).click();
  await expect(frame.getByRole('button', { name: /^Use / })).toBeEnabled();
  expect(uses).toEqual([]);

  const opening = page.context().waitForEvent('page');
  await frame.getByRole('button', { name: 'Open in irlab' }).click();
  const own = await opening;
  await expect(own.locator('.view-lines').first()).toContainText('; edited');
  await expect(own.getByRole('button', { name: 'Recent' })).toBeVisible();
});

test('a read-only frame can be looked through, but not changed @thorough', async ({
  app,
  page,
  coursePage,
}) => {
  await app.open({ source: SOURCE, pipeline: 'dce' });
  await app.button('Share').click();
  await page.getByLabel('Read-only').check();
  await page.goto(coursePage(await page.getByLabel('HTML to embed').inputValue()));

  const frame = page.frameLocator('iframe');
  await frame.getByRole('button', { name: 'Next rewrite' }).click();
  await expect(frame.getByText('Rewrite 1 of 1')).toBeVisible();
  await expect(frame.getByRole('banner')).toContainText('-passes=dce');
  await expect(frame.getByRole('combobox', { name: 'Pipeline' })).toHaveCount(0);
  await frame.locator('.view-lines').click();
  await page.keyboard.type('zzz');
  await frame.getByRole('tab', { name: 'Test' }).click();
  await frame.getByRole('button', { name: /RUN line/ }).click();
  await expect(frame.locator('.notices')).toContainText('read-only');
  await expect(frame.locator('.view-lines')).not.toContainText(/zzz|RUN/);
  await app.expectAccessible();
});
