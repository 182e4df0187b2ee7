import { expect, test, type App } from './app';

const SOURCE = `; RUN: opt -passes=dce -S %s
define i32 @first(i32 %a) {
entry:
  %masked = and i32 %a, 12
  %sum = add nsw i32 %masked, %a
  ret i32 %sum
}

define i32 @second(i32 %b) {
  %r = call i32 @first(i32 %b)
  ret i32 %r
}
`;

/** Moves the pointer to the end of the first stretch of the text that reads like this. */
async function pointAt(app: App, text: string) {
  await expect(app.editor).toContainText(text);
  const { x, y } = await app.editor.evaluate(async (element, wanted) => {
    await document.fonts.ready;
    let offset = element.textContent.replace(/\s/g, ' ').indexOf(wanted) + wanted.length - 1;
    const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode() && offset >= (nodes.currentNode as Text).length) {
      offset -= (nodes.currentNode as Text).length;
    }
    const range = new Range();
    range.setStart(nodes.currentNode, offset);
    const { left, top, height } = range.getBoundingClientRect();
    return { x: left + 1, y: top + height / 2 };
  }, text);
  await app.page.mouse.move(x, y, { steps: 2 });
  return { x, y };
}

async function clickAt(app: App, text: string, button: 'left' | 'right' = 'left') {
  const { x, y } = await pointAt(app, text);
  await app.page.mouse.click(x, y, { button });
}

const cursorLine = (app: App) => app.page.locator('.editor .active-line-number').first();
const hover = (app: App) => app.page.locator('.monaco-hover:visible');
const suggestions = (app: App) => app.page.locator('.suggest-widget .monaco-list-row');

/** The text may still move while the page settles, and Monaco then drops the hover. */
async function expectHover(app: App, on: string, text: string) {
  await expect(async () => {
    await app.page.mouse.move(0, 0);
    await expect(hover(app)).toBeHidden({ timeout: 3000 });
    await pointAt(app, on);
    await expect(hover(app)).toContainText(text, { timeout: 3000 });
  }).toPass();
}

/** Monaco's menus take no click until the pointer has moved in them. */
async function choose(app: App, label: string) {
  const item = app.page.getByText(label, { exact: true });
  await item.hover();
  await item.click({ delay: 150 });
}

async function rename(app: App, name: string) {
  const input = app.page.locator('.rename-input');
  await expect(async () => {
    await clickAt(app, '%sum');
    await app.page.keyboard.press('F2');
    await expect(input).toBeFocused({ timeout: 3000 });
  }).toPass();
  await input.fill(name);
  await app.page.keyboard.press('Enter');
}

test('finds definitions, uses and blocks, and folds, below an error', async ({ app, page }) => {
  await app.open({ source: SOURCE.replace('entry:\n', 'entry: %oops = add i32 %a,\n') });
  await clickAt(app, 'call i32 @first');
  await page.keyboard.press('F12');
  await expect(cursorLine(app)).toHaveText('2');

  await app.button('Outline').click();
  await expect(page.getByRole('option', { name: /%entry/ })).toBeVisible();
  await page.keyboard.type('second');
  await expect(page.getByRole('option', { name: /%entry/ })).toBeHidden();
  await page.keyboard.press('Enter');
  await expect(cursorLine(app)).toHaveText('9');

  await page.locator('.codicon-folding-expanded').last().click({ force: true });
  await expect(app.editor).not.toContainText('call');

  await clickAt(app, '(i32 %a', 'right');
  await choose(app, 'Go to References');
  await expect(page.locator('.peekview-title')).toContainText('References (4)');
});

test('renames, and refuses a name that is taken', async ({ app }) => {
  await app.open({ source: SOURCE });
  await rename(app, 'masked');
  await expect(app.notices).toContainText('already has a %masked');
  await rename(app, 'the sum');
  await expect(app.editor).toContainText('%"the sum" = add');
  await expect(app.editor).toContainText('ret i32 %"the sum"');
});

test('shows the range of a value at a use, and the branch that implies it', async ({ app }) => {
  const source = `define i32 @f(i32 %n) {
  %small = icmp ult i32 %n, 100
  br i1 %small, label %yes, label %no
yes:
  ret i32 %n
no:
  ret i32 0
}`;
  await app.open({ source });
  await expectHover(app, 'ret i32 %n', 'Value here: from 0 to 99');
  await expect(hover(app)).toContainText('on line 3 %small was true');
});

test('explains values and flags, accessibly in both themes', async ({ app, page }) => {
  await app.open({ source: SOURCE });
  await expectHover(app, 'i32 %masked', '%masked = and i32 %a, 12');
  await expect(hover(app)).toContainText('0000??00');
  await app.expectAccessible();
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectHover(app, 'nsw', 'No signed wrap');
  await app.expectAccessible();
});

test('completes a function as it is typed, and fixes its errors', async ({ app, page }) => {
  await app.open({ source: 'define i32 @f(i32 %count, i64 %wide) {\n  %1 = call i32 @g()\n' });
  for (const [typed, offered] of [
    ['  %1 = ash', 'ashr'],
    [' i3', 'i32'],
    [' %c', '%count'],
    [', 1\n%2 = call i32 @llvm.ctpo', '@llvm.ctpop'],
  ]) {
    await app.typeAtEnd(typed);
    await expect(suggestions(app).first()).toContainText(offered);
    await page.keyboard.press('Tab');
  }
  await app.typeAtEnd('(i32 %1)\n}');
  for (const [error, fix] of [
    ['must be numbered', 'Renumber the values of this function'],
    ['must end in a terminator', "End the block with 'ret i32 %3'"],
    ['@g is used but not defined', "Add 'declare i32 @g()'"],
  ]) {
    await expect(page.getByRole('region', { name: 'Input' })).toContainText(error);
    await app.button('Quick fix').click();
    await choose(app, fix);
  }
  await expect(app.status).toContainText('Valid');
  await expect(app.editor).toContainText('%3 = call i32 @llvm.ctpop(i32 %2)');
});

test('formats without losing comments', async ({ app }) => {
  await app.open({
    source: '; RUN: opt -S %s\ndefine i8 @f( i8 %a ){\n; CHECK: ret\nret    i8 %a ; so\n}',
  });
  await app.button('Format').click();
  await expect(app.editor).toContainText('define i8 @f(i8 %a) {');
  for (const line of ['; RUN: opt -S %s', '; CHECK: ret', 'ret i8 %a ; so']) {
    await expect(app.editor).toContainText(line);
  }
});

test('names stay text in hovers, completions and the outline', async ({ app, page }) => {
  const name = '@"<img src=x onerror=a()>```[l](x)**b**$(zap)"';
  await app.open({ source: `declare void ${name}()\ndefine void @f() {\n  call void ` });
  const markup = 'img, [href], [data-href], strong, .codicon-zap';
  await expectHover(app, '<img', `declare void ${name}()`);
  await expect(hover(app).locator('.hover-contents').locator(markup)).toHaveCount(0);

  await app.typeAtEnd('@');
  await expect(suggestions(app).first()).toContainText(name);
  await expect(suggestions(app).locator(markup)).toHaveCount(0);
  await page.keyboard.press('Tab');
  await expect(app.editor).toContainText(`call void ${name}`);

  await app.button('Outline').click();
  await expect(page.locator('.quick-input-list')).toContainText(name);
});

test('Machine IR gets no commands of IR @thorough', async ({ app }) => {
  await app.open({ source: SOURCE });
  await app.paste('name: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $vgpr0\n');
  await expect(app.button('Outline')).toBeHidden();
});
