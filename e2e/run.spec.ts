import { expect, test } from './app';

const AVERAGE = `define i32 @average(ptr %values, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %goes.on = icmp slt i32 %i, %count
  br i1 %goes.on, label %body, label %hop
body:
  %at = getelementptr i32, ptr %values, i32 %i
  %value = load i32, ptr %at
  %more = add i32 %sum, %value
  %next = add i32 %i, 1
  br label %loop
hop:
  br label %exit
exit:
  %mean = sdiv i32 %sum, %count
  ret i32 %mean
}
`;

const WORK = { source: AVERAGE, pipeline: 'simplifycfg', tab: 'run' };

test('undefined behaviour is marked on its line, and arguments give results', async ({
  app,
  page,
}) => {
  await app.open(WORK);
  await expect(page.locator('.faulty')).toContainText(/%mean = sdiv.*Undefined behaviour/);
  const before = page.locator('.run-results').getByRole('region', { name: 'Input' });
  await expect(before.getByRole('button')).toHaveText('Line 18');

  await page.getByRole('textbox', { name: '%values' }).fill('i32 [4, 6, 11]');
  await page.getByRole('textbox', { name: '%count' }).fill('3');
  await expect(before).toContainText(/Returns 7.*35 instructions/);
  await expect(page.getByRole('region', { name: 'After the pipeline' })).toContainText(
    /Returns 7.*34 instructions/,
  );
});

test('the debugger stops at breakpoints, in both directions', async ({ app, page }) => {
  await app.open({ ...WORK, args: ['i32 [4, 6, 11]', '3'] });
  const code = page.getByRole('region', { name: 'Code' });
  const loaded = code.locator('.run-line').filter({ hasText: '%value = load' }).locator('.value');
  await app.button(/Breakpoint at %more/).click();
  await app.button('Back to a breakpoint').click();
  await expect(loaded).toHaveText('11');
  await app.button('Back to a breakpoint').click();
  await expect(loaded).toHaveText('6');
  await app.button('Step back').click();
  await expect(code.locator('[aria-current=true]')).toContainText('%value = load');
  await expect(loaded).toHaveText('4');
  await app.button('Continue to a breakpoint').click();
  await expect(loaded).toHaveText('6');
  await expect(page.getByText('04 00 00 00 06 00 00 00 0b 00 00 00')).toBeVisible();
});
