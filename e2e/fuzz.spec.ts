import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { decodeLink, encodeLink } from '../src/link/format';
import { expect, test } from './app';

const example = (file: string) => readFileSync(`examples/passes/${file}`, 'utf8');
const progress = (page: Page) => page.getByRole('region', { name: 'Progress' });
const findings = (page: Page) => page.getByRole('region', { name: 'Findings' });
const PATIENT = { timeout: 50_000 };

test('a pass is edited, caught by the hunt, mended, and hunts clean', async ({ app, page }) => {
  test.slow();
  const [source, pass] = [example('divide-to-shift.ll'), example('divide-to-shift.ts')];
  const hunt = { tab: 'fuzz', fuzzProfile: 'arithmetic', fuzzCount: 40 };
  await app.open({ source, pass, pipeline: 'divide-to-shift', ...hunt });
  const addLine = async (text: string) => {
    await page.getByRole('tab', { name: 'My pass' }).click();
    const editor = page.getByRole('tabpanel', { name: 'My pass' }).locator('.view-lines').first();
    await editor.getByText('places').first().click();
    await page.keyboard.press('Home');
    await page.keyboard.insertText(`${text}\n`);
  };

  // Leaving out remainders mends nothing, and makes the pass the user's own.
  await addLine("if (inst.opcode === 'srem') continue;");
  await app.button('Hunt').click();
  await expect(progress(page)).toContainText('Finished: 1 finding', PATIENT);
  await app.button('Copy bug report').click();
  await expect.poll(() => app.clipboard()).toMatch(/What goes wrong:\s+- .*divide-to-shift/);
  await page.reload();
  await expect(progress(page)).toContainText('Finished: 1 finding');
  await expect(findings(page)).toContainText(/Reduced from \d+ to 5 lines/);
  await expect(findings(page)).toContainText(/= sdiv .*the target returns/is);
  await app.expectAccessibleInBothThemes('#results');

  await app.button('Copy link').click();
  await expect(app.notices).toContainText('a link to the reduced module');
  expect(decodeLink(new URL(await app.clipboard()).hash)).toMatchObject({
    work: {
      tab: 'check',
      source: expect.stringContaining('sdiv'),
      pass: expect.stringContaining('srem'),
    },
  });
  await findings(page).getByRole('button', { name: 'Open' }).click();
  await expect(page.getByRole('region', { name: 'Verdicts' })).toContainText(
    'counterexample',
    PATIENT,
  );

  await page.getByRole('tab', { name: 'Fuzz' }).click();
  await addLine("if (inst.opcode === 'sdiv') continue;");
  await expect(page.getByText('My pass has changed since this hunt began.')).toBeVisible();
  await app.button('Hunt').click();
  await expect(progress(page)).toContainText('Finished: no finding', PATIENT);
  await expect(page.getByText(/No fault showed in the [1-9]\d* module/)).toBeVisible();
});

test('Stop ends a hunt at once, and a bad pipeline is named @thorough', async ({ app, page }) => {
  await app.open({ source: '', pipeline: 'instsimplify', tab: 'fuzz', fuzzCount: 1_000_000 });
  await app.button('Hunt').click();
  await expect(progress(page)).toContainText(/Changed[1-9]/, PATIENT);
  await app.button('Stop').click();
  await expect(progress(page)).toContainText('Stopped: no finding', { timeout: 1000 });
  await expect.poll(() => page.workers().filter((one) => one.url().includes('fuzz'))).toEqual([]);

  await app.pipeline.fill('nonsense');
  await page.keyboard.press('Escape');
  await app.button('Hunt').click();
  await expect(page.getByText("Cannot hunt: unknown pass 'nonsense'")).toBeVisible();
});

test('a pass that spins where no fuel is spent is reported @thorough', async ({ app, page }) => {
  const pass = `import { definePass } from 'irlab/pass';
export default definePass({ name: 'spin', run(fn) {
  if (fn.name === 'f') /(a+)+b/.test('a'.repeat(99) + '!');
} });`;
  await page.goto(
    `./${encodeLink({ source: '', pass, pipeline: 'spin', tab: 'fuzz', fuzzCount: 1 })}`,
  );
  await app.button('Run this pass').click();
  await app.button('Hunt').click();
  await expect(findings(page)).toContainText('Endless loop', PATIENT);
  await app.button('Stop').click();
  await expect(findings(page)).toContainText('Partly reduced');
});
