import { readFileSync } from 'node:fs';
import { decodeLink } from '../src/link/format';
import { expect, test, type App } from './app';
import { BOTH_PASSES } from './inputs';

const SAMPLE = readFileSync('public/samples/90-reduce-filters.ll', 'utf8');

const progressOf = (app: App) => app.page.getByRole('status', { name: 'Progress' });
const resultOf = (app: App) => app.page.getByRole('region', { name: 'Reduced module' });

async function sizesOf(app: App) {
  const [, before, after] = /(\d+) → (\d+)/.exec(await progressOf(app).innerText()) ?? [];
  return { before: Number(before), after: Number(after) };
}

test('a large sample is reduced, stopped, reloaded, resumed and shared', async ({ app, page }) => {
  await app.open({ source: SAMPLE, tab: 'reduce' });
  // The page itself presses Stop at the first gain: from outside, the run could be over by then.
  await page.evaluate(() => {
    const watcher = new MutationObserver(() => {
      const summary = document.querySelector('.reduce-summary')?.textContent ?? '';
      const [, before, after] = /(\d+) → (\d+)/.exec(summary) ?? [];
      if (before === after) return;
      watcher.disconnect();
      [...document.querySelectorAll('button')].find((b) => b.textContent === 'Stop')?.click();
    });
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await app.button('Reduce').click();
  await expect(progressOf(app)).toContainText('Stopped');
  const midway = await sizesOf(app);
  expect(midway.before).toBeGreaterThan(500);
  expect(midway.after).toBeLessThan(midway.before);

  await page.reload();
  await expect(progressOf(app)).toContainText('Stopped');
  expect(await sizesOf(app)).toEqual(midway);
  await page.getByRole('textbox', { name: 'FileCheck lines' }).fill('CHECK: udiv');
  await expect(progressOf(app)).toContainText('Under other conditions');
  await expect(app.button('Resume')).toHaveCount(0);
  await app.button('Put them back').click();
  await app.button('Resume').click();
  await expect(progressOf(app)).toContainText('Finished');
  expect((await sizesOf(app)).after).toBeLessThan(15);
  await expect(resultOf(app)).toContainText('sdiv i32');
  await expect(resultOf(app)).not.toContainText('removed lines');
  await app.button('Show original').click();
  await expect(resultOf(app)).toContainText('removed lines');
  await app.button('Show original').click();

  await app.button('Copy link').click();
  const link = await app.clipboard();
  const source = expect.stringMatching(/^define .*phi i32.*sdiv i32/s);
  expect(decodeLink(new URL(link).hash)).toMatchObject({
    work: { source, keep: [{ kind: 'matches', checks: expect.stringContaining('sdiv') }] },
  });
  await app.button('Copy bug report').click();
  expect(await app.clipboard()).toMatch(
    /```llvm\ndefine.*opt -S -passes=.*The input matches.*sdiv.*\(http.*#v1\./s,
  );

  await page.getByRole('slider', { name: 'Earlier results' }).press('Home');
  await expect(page.getByText('the original')).toBeVisible();
  await expect(resultOf(app)).toContainText('@pixel_at');
});

test('a link carries what to keep', async ({ app, page }) => {
  await app.open({ ...BOTH_PASSES, tab: 'reduce' });
  await page.getByRole('textbox', { name: 'Text to keep' }).fill('shl i32');
  const keep = [{ kind: 'contains', side: 'input', text: 'shl i32' }];
  expect(decodeLink(new URL(await app.share()).hash)).toMatchObject({ work: { keep } });
});

test('a reason reduces to its rewrite, with a shorter pipeline @thorough', async ({ app }) => {
  await app.open(BOTH_PASSES);
  await app.reasons.getByRole('button', { name: 'Reduce to this rewrite' }).first().click();
  await expect(progressOf(app)).toContainText(/only gvn-sink.*Finished/);
  await app.button('Use as input').click();
  await expect(app.pipeline).toHaveValue('gvn-sink');
  await expect(app.editor).not.toContainText('@paint');
  await expect(app.reasons).toContainText('rewrite');
});

test('an input that is not interesting is told why @thorough', async ({ app, page }) => {
  await app.open({ ...BOTH_PASSES, tab: 'reduce' });
  await page.getByRole('textbox', { name: 'Text to keep' }).fill('udiv');
  await app.button('Reduce').click();
  await expect(page.getByText("the input does not contain 'udiv'")).toBeVisible();
});
