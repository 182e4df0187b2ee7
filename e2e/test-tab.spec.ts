import type { Page } from '@playwright/test';
import { expect, test } from './app';

const FUNCTION = `define i32 @f(i32 %a) {
entry:
  %sum = add i32 %a, 1
  br label %exit
exit:
  ret i32 %sum
}
`;

const FAILING = `; RUN: opt -S -passes=simplifycfg %s | FileCheck %s
; CHECK-LABEL: @f(
; CHECK: [[SUM:%.*]] = add
${FUNCTION}; CHECK: ret i64 [[SUM]]`;

const verdict = (page: Page) => page.locator('.test-verdict');
const row = (page: Page, text: string) => page.locator('.joined-row', { hasText: text });

test('a failing CHECK shows where it searched, and passes once mended', async ({ app, page }) => {
  await app.open({ source: FAILING, tab: 'test' });
  await expect(verdict(page)).toHaveText(/Failed.*2 of 3 checks passed/);
  await expect(row(page, '[[SUM:')).toContainText(/passed.*%sum = add i32 %a, 1/);
  await expect(row(page, 'ret i64')).toContainText(/failed.*ret i32 %sum.*nearest miss/);
  await expect(row(page, 'ret i64')).toContainText(
    'Searched lines 6 to 8 of the output. SUM is %sum',
  );

  await row(page, 'ret i64').getByRole('button').click();
  await page.keyboard.press('Shift+End');
  await page.keyboard.type('; CHECK: ret i32');
  await expect(verdict(page)).toHaveText(/Passed.*3 of 3 checks passed/);
});

test('generated checks pass, and can be undone', async ({ app, page }) => {
  await app.open({ source: FUNCTION, pipeline: 'simplifycfg', tab: 'test' });
  await app.button('Generate checks').click();
  await expect(app.editor).toContainText('RUN: opt -S -passes=simplifycfg %s');
  await expect(app.editor).toContainText('ret i32 [[SUM]]');
  await expect(verdict(page)).toHaveText(/Passed.*5 of 5 checks passed/);

  await app.button('Undo').click();
  await expect(page.getByText('This text is not a test yet')).toBeVisible();
  await expect(app.editor).not.toContainText('CHECK');
});

test('a line that needs another program is unsupported, not passed @thorough', async ({
  app,
  page,
}) => {
  await app.open({ source: `; RUN: true\n; RUN: not clang %s\n${FUNCTION}`, tab: 'test' });
  await expect(verdict(page)).toHaveText('Unsupported');
  await expect(page.getByText("irlab does not have 'clang'")).toBeVisible();
});

test('a test that runs on can be stopped @thorough', async ({ app, page }) => {
  const spin = 'define i32 @main() {\n  br label %1\n1:\n  br label %1\n}';
  await app.open({ source: `${'; RUN: not lli %s\n'.repeat(500)}${spin}`, tab: 'test' });
  await page.getByRole('tabpanel').getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByText('The test was stopped.')).toBeVisible();
  await app.paste(FAILING);
  await expect(verdict(page)).toContainText('Failed');
});
