import { expect, test, type App } from './app';
import { NEEDS_Z3 } from './inputs';

const pair = (source: string, target: string) => `
define i8 @src(i8 %x) {
  ${source}
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  ${target}
  ret i8 %r
}`;

const BRANCHES = `
define i32 @pick(i1 %c, i32 %a, i32 %b) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %entry ]
  ret i32 %r
}`;

const verdicts = (app: App) => app.page.getByRole('region', { name: 'Verdicts' });

test('a step is tested in the background, and Z3 loads only to prove it', async ({ app, page }) => {
  const downloads: string[] = [];
  page.context().on('request', (request) => downloads.push(request.url()));
  const z3 = () => downloads.filter((url) => /z3/.test(url));
  await app.open({ source: NEEDS_Z3, pipeline: 'instsimplify' });
  await expect(app.button('Step 1: tested')).toBeVisible();
  expect(z3()).toEqual([]);

  await app.button('Step 1: tested').click();
  await expect(verdicts(app)).toContainText('proved @f step 1, instsimplify', {
    timeout: 50_000,
  });
  expect(z3()).not.toEqual([]);
  await page.getByRole('tab', { name: 'Passes' }).click();
  await expect(app.button('Step 1: proved')).toBeVisible();
});

test('while a proof takes its time, the later steps have the verdicts of their tests', async ({
  app,
  page,
}) => {
  await page.context().route(/z3.*wasm/, () => {});
  const source = NEEDS_Z3 + BRANCHES;
  await app.open({ source, pipeline: 'instsimplify,simplifycfg', tab: 'check' });
  await expect(verdicts(app)).toContainText('tested @pick step 2, simplifycfg');
  await expect(page.getByText('Checking @f…')).toBeVisible();
});

test('a wrong pair gets a counterexample, which opens in the debugger', async ({ app, page }) => {
  await app.open({ source: pair('%r = add i8 %x, 1', '%r = add nsw i8 %x, 1'), tab: 'check' });
  await expect(verdicts(app)).toContainText('the target is poison where the source returns -128');
  await expect(verdicts(app)).toContainText('%x = 127');
  await expect(verdicts(app)).toContainText('the poison comes from %r: add nsw overflows');

  await app.button('Open in the debugger').click();
  const run = page.getByRole('tabpanel', { name: 'Run' });
  await expect(run).toContainText('define i8 @tgt(i8 %x)');
  await expect(run).toContainText('%x = 127');
  await expect(run).toContainText('add nsw overflows');
});

test('a pasted module is compared with the input, once it is valid @thorough', async ({
  app,
  page,
}) => {
  await app.open({ source: BRANCHES, tab: 'check' });
  await app.button('Another module').click();
  const after = page.getByRole('textbox', { name: 'The module after the transformation' });
  await after.fill('define i32 @pick(');
  await expect(page.getByText('The second module is not valid LLVM IR. Line 1')).toBeVisible();
  await after.fill('define i32 @pick(i1 %c, i32 %a, i32 %b) {\n  ret i32 %a\n}');
  await expect(verdicts(app)).toContainText('counterexample @pick');
  await expect(verdicts(app)).toContainText('%c = false');
});

test('without Z3 the verdict is tested, and says why', async ({ app, page }) => {
  await page.context().route(/z3.*\.js/, (route) => route.abort());
  await app.open({ source: NEEDS_Z3, pipeline: 'instsimplify', tab: 'check' });
  await expect(verdicts(app)).toContainText('tested @f');
  await expect(verdicts(app)).toContainText('Z3 could not be loaded');
});

const SEVERAL = `; TEST-ARGS: -disable-undef-input

define i8 @src(i8 %x) {
  %r = sub i8 %x, %x
  ret i8 %r
}
define i8 @tgt(i8 %x) {
  ret i8 0
}

; ----------------------------------------
define i8 @src_b(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 6
  %on = icmp ult i8 %next, %n
  %both = and i1 %more, %on
  br i1 %both, label %loop, label %done
done:
  ret i8 %next
}
define i8 @tgt_b(i8 noundef %n) {
  %some = call i8 @llvm.umax.i8(i8 %n, i8 1)
  %r = call i8 @llvm.umin.i8(i8 %some, i8 6)
  ret i8 %r
}

define void @src_c(ptr %p, ptr %q) {
  store i16 1, ptr %p
  store i16 2, ptr %q
  ret void
}
define void @tgt_c(ptr %p, ptr %q) {
  store i16 2, ptr %q
  store i16 1, ptr %p
  ret void
}

; ERROR: Mismatch in memory
`;

test('every pasted pair gets a verdict, the worst first, and Try harder raises a bound', async ({
  app,
  page,
}) => {
  await app.open({ source: BRANCHES, tab: 'check' });
  await app.paste(SEVERAL);
  const headings = verdicts(app).getByRole('heading', { level: 3 });
  await expect(headings).toHaveText(['counterexample @src_c', 'bounded @src_b', 'proved @src'], {
    timeout: 50_000,
  });
  const bytes = verdicts(app).getByRole('table', { name: /^\*%p/ }).getByRole('row');
  await expect(bytes.filter({ hasText: 'source' })).toHaveText(/source\s*02\s*00/);
  await expect(bytes.filter({ hasText: 'target' })).toHaveText(/target\s*01\s*00/);

  await app.button('Try harder').click();
  await expect(page.getByRole('textbox', { name: 'Unroll' })).toHaveValue('8');
  await expect(headings).toHaveText(['counterexample @src_c', 'proved @src', 'proved @src_b']);
  await expect(app.button('Try harder')).toBeDisabled();
});
