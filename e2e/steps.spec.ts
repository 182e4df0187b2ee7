import { expect, test } from './app';

const counting = (name: string, call = '') => `define i32 @${name}(i32 %n, ptr %p) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %head
head:
  %i = load i32, ptr %slot
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %square = mul i32 %n, %n
  store volatile i32 %square, ptr %p
  %next = add i32 %i, 1
  store i32 %next, ptr %slot
  br label %head
done:
  ${call}
  ret i32 %i
}
`;

const WORK = {
  source: counting('main', 'call i32 @_Z8triangleiPi(i32 1, ptr %p)') + counting('_Z8triangleiPi'),
  pipeline:
    'cgscc(function(sroa,gvn-sink,loop-mssa(loop-rotate,licm),tailcallelim,dce,simplifycfg))',
};

test("a long pipeline is a list of one function's changes, which the keys walk", async ({
  app,
  page,
}) => {
  await app.open(WORK);
  await expect(app.stepRows.first()).toHaveText('All');
  await page.keyboard.press('@');
  await page.keyboard.type('triangle(int');
  await expect(page.getByRole('option', { name: /^triangle\(int, int\*\)/ })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(app.functionPicker).toHaveText('triangle(int, int*)');
  await expect(app.stepRows).toHaveText([
    /All/,
    /sroa/,
    /lcssa/,
    /loop-rotate %head/,
    /licm %body/,
    /simplifycfg/,
  ]);

  await page.keyboard.press('/');
  await page.keyboard.type('licm');
  await page.keyboard.press('Enter');
  await expect(app.added).toHaveText([/%square = mul/]);
  await page.getByRole('combobox', { name: 'Find a pass' }).clear();
  await app.expectAccessible('.with-steps');

  // The link names this one change, and Graph follows it.
  await page.goto(await app.share());
  await page.reload();
  await expect(app.added).toHaveText([/%square = mul/]);
  await app.button('Next rewrite').click();
  await expect(app.reasons).toContainText('Rewrite 1 of 1');
  await app.button('Next rewrite').click();
  await expect(
    page.getByRole('listbox', { name: 'Passes' }).getByRole('option', { selected: true }),
  ).toContainText('simplifycfg');
  await page.getByRole('listbox', { name: 'Passes' }).press('ArrowUp');
  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(page.getByText('After licm on loop %body · triangle(int, int*)')).toBeVisible();

  await page.getByRole('tab', { name: 'Passes' }).click();
  await app.button('3 changed nothing').click();
  await app.stepRows.filter({ hasText: 'gvn-sink' }).click();
  await expect(page.getByText(/^gvn-sink changed nothing: /)).toBeVisible();
});

test('in a narrow pane the list is a menu @thorough', async ({ app, page }) => {
  await page.setViewportSize({ width: 420, height: 800 });
  await app.open({ ...WORK, function: '@main' });
  await app.button('Next change').click();
  await expect(app.removed.first()).toContainText('alloca');
  await app.button(/^sroa/).click();
  await app.stepRows.filter({ hasText: 'licm' }).click();
  await expect(app.added).toHaveText([/%square = mul/]);
  await expect(app.stepRows).toHaveCount(0);
});

test('Stop keeps what was done, and says what was not @thorough', async ({ app, page }) => {
  const source = Array.from({ length: 800 }, (_, number) => counting(`f${number}`)).join('');
  await app.open();
  await app.paste(source);
  await app.pipeline.fill(`cgscc(function(${'reg2mem,sroa,'.repeat(200)}dce)),strip`);
  await expect(app.stepRows.nth(1)).toContainText('reg2mem');
  await app.button('Stop').click();
  await expect(app.status).toContainText('Stopped at');
  await expect(page.getByText('Not run at all: strip.')).toBeVisible();
  await app.stepRows.nth(2).click();
  await expect(app.removed.first()).toContainText('alloca');
});

test('a log is checked, drawn and run @thorough', async ({ app, page }) => {
  const dump = (pass: string, body: string) =>
    `; *** IR Dump After ${pass} on f ***\ndefine i8 @f(i8 %x) {\n  ${body}\n  ret i8 %y\n}\n`;
  const source =
    dump('SROAPass', '%y = mul i8 %x, 2') + dump('InstCombinePass', '%y = shl i8 %x, 2');
  await app.open({
    source: source.replaceAll('***\n', "***\n; ModuleID = 'm'\n"),
    tab: 'check',
    args: ['3'],
  });
  await expect(page.getByRole('region', { name: 'Verdicts' })).toContainText(
    'counterexample @f instcombine',
  );
  await app.button('instcombine').click();
  await expect(app.added).toHaveText([/shl/]);
  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(page.getByText('After instcombine · @f')).toBeVisible();
  await page.getByRole('tab', { name: 'Run' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Run' })).toContainText(
    /First dump.*6.*After instcombine.*12/,
  );
});
