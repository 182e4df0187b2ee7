import type { Page } from '@playwright/test';
import { encodeLink } from '../src/link/format';
import { expect, test } from './app';

const block = (info: string, text: string) => `\`\`\`${info}\n${text}\n\`\`\`\n`;
const lessonIn = (page: Page) => page.getByRole('region', { name: 'Lesson' });

test('a solved lesson reopens at its step, with its answer and verdict @thorough', async ({
  app,
  page,
}) => {
  await page.goto('./#lesson=constants&step=99');
  await lessonIn(page).getByText('An answer', { exact: true }).click();
  await app.button('Try this answer').click();
  await app.typeAtEnd('; my remark');
  await app.button(/^Check my/).click();
  await expect(lessonIn(page)).toContainText('Correct');
  const answer = await app.pipeline.inputValue();
  await app.button('Next lesson').click();
  await expect(lessonIn(page)).toContainText('Value numbering');
  await app.button('Next').click();
  await expect(app.button(/^2 of/)).toBeVisible();

  await page.reload();
  await app.button('Lessons').click();
  await expect(page.getByRole('menuitem', { name: 'Value numbering' })).toContainText('Step 2 of');
  await page.getByRole('menuitem', { name: /Constants and dead code Done/ }).click();
  await expect(lessonIn(page)).toContainText('Correct');
  await expect(lessonIn(page)).not.toContainText('before your last change');
  await expect(app.pipeline).toHaveValue(answer);
  await expect(app.editor).toContainText('; my remark');
});

test("a teacher's lesson does too, and a link with another's answer leaves it alone", async ({
  app,
  page,
}) => {
  const lessonText = [
    '# Ours\n\n## Look\n',
    block('llvm set source', 'declare void @given()'),
    '## Try\n',
    block('check input', 'CHECK: @wanted'),
  ].join('\n');
  const handedOut = `./${encodeLink({ source: '', lessonText, lessonStep: 1 })}`;
  await page.goto(handedOut);
  await app.button('Next').click();
  await app.typeAtEnd('declare void @wrong()');
  await app.button('Check my answer').click();
  await expect(lessonIn(page)).toContainText('Not yet');

  await app.open({ source: 'declare void @theirs()', lessonText, lessonStep: 2 });
  await expect(app.editor).toContainText('@theirs');
  await page.goto(handedOut);
  await expect(app.editor).toContainText('@wrong');
  await expect(lessonIn(page)).toContainText('Not yet');

  await app.open({ source: 'declare void @elsewhere()' });
  await page.reload();
  await app.button('Lessons').click();
  await page.getByRole('menuitem', { name: 'Ours Step 2 of 2' }).click();
  await expect(app.editor).toContainText('@wrong');
  await app.button('Reset this step').click();
  await expect(app.editor).not.toContainText('@wrong');
  await app.openRecent('@wrong');
  await expect(app.editor).toContainText('@wrong');
});
