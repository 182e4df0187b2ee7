import { expect, test } from './app';

const withHardSpaces = (text: string) => text.replaceAll(' ', '\u00a0');

const REPORT = `The two calls are not merged. Run \`opt -passes=simplifycfg -S bug.ll\` on this:

\`\`\`llvm
${withHardSpaces(`define i32 @pick(i1 %up) #0 {
entry:
  br i1 %up, label %high, label %done, !dbg !7
high:
  br label %done
done:
  %level = phi i32 [ 9, %high ], [ 2, %entry ]
  call void @show(i32 %level)
  ret i32 %level
}`)}
\`\`\`

I expected something like:

\`\`\`
define i32 @expected() {
  ret i32 9
}
\`\`\`
`;

test('a damaged bug report is repaired and runs, and one Undo brings it back', async ({
  app,
  page,
}) => {
  await app.open();
  await app.paste(REPORT);
  const repairs = page.getByRole('list', { name: 'Repairs' });
  await expect(repairs).toContainText('Replaced non-breaking spaces');
  await expect(repairs).toContainText('Declared @show');
  await expect(app.pipeline).toHaveValue('simplifycfg');
  await expect(app.added.filter({ hasText: 'select i1 %up, i32 9, i32 2' })).toBeVisible();
  await app.expectAccessible();

  await app.button('block 1 of 2').click();
  await page.getByRole('menuitemcheckbox', { name: '@expected' }).click();
  await expect(app.diff).toContainText('@expected');

  await app.button('Undo repairs').click();
  await expect(app.editor).toContainText('The two calls are not merged');
  await expect(app.status).toContainText('Error on line 1');
  await expect(repairs).toHaveCount(0);
});

test('an opened file is repaired, or said to be something else @thorough', async ({
  app,
  page,
}) => {
  const open = (name: string, buffer: Buffer) =>
    page.getByLabel('File to open').setInputFiles({ name, buffer, mimeType: 'text/plain' });
  await app.open();
  await open('mail.txt', Buffer.from('> define void @f() {\n>   ret void\n> }\n'));
  await expect(page.getByText('Repaired 1 thing')).toBeVisible();
  await open('a.c', Buffer.from('int main(void) { return 0; }\n'));
  await expect(page.getByRole('combobox', { name: 'Language' })).toHaveValue('c');
  await open('a.bc', Buffer.from([0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0]));
  await expect(app.notices).toContainText('a.bc is bitcode that LLVM 22 cannot read', {
    timeout: 45_000,
  });
});

test('the dumps of a log are the steps', async ({ app }) => {
  const dump = (pass: string, body: string) =>
    `; *** IR Dump After ${pass} on f ***\ndefine i8 @f(i8 %x) #0 {\n${body}\n}\n`;
  await app.open();
  await app.paste(
    dump('SROAPass', '  %y = mul i8 %x, 2\n  ret i8 %y') +
      dump('MyOwnPass', '  %y = shl i8 %x, 1\n  ret i8 %y') +
      dump('LastPass', '  ret i8 0'),
  );
  await expect(app.status).toContainText('Log · 1 function');
  await app.stepRows.filter({ hasText: 'MyOwnPass' }).click();
  await expect(app.added).toHaveText(['  %y = shl i8 %x, 1']);

  await app.button("Open this step's IR").click();
  await expect(app.status).toContainText('Valid · 1 function');
  await expect(app.editor).toContainText('shl');
});

test('a paste into a text is repaired only if the rest stays as it was', async ({ app, page }) => {
  const pasteAtEnd = async (name: string) => {
    const text = `define void @${name}() {\n  call void @${name}.helper()\n  ret void\n}\n`;
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await page.keyboard.press('ControlOrMeta+v');
  };
  await app.open({ source: 'declare void @mine()\n' });
  await app.typeAtEnd('\n');
  await pasteAtEnd('first');
  await expect(page.getByRole('list', { name: 'Repairs' })).toContainText('Declared @first.helper');

  await app.typeAtEnd('half a thought \n');
  await pasteAtEnd('second');
  await expect(app.button('Repair all')).toBeVisible();
  await expect(app.editor).toContainText('half a thought');
  await app.button('Repair all').click();
  await expect(app.status).toContainText('Valid · 2 functions');
});
