import type { Locator } from '@playwright/test';
import { encodeLink } from '../src/link/format';
import { expect, test } from './app';
import { BOTH_PASSES } from './inputs';

const widthOf = async (part: Locator) => (await part.boundingBox())?.width ?? 0;

test('the debugger has its pane’s width for code, beside a lesson and in a frame', async ({
  app,
  page,
}) => {
  const work = { ...BOTH_PASSES, tab: 'run' };
  const code = page.locator('.run-code');
  await page.setViewportSize({ width: 1000, height: 600 });
  await app.open({ ...work, lesson: 'ssa' });
  await expect.poll(() => widthOf(code)).toBeGreaterThan(400);
  await page.setViewportSize({ width: 900, height: 520 });
  await page.goto(`./?embed${encodeLink(work)}`);
  await expect.poll(() => widthOf(code)).toBeGreaterThan(500);
});

test('any pane takes the whole window, and gives it back @thorough', async ({ app, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto('./#lesson=writing-a-pass');
  await expect(app.added.first()).toBeVisible();
  await app.button('Present').click();
  await expect(app.button('Stop presenting')).toBeVisible();
  await expect(page.getByRole('tab', { name: 'My pass' })).toBeInViewport({ ratio: 0.99 });
  await page.getByRole('tab', { name: 'Input' }).click();

  const panes = {
    lesson: page.getByRole('region', { name: 'Lesson' }),
    input: app.editor,
    results: app.diff,
  };
  for (const [name, pane] of Object.entries(panes)) {
    const usual = await widthOf(pane);
    await app.button(`Give the ${name} the whole window`).click();
    await expect.poll(() => widthOf(pane)).toBeGreaterThan(1150);
    await expect(page.getByRole('button', { name: /whole window/ })).toHaveCount(0);
    await page.keyboard.press('Escape');
    await expect.poll(() => widthOf(pane)).toBe(usual);
    await expect(app.button('Stop presenting')).toBeVisible();
  }
});

test('a data-flow graph opens legibly, and follows the worklist', async ({ app, page }) => {
  const blocks = Array.from(
    { length: 14 },
    (_, at) => `b${at}:\n  %v${at} = add i8 %x, ${at}\n  br label %b${at + 1}\n`,
  );
  const source = `define i8 @f(i8 %x) {\n${blocks.join('')}b14:\n  ret i8 %v0\n}`;
  await app.open({ source, pipeline: '', tab: 'graph', graph: 'liveness', flowStep: 1 });
  const typeSize = () =>
    page.locator('.stage').evaluate((stage: SVGGElement) => 13 * (stage.getScreenCTM()?.a ?? 0));
  const block = (number: number) => page.locator(`[data-node="${number}"]`);
  await expect(block(14)).toBeInViewport({ ratio: 0.9 });
  expect(await typeSize()).toBeGreaterThan(10.9);
  for (let step = 0; step < 13; step++) await app.button('Next step').click();
  await expect(block(1)).toBeInViewport({ ratio: 0.9 });
  await app.button('Fit').click();
  for (const end of [0, 14]) await expect(block(end)).toBeInViewport({ ratio: 0.9 });
});
