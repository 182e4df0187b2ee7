import { expect, test } from './app';

/** Gives each tab something to show: a diff, a fault, a wrong pair, a failed check. */
const SOURCE = `; RUN: opt -passes=simplifycfg -S %s | FileCheck %s
; CHECK: select i1 %round
; CHECK: ret i16
define i8 @src(i1 %round, i8 %sum, i8 %count) {
entry:
  br i1 %round, label %up, label %divide
up:
  %more = add i8 %sum, 1
  br label %divide
divide:
  %total = phi i8 [ %more, %up ], [ %sum, %entry ]
  %mean = udiv i8 %total, %count
  ret i8 %mean
}

define i8 @tgt(i1 %round, i8 %sum, i8 %count) {
  ret i8 %sum
}
`;

const TABS: Record<string, { shows: string | RegExp; press?: string }> = {
  Passes: { shows: 'select i1 %round' },
  Graph: { shows: /udiv.*udiv/s },
  Run: { shows: /Undefined behaviour.*Call stack/s },
  Check: { shows: 'Open in the debugger' },
  Test: { shows: '1 of 2 checks passed' },
  Reduce: { press: 'Reduce', shows: /Finished.*udiv/s },
  Fuzz: { press: 'Hunt', shows: 'Finished' },
};

test('axe finds no serious violation on any tab, in either theme @thorough', async ({
  app,
  page,
}) => {
  test.setTimeout(300_000);
  const keep = [{ kind: 'contains', side: 'input', text: 'udiv' }] as const;
  await app.open({ source: SOURCE, function: '@src', keep, fuzzCount: 3 });
  const tabs = page.getByRole('tablist', { name: 'Results' }).getByRole('tab');
  await expect(tabs).toHaveText(Object.keys(TABS));

  for (const [name, { shows, press }] of Object.entries(TABS)) {
    await test.step(name, async () => {
      await tabs.getByText(name).click();
      if (press) await app.button(press).click();
      await expect(page.getByRole('tabpanel', { name })).toContainText(shows, { timeout: 40_000 });
      // What is around the tabs stays the same, so once is enough for it.
      await app.expectAccessibleInBothThemes(name === 'Passes' ? 'html' : '#results');
    });
  }

  await test.step('the diff that is left over from before an error', async () => {
    await tabs.getByText('Passes').click();
    await app.typeAtEnd('nonsense');
    await expect(page.locator('.stale')).toContainText('select i1 %round');
    await app.expectAccessibleInBothThemes();
  });

  await test.step('My pass and the pass picker', async () => {
    await page.getByRole('tab', { name: 'My pass' }).click();
    await expect(app.button('Write a pass')).toBeVisible();
    await app.button('Add pass').click();
    await expect(page.getByRole('searchbox', { name: 'Search passes' })).toBeFocused();
    await app.expectAccessibleInBothThemes('#input, .picker');
  });
});
