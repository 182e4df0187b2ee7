import { expect, test } from './app';

const REPORT = `# RUN: llc -mtriple=amdgcn -mcpu=tahiti -run-pass=legalizer %s -o -
---
name: low_nibble
body: |
  bb.0:
    %0:_(s32) = COPY $vgpr0
    %1:_(s32) = COPY $vgpr1
    %2:_(s8) = G_TRUNC %0
    %3:_(s8) = G_TRUNC %1
    %4:_(s8) = G_AND %2, %3
    %5:_(s8) = G_ADD %4, %4
    %6:_(s32) = G_ANYEXT %5
    $vgpr0 = COPY %6
...
`;

test('a pasted report is legalized, and can be stepped through and shared', async ({
  app,
  page,
}) => {
  await app.open();
  await app.paste(REPORT);
  await expect(app.reasons).toContainText('s8 is not legal for G_AND: widened to s32');
  await expect(app.removed.filter({ hasText: 'G_TRUNC' })).toHaveCount(2);
  await app.expectAccessible();

  await app.button('Next rewrite').click();
  await expect(app.reasons).toContainText('Rewrite 1 of');
  await expect(app.removed).toHaveText([/\(s8\) = G_ADD/]);
  await expect(app.added).toHaveText([/G_ANYEXT/, /\(s32\) = G_ADD/, /%5:_\(s8\) = G_TRUNC/]);
  await app.button('Next rewrite').click();
  await expect(app.removed).toHaveText([/\(s8\) = G_AND/]);

  await page.getByRole('combobox', { name: 'CPU' }).selectOption('fiji');
  await expect(app.added.filter({ hasText: '(s16) = G_ADD' })).toBeVisible();
  await app.button('Copy command').click();
  expect(await app.clipboard()).toBe(
    'llc -mtriple=amdgcn -mcpu=fiji -run-pass=legalizer input.mir -o -',
  );

  const link = await app.share();
  await app.paste('define void @f() {\n  ret void\n}\n');
  await expect(app.pipeline).toHaveValue('');
  await page.goto(link);
  await expect(page.getByRole('combobox', { name: 'CPU' })).toHaveValue('fiji');
  await expect(app.added.filter({ hasText: '(s16) = G_ADD' })).toBeVisible();
});

test('the Graph tab draws a machine function around a step', async ({ app, page }) => {
  await app.open({ source: REPORT, tab: 'graph', graph: 'def-use' });
  const side = (name: string) => page.getByRole('group', { name });
  await expect(side('Input').getByRole('button', { name: 'removed' })).toHaveCount(3);
  await app.button('Next rewrite').click();
  await expect(side('After this rewrite').getByRole('button', { name: 'added' })).toHaveCount(2);
  await expect(page.getByRole('option', { name: 'Liveness' })).toBeDisabled();
});

test('errors are marked, and what is not covered is not called illegal', async ({ app, page }) => {
  const input = page.getByRole('region', { name: 'Input' });
  await app.open({ source: REPORT.replace('G_ADD %4, %4', 'G_ADD %4, %0') });
  await expect(app.status).toContainText('Error on line 11');
  await expect(input.locator('.squiggly-error')).toBeVisible();

  await app.paste(REPORT.replace('G_AND', 'G_STRICT_FREM'));
  await expect(input).toContainText('irlab does not cover this G_STRICT_FREM');
  await expect(app.button('Line 10')).toBeVisible();
  await expect(app.reasons).toContainText('s8 is not legal for G_ADD');
});

test('a report can be tested and reduced @thorough', async ({ app, page }) => {
  const checked = REPORT.replace('-o -', '-o - | FileCheck %s\n# CHECK: (s32) = G_AND');
  await app.open({ source: checked, tab: 'test' });
  await expect(page.getByRole('tabpanel', { name: 'Test' })).toContainText(/passe[sd]/i);
  const tabs = page.getByRole('tablist', { name: 'Results' }).getByRole('tab');
  await expect(tabs).toHaveText(['Passes', 'Graph', 'Test', 'Reduce']);

  await page.getByRole('tab', { name: 'Reduce' }).click();
  await page.getByRole('textbox', { name: 'Text to keep' }).fill('G_AND');
  await app.button('Reduce').click();
  await expect(page.getByRole('status', { name: 'Progress' })).toContainText('Finished');
  await app.button('Use as input').click();
  await expect(app.editor).toContainText('G_AND');
  await expect(app.editor).not.toContainText('G_ADD');
});
