import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { encodeLink } from '../src/link/format';
import { expect, test } from './app';

const MINE = 'define void @mine() {\n  ret void\n}\n';
const block = (info: string, text: string) => `\`\`\`${info}\n${text}\n\`\`\`\n`;
const lessonIn = (page: Page) => page.getByRole('region', { name: 'Lesson' });

test("a lesson sets the playground, keeps its place, and loses none of the reader's text", async ({
  app,
  page,
}) => {
  await app.open({ source: MINE });
  await app.button('Lessons').click();
  await page.getByRole('menuitem', { name: 'SSA and mem2reg' }).click();
  await expect(app.editor).toContainText('@twice');
  await app.button('Next').click();
  await expect(app.pipeline).toHaveValue('mem2reg');
  await app.typeAtEnd('; a note');
  await app.button('Next').click();
  await expect(app.added.first()).toContainText('phi');
  await app.button('Undo').click();
  await expect(app.editor).toContainText('; a note');

  for (let step = 0; step < 3; step++) await app.button('Next').click();
  await expect(app.editor).toContainText('@sum');
  await page.reload();
  await expect(lessonIn(page)).toContainText('When a slot must stay');
  await app.button('Copy a link to this step').click();
  await expect.poll(() => app.clipboard()).toMatch(/\/#lesson=ssa&step=5$/);
  // Steps that were only looked at leave nothing behind.
  await app.button('Recent').click();
  await expect(app.recent.filter({ hasText: '@mine' })).toHaveCount(1);
  await expect(app.recent.filter({ hasText: '@twice' })).toHaveCount(1);
  await expect(app.recent.filter({ hasText: '@bits' })).toHaveCount(0);
});

test('a link opens an exercise, which explains a wrong answer and takes a right one', async ({
  app,
  page,
}) => {
  await page.goto('./#lesson=reading-ir&step=6');
  await app.button('Check my answer').click();
  await expect(lessonIn(page)).toContainText(/Not yet.*expected: returns/s);
  await app.expectAccessible();

  await app.paste(
    'define i32 @smaller(i32 %a, i32 %b) {\n%c = icmp sgt i32 %a, %b\n' +
      '%r = select i1 %c, i32 %b, i32 %a\nret i32 %r\n}',
  );
  await app.button('Back').click();
  await app.button('Next').click();
  await expect(app.editor).toContainText('sgt');
  await app.button('Check my answer').click();
  await expect(lessonIn(page)).toContainText('Correct');
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.expectAccessible();

  for (const width of [1920, 1280, 390]) {
    await page.setViewportSize({ width, height: 800 });
    await expect(app.button('Help')).toBeInViewport({ ratio: 1 });
    await expect(app.button('Close the lesson')).toBeInViewport({ ratio: 1 });
  }
  await page.goto('./#lesson=writing-a-pass');
  await expect(app.added.first()).toContainText('= and');
  await expect(page.getByRole('tab', { name: 'My pass', selected: true })).toBeVisible();
  await page.goto('./#lesson=loop');
  await expect(app.notices).toContainText("did you mean 'loops'");
});

test('a teacher writes a lesson, is told the line of a mistake, and shares it @thorough', async ({
  app,
  page,
  browser,
}) => {
  await app.open({ source: MINE });
  const source = block('llvm set source', 'define i8 @ours() {\n  ret i8 %no\n}');
  const text = `# Ours\n\n## First\n\n${source}`;
  const file = { name: 'ours.md', mimeType: 'text/markdown', buffer: Buffer.from(text) };
  await page.getByLabel('File to open').setInputFiles(file);
  await app.button('Edit the lesson').click();
  await expect(lessonIn(page).getByRole('button', { name: 'Line 7' })).toBeVisible();

  const markdown = page.getByLabel('Markdown of the lesson');
  const mended = `${text.replace('%no', '7')}\n## Second\n\nSome **words**.\n`;
  await markdown.fill(mended + block('set', 'pipline: dce'));
  await expect(lessonIn(page).getByRole('alert')).toContainText(/'pipeline'\?Line 15/);
  await markdown.fill(mended + block('set', 'pipeline: dce'));
  await expect(app.status).toContainText('1 pass');
  await app.expectAccessible();
  await app.button('Copy a link to this step').click();
  await expect(app.notices).toContainText('Copied');

  const student = await browser.newPage();
  await student.goto(await app.clipboard());
  await expect(lessonIn(student).locator('strong')).toHaveText('words');
  await expect(student.locator('.view-lines')).toContainText('ret i8 7');
  await student.close();

  await app.button('Close the lesson').click();
  await app.button('Recent').click();
  await expect(app.recent.filter({ hasText: 'Lesson: Ours' })).toBeVisible();
});

test("a lesson's Markdown runs nothing and loads nothing", async ({ app, page }) => {
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  const lessonText = [
    '# <img src=planted onerror=alert(1)>',
    '<script>alert(1)</script>',
    '<iframe src="planted"></iframe>',
    '![a picture](planted) [script](javascript:alert(1)) [data](data:text/html,x) [near](planted)',
    '[manual](https://example.org/) &lt;b&gt;',
  ].join('\n\n');
  await app.open({ source: '', lessonText });
  const lesson = lessonIn(page);
  await expect(lesson).toContainText('<script>alert(1)</script>');
  await expect(lesson).toContainText('a picture script data near');
  await expect(lesson.locator('img, script, iframe, b')).toHaveCount(0);
  await expect(lesson.getByRole('link')).toHaveText(['manual']);
  expect(requests.filter((url) => url.endsWith('planted'))).toEqual([]);
});

test("a lesson's pass waits for consent, and can then be an exercise", async ({ app, page }) => {
  const [pass, source] = ['ts', 'll'].map((ending) => {
    return readFileSync(`examples/passes/multiply-to-shift.${ending}`, 'utf8');
  });
  const lessonText = [
    '# A pass\n',
    block('llvm set source', source),
    block('ts set pass', `${pass}// From a stranger.`),
    block('set', `pipeline: ${/name: '(.*)'/.exec(pass)?.[1]}`),
    block('exercise', 'edit: pass'),
    block('check output', 'CHECK: = shl'),
  ].join('\n');
  await page.goto(`./${encodeLink({ source: '', lessonText })}`);
  await app.button('Check my pass').click();
  await expect(lessonIn(page)).toContainText('allow it to run');
  await app.button('Run this pass').click();
  await app.button('Check my pass').click();
  await expect(lessonIn(page)).toContainText('Correct');
});
