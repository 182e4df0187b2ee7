import type { Page } from '@playwright/test';
import { expect, test } from './app';
import { BOTH_PASSES } from './inputs';

function engineOf(page: Page) {
  const worker = page.workers().find((candidate) => candidate.url().includes('engine.worker'));
  if (!worker) throw new Error('the engine has no worker');
  return worker;
}

/** Plants a fault that strikes when a pass names a new value `%blue.sink`, as gvn-sink will. */
function sabotage(page: Page, fault: 'throw' | 'spin') {
  return engineOf(page).evaluate((kind) => {
    const set: typeof Map.prototype.set = Reflect.get(Map.prototype, 'set');
    Map.prototype.set = function (key, value) {
      if (key === 'blue.sink' && kind === 'throw') throw new Error('planted fault');
      if (key === 'blue.sink') for (;;);
      return set.call(this, key, value);
    };
  }, fault);
}

test('a dead worker is replaced at the next edit @thorough', async ({ app, page }) => {
  await app.open(BOTH_PASSES);
  await engineOf(page).evaluate(() => void setTimeout(() => close()));
  await app.typeAtEnd('define void @after() { ret void }');
  await expect(app.status).toContainText('Valid · 2 functions');
  await expect(app.added.filter({ hasText: 'select' })).toBeVisible();
});

test('a pass that crashes is named, and the steps before it stay', async ({ app, page }) => {
  await app.open({ ...BOTH_PASSES, pipeline: 'simplifycfg' });
  await sabotage(page, 'throw');
  await app.pipeline.fill('nary-reassociate,gvn-sink,simplifycfg');
  await expect(page.getByText('gvn-sink crashed on @paint')).toBeVisible();
  await expect(app.step('nary-reassociate')).toBeEnabled();
  await expect(app.step('simplifycfg')).toBeDisabled();
});

test('a pass that hangs can be stopped, is named, and the steps before it stay', async ({
  app,
  page,
}) => {
  await app.open({ ...BOTH_PASSES, pipeline: 'simplifycfg' });
  await sabotage(page, 'spin');
  await app.pipeline.fill('nary-reassociate,gvn-sink');
  await expect(app.status).toContainText('Running gvn-sink');
  await app.button('Stop').click();
  await expect(page.getByText('gvn-sink stopped responding')).toBeVisible();
  await expect(app.step('nary-reassociate')).toBeEnabled();

  await app.button('Run again').click();
  await expect(app.reasons).toContainText('Sank');
});

test('a newer edit supersedes a job that is stuck @thorough', async ({ app, page }) => {
  await app.open({ ...BOTH_PASSES, pipeline: 'simplifycfg' });
  await sabotage(page, 'spin');
  await app.pipeline.fill('gvn-sink');
  await expect(app.status).toContainText('Running gvn-sink');
  await app.pipeline.fill('gvn-sink,simplifycfg');
  await expect(app.added.filter({ hasText: 'select' })).toBeVisible();
});
