import { expect, test } from './app';

const SOURCE = `declare void @log(i32)
define i32 @_Z6reporti(i32 %level) {
entry:
  %twice = shl i32 %level, 1
  %quiet = icmp eq i32 %level, 0
  br i1 %quiet, label %done, label %loud
loud:
  call void @log(i32 1)
  call void @log(i32 2)
  call void @log(i32 3)
  br label %done
done:
  ret i32 %twice
}
define i32 @small(i32 %n) optsize {
  %r = call i32 @_Z6reporti(i32 %n)
  ret i32 %r
}
define i32 @fast(i32 %n) {
  %r = call i32 @_Z6reporti(i32 %n)
  ret i32 %r
}
`;

test('a call that is not inlined has an account', async ({ app }) => {
  await app.open({ source: SOURCE, pipeline: 'inline', function: '@small' });
  await expect(app.reasons).toContainText('it costs 85, and the threshold is 50');
  await app.button('Account').click();
  await expect(app.reasons.getByRole('row', { name: '3 calls 105' })).toBeVisible();
  await expect(app.reasons.getByRole('row', { name: '@small is optsize −175' })).toBeVisible();
});

test('a value is followed from its caller back into the callee, and out again', async ({
  app,
  page,
}) => {
  await app.open({ source: SOURCE, pipeline: 'inline', function: '@fast' });
  await app.added.getByText('%twice.i').first().click();
  await app.button('Follow %twice in report(int)').click();
  await expect(app.functionPicker).toContainText('report(int)');
  await app.button('Follow %twice.i in @fast').click();
  await expect(app.functionPicker).toContainText('@fast');
  await expect(page.getByRole('region', { name: 'History of a value' })).toContainText(
    'Following %twice.i',
  );
});

test('the call graph marks inlined calls, and has the names of the source', async ({
  app,
  page,
}) => {
  await app.open({ source: SOURCE, pipeline: 'inline', tab: 'graph', graph: 'calls' });
  await expect(page.getByRole('button', { name: 'report(int)' })).toHaveCount(2);
  await expect(page.locator('.edge.inlined')).toHaveText(['inlined', 'inlined']);
});
