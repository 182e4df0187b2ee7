import { expect, test } from './app';

const SOURCE = `target triple = "x86_64-unknown-linux-gnu"

define internal i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define void @scale(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %factor = load i32, ptr %q
  %doubled = call i32 @twice(i32 %factor)
  %slot = getelementptr i32, ptr %p, i64 %i
  store i32 %doubled, ptr %slot
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
`;

test('a level is picked, has a pass switched off, is stopped, compared and written out', async ({
  app,
  page,
}) => {
  await app.open({ source: SOURCE, pipeline: 'dce', function: '@scale' });
  await app.button('Add pass').click();
  await page.getByRole('button', { name: /^default<O2>/ }).click();
  await page.keyboard.press('Escape');
  await expect(app.removed.filter({ hasText: '@twice' })).toBeVisible();
  await expect(page.getByText(/irlab does not have loop-vectorize/)).toBeVisible();

  const flags = page.getByRole('combobox', { name: 'Flags of opt' });
  await app.button('Switch off').click();
  await page.getByRole('menuitemcheckbox', { name: 'inline', exact: true }).click();
  await page.keyboard.press('Escape');
  await expect(flags).toHaveValue('-opt-disable=inline');
  await expect(app.added.filter({ hasText: '@twice' }).first()).toBeVisible();

  const slider = page.getByRole('slider', { name: 'Stop after' });
  await slider.fill('9');
  await expect(flags).toHaveValue('-opt-disable=inline -opt-bisect-limit=9');
  await expect(page.getByText(/^9 of \d+ runs, up to [\w-]+ on scale$/)).toBeVisible();
  await slider.press('End');
  await expect(flags).toHaveValue('-opt-disable=inline');

  await app.button('Compare with').click();
  await page.getByRole('menuitem', { name: /default<Oz>/ }).click();
  await expect(page.getByRole('combobox', { name: 'Second pipeline' })).toHaveValue('default<Oz>');
  await app.button('Compare').click();

  await app.button('Expand').click();
  const lines = page.getByRole('textbox', { name: 'Pipeline' });
  await expect(lines).toHaveValue(/^ {6}gvn,$/m);
  await page.reload();
  await expect(lines).toHaveValue(/^ {6}gvn,$/m);
  await expect(app.added.filter({ hasText: '@twice' }).first()).toBeVisible();
});

test('a line of the result says why it is still there', async ({ app, page }) => {
  await app.open({ source: SOURCE, pipeline: 'default<O1>', function: '@scale' });
  const line = app.diff.locator('.diff-cell.after', { hasText: '%factor = load' });
  await line.getByRole('button', { name: 'Why is this still here?' }).click();
  const history = page.getByRole('region', { name: 'History of a value' });
  await expect(history.getByRole('listitem').filter({ hasText: 'licm' })).toContainText('store');
});

test('what clang -O0 keeps from the inliner is released with one button', async ({ app }) => {
  const source = `${SOURCE.replaceAll(') {', ') #0 {')}attributes #0 = { noinline optnone }\n`;
  await app.open({ source, pipeline: 'default<O1>', function: '@scale' });
  await app.button('Remove optnone and noinline').click();
  await expect(app.removed.filter({ hasText: '@twice' })).toBeVisible();
  await expect(app.button(/^Remove .*noinline/)).toBeHidden();
});
