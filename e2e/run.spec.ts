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

const GREETER = `declare i32 @getchar()
declare i32 @toupper(i32)
declare i32 @putchar(i32)
declare i32 @puts(ptr)
declare i32 @getpid() memory(none)

define i32 @main(i32 %argc, ptr %argv) {
  %last = sub i32 %argc, 1
  %at = getelementptr ptr, ptr %argv, i32 %last
  %word = load ptr, ptr %at
  call i32 @puts(ptr %word)
  %letter = call i32 @getchar()
  %capital = call i32 @toupper(i32 %letter)
  call i32 @putchar(i32 %capital)
  call i32 @getpid()
  ret i32 %argc
}
`;

test('a program gets its input and command line, even with a pass that irlab lacks', async ({
  app,
  page,
}) => {
  await app.open({ source: GREETER, pipeline: 'loop-vectorize', tab: 'run' });
  await page.getByRole('textbox', { name: 'Command line' }).fill('-n "two words"');
  await page.getByRole('textbox', { name: 'Standard input' }).fill('quiet\nplease');
  const result = page.locator('.run-results').getByRole('region', { name: 'Input' });
  const expected = /Returns 3.*Made up: what @getpid gave.*two words\sQ/;
  await expect(result).toContainText(expected);
  await expect(page.getByRole('tabpanel', { name: 'Run' })).toContainText('loop-vectorize');

  const link = await app.share();
  await app.open({ source: AVERAGE });
  await page.goto(link);
  await expect(result).toContainText(expected);
});

test('a breakpoint stays on its instruction when a line is inserted @thorough', async ({
  app,
  page,
}) => {
  await app.open({ ...WORK, args: ['i32 [4, 6, 11]', '3'] });
  await app.button(/Breakpoint at %more/).click();
  await app.editor.getByText('entry:').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('\n%extra = add i32 1, 2');
  await expect(app.button(/Breakpoint at %extra/)).toBeVisible();
  await expect(page.locator('.breakpoint[aria-pressed=true]')).toHaveAccessibleName(/%more =/);
  await app.button('Back to a breakpoint').click();
  await expect(page.locator('.run-line[aria-current=true]')).toContainText('%more =');
});

test('a counterexample opens after a run with no passes, and goes with its text @thorough', async ({
  app,
  page,
}) => {
  const source = ['src', 'tgt']
    .map((name, n) => `define i8 @${name}(i8 %x) {\n  %r = add i8 %x, ${n}\n  ret i8 %r\n}\n`)
    .join('');
  await app.open({ source, pipeline: '', tab: 'run' });
  const run = page.getByRole('tabpanel', { name: 'Run' });
  await expect(run).toContainText('Returns 0');
  const changes = [
    async () => {
      await app.chooseFunction('@tgt');
    },
    () => app.typeAtEnd('oops'),
  ];
  for (const change of changes) {
    await page.getByRole('tab', { name: 'Check' }).click();
    await app.button('Open in the debugger').click();
    await expect(run).toContainText(/those of the counterexample.*define i8 @tgt/);
    await change();
    await expect(run).not.toContainText('counterexample');
  }
});
