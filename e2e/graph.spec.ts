import { readFile } from 'node:fs/promises';
import { decodeLink, encodeLink } from '../src/link/format';
import { expect, test, type App } from './app';

const SOURCE = `define i32 @count(i32 %n) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %more = icmp slt i32 %now, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %now, 1
  store i32 %next, ptr %i
  br label %head
done:
  br label %exit
exit:
  ret i32 %now
}
define i32 @main() {
start:
  %result = call i32 @count(i32 3)
  ret i32 %result
}
`;
const WORK = { source: SOURCE, pipeline: '', tab: 'graph' };

const canvas = ({ page }: App, title: string) => page.getByRole('group', { name: title });
const node = ({ page }: App, name: string) =>
  page.locator('.stage').getByRole('button', { name }).first();
const choose = ({ page }: App, label: string) =>
  page.getByRole('combobox', { name: 'Graph' }).selectOption({ label });

async function exported(app: App, format: string) {
  await app.button('Export').click();
  const saving = app.page.waitForEvent('download');
  await app.page.getByRole('menuitem', { name: format }).click();
  return readFile(await (await saving).path());
}

test('a step is drawn before and after, and a block and its lines select each other', async ({
  app,
}) => {
  const { page } = app;
  await app.open({ ...WORK, pipeline: 'mem2reg,simplifycfg' });
  await app.step('simplifycfg').click();
  const before = canvas(app, 'Before simplifycfg');
  await expect(before.getByRole('button', { name: 'removed' })).toHaveCount(1);
  await expect(before.locator('.edge text')).toHaveText(['true', 'false']);
  await expect(canvas(app, 'After simplifycfg').getByRole('button')).toHaveCount(4);

  await app.button('Listing').click();
  await node(app, '%body').click();
  await expect(page.locator('.marked-line')).toHaveCount(4);
  const listing = page.getByRole('region', { name: 'Listing: After' });
  await expect(listing.locator('.selected').first()).toContainText('body:');
  await app.expectAccessible('#results');

  await listing.getByText('icmp').click();
  await expect(node(app, '%head')).toHaveAttribute('aria-pressed', 'true');
  await node(app, '%head').press('ArrowUp');
  await expect(node(app, '%entry')).toBeFocused();
  await app.editor.getByText('call').click();
  await expect(node(app, '%start')).toHaveAttribute('aria-pressed', 'true');

  await page.getByRole('tab', { name: 'Passes' }).click();
  await expect(app.step('simplifycfg')).toHaveAttribute('aria-pressed', 'true');
  await expect(page.locator('.marked-line')).toHaveCount(0);
});

test('overlays explain the selected block, and the graph pans, zooms and fits', async ({ app }) => {
  const { page } = app;
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.open({ ...WORK, graph: 'frontier', block: '%body' });
  await expect(page.getByText('Its frontier is %head.')).toBeVisible();
  await expect(node(app, '%head, frontier')).toBeVisible();
  await app.expectAccessible('#results');
  await choose(app, 'Post-dominator tree');
  await expect(page.getByText('Its immediate post-dominator is %head.')).toBeVisible();
  await choose(app, 'Dominator tree');
  await expect(page.locator('.edge.tree')).toHaveCount(4);
  await choose(app, 'Loops');
  await expect(node(app, '%body, latch')).toBeVisible();
  await choose(app, 'Def-use');
  await expect(node(app, '%now, load')).toBeVisible();
  await choose(app, 'Call graph');
  await expect(node(app, '@main')).toBeVisible();

  const box = async () => (await node(app, '@main').boundingBox()) ?? { x: NaN, width: NaN };
  const fitted = await box();
  await app.button('Zoom out').click();
  const small = await box();
  expect(small.width).toBeLessThan(fitted.width);
  await node(app, '@main').hover();
  await page.mouse.down();
  await page.mouse.move(small.x - 50, 400);
  await page.mouse.up();
  expect((await box()).x).toBeLessThan(small.x - 50);
  await app.button('Fit').click();
  expect(await box()).toEqual(fitted);
});

test('the worklist is stepped to the fixed point, and a link holds the place', async ({ app }) => {
  const { page } = app;
  await app.open({ ...WORK, graph: 'constant-propagation', flowStep: 2 });
  const head = page
    .getByRole('row', { name: /^%head/ })
    .getByRole('cell')
    .first();
  await expect(head).toContainText('%i=0');
  await expect(node(app, '%head, visited')).toContainText('%i=0');
  await app.expectAccessible('#results');
  await app.button('To the fixed point').click();
  await expect(head).toContainText('%i=⊥');
  await expect(node(app, '%head')).toContainText('%i=⊥');
  await expect(page.getByText('This is the fixed point')).toBeVisible();

  await choose(app, 'Phi placement');
  await expect(page.getByRole('list', { name: 'Worklist' })).toHaveText('%entry%body');
  await app.button('Next step').click({ clickCount: 2 });
  await expect(page.getByText('A phi goes into %head.')).toBeVisible();
  expect(decodeLink(new URL(await app.share()).hash)).toMatchObject({
    work: { graph: 'phi-placement', flowStep: 2 },
  });
  await app.button(/^Present/).click();
  await expect(app.button(/^Stop presenting/)).toBeVisible();
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByText('Step 1 of 3')).toBeVisible();
  await page.keyboard.press('Escape');

  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(app.button('Next step')).toBeInViewport();
  await app.expectAccessible();
});

test('a hostile name stays text in the graph and in every export', async ({ app }) => {
  const { page } = app;
  const name = '"<img src=x onerror=alert(1)></text><script>&amp;"';
  const source = `define void @${name}() {\n${name}:\n  call void @${name}()\n  ret void\n}`;
  await app.open({ ...WORK, source });
  await expect(node(app, `%${name}`)).toBeVisible();
  await expect(page.locator('.graph-tab').locator('img, script')).toHaveCount(0);

  const svg = await page.evaluate(
    (text) => {
      const root = new DOMParser().parseFromString(text, 'image/svg+xml');
      const tags = new Set([...root.querySelectorAll('*')].map(({ tagName }) => tagName));
      const texts = [...root.querySelectorAll('text')].map(({ textContent }) => textContent);
      return { tags: [...tags].toSorted(), texts };
    },
    (await exported(app, 'SVG')).toString(),
  );
  expect(svg.tags).toEqual(['g', 'path', 'rect', 'style', 'svg', 'text', 'tspan']);
  expect(svg.texts).toEqual(expect.arrayContaining([`Input · @${name}`, `%${name}`]));

  const png = await exported(app, 'PNG');
  expect(png.subarray(1, 4).toString()).toBe('PNG');
  expect(png.readUInt32BE(16)).toBeGreaterThan(2 * 7 * name.length);
  expect((await exported(app, 'DOT')).toString()).toContain(
    String.raw`%\"<img src=x onerror=alert(1)></text><script>&amp;amp;\"`,
  );
});

test('the picker names the one function that Graph or Run shows @thorough', async ({
  app,
  page,
}) => {
  const source = 'define void @main() { ret void }\ndefine i8 @f() { %a = add i8 1, 2 ret i8 0 }';
  await app.open({ source, pipeline: 'dce', tab: 'graph' });
  const picker = app.functionPicker;
  await expect(picker).toHaveText('@f');
  for (const [name, shown] of Object.entries({ Run: '@main', Passes: 'Whole module' })) {
    await page.getByRole('tab', { name }).click();
    await expect(picker).toHaveText(shown);
  }
});

test('a large graph asks first, and then shows only names @thorough', async ({ app }) => {
  const blocks = Array.from({ length: 520 }, (_, n) => `b${n}:\n  br label %b${n + 1}\n`);
  await app.open({ ...WORK, source: `define void @f() {\n${blocks.join('')}b520:\n  ret void\n}` });
  await expect(app.page.getByText('521 nodes and 520 edges')).toBeVisible();
  await app.button('Draw it anyway').click();
  await expect(app.page.locator('.node')).toHaveCount(521);
  await expect(app.button('Instructions')).toHaveAttribute('aria-pressed', 'false');
});

test("a pipeline with the user's own pass is drawn from the sandbox", async ({ app }) => {
  const [pass, source] = await Promise.all(
    ['ts', 'll'].map((end) => readFile(`examples/passes/multiply-to-shift.${end}`, 'utf8')),
  );
  const pipeline = /name: '(.*)'/.exec(pass)?.[1];
  await app.page.goto(`./${encodeLink({ ...WORK, source, pipeline, pass })}`);
  await expect(canvas(app, 'Output')).toContainText('shl');
});

test('Export saves the graph that was asked for last, or says why not', async ({ app, page }) => {
  const source = 'define void @first() {\n  ret void\n}\n';
  await app.open({ source, pipeline: '', tab: 'graph' });
  const openAndExportAtOnce = async (other: string) => {
    await app.button('Export').click();
    await page.getByRole('menuitem', { name: 'SVG' }).evaluate(
      (item: HTMLElement, fragment) => {
        addEventListener('hashchange', () => queueMicrotask(() => item.click()), { once: true });
        location.hash = fragment;
      },
      encodeLink({ source: other, pipeline: '', tab: 'graph' }),
    );
  };
  const saving = page.waitForEvent('download');
  await openAndExportAtOnce(source.replace('first', 'second'));
  expect((await saving).suggestedFilename()).toBe('second-cfg.svg');
  await openAndExportAtOnce('not IR');
  await expect(app.notices).toContainText('The graph could not be saved');
});
