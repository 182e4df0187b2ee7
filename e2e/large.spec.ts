import { App, expect, test } from './app';

const FUNCTIONS = 900;
const source = Array.from({ length: FUNCTIONS }, (_, number) => {
  return `define i8 @f${number}(i8 %x) {\n  %dead${number} = add i8 %x, 1\n  ret i8 %x\n}`;
}).join('\n');

test('a large module opens on one function, and its whole diff is fetched by scrolling', async ({
  app,
}) => {
  await app.open({ source, pipeline: 'dce', function: '@f700' });
  await expect(app.removed).toHaveText(['%dead700 = add i8 %x, 1']);

  await app.chooseFunction('*');
  await expect(app.reasons).toContainText(`${FUNCTIONS} rewrites`);
  await expect(app.removed.first()).toContainText('%dead0 ');
  await app.diff.evaluate((diff) => diff.scrollTo(0, diff.scrollHeight));
  await expect(app.removed.last()).toContainText(`%dead${FUNCTIONS - 1} `);

  await app.reasons.getByRole('button', { name: '%dead150', exact: true }).click();
  await expect(app.diff.locator('.spotlit')).toContainText('%dead150 ');
  await expect(app.diff.locator('.spotlit')).toBeInViewport();
});

test('typing in a long text survives a reload or a close that follows at once @thorough', async ({
  app,
  page,
  context,
}) => {
  await app.open({ source: `${'; some padding\r\n'.repeat(40_000)}; end`, pipeline: 'dce' });
  await app.typeAtEnd(' onex');
  await page.keyboard.press('Backspace');
  await page.reload();
  await app.typeAtEnd(' two');
  await page.close();

  const next = new App(await context.newPage());
  await next.open();
  await next.typeAtEnd('!');
  await expect(next.editor).toContainText('; end one two!');
});
