/** `irlab serve -opt=PROGRAM`, with scripts that note each run and then start LLVM 22. */
import { spawn, type ChildProcess } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeLink, encodeLink, type Work } from '../src/link/format';
import { CRASHING, filling, MISCOMPILED } from '../tests/support/faults';
import { hasLlvm, LLVM_BIN } from '../tests/support/llvm';
import { test as base, expect, type App } from './app';
import { MyPass, workWith } from './my-pass-page';

base.skip(!hasLlvm, 'LLVM 22 is not installed');

class Server {
  readonly folder = mkdtempSync(join(tmpdir(), 'irlab-test-'));
  address = '';
  private process: ChildProcess | undefined;

  /** `filter` edits what the program prints, as a patch would. */
  build(name: string, filter = '') {
    const note = `case "$*" in *--version) ;; *) echo "$*" >> ${this.folder}/runs;; esac`;
    const opt = `${LLVM_BIN}/opt "$@"`;
    const run = filter ? `{ ${opt} 2>&1 >&3 | ${filter} >&2; } 3>&1 | ${filter}` : `exec ${opt}`;
    writeFileSync(join(this.folder, name), `#!/bin/sh\n${note}\n${run}\n`, { mode: 0o755 });
  }

  get runs() {
    return readFileSync(join(this.folder, 'runs'), 'utf8');
  }

  async start() {
    writeFileSync(join(this.folder, 'runs'), '');
    for (const name of ['base', 'patched']) this.build(name);
    const words = ['serve', '--port=0', '-opt=base', `-llc=${LLVM_BIN}/llc`, '-opt=patched'];
    const child = spawn(process.execPath, [join(process.cwd(), 'dist/node/cli.js'), ...words], {
      cwd: this.folder,
    });
    this.process = child;
    for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
      this.address = /http\S+/.exec(String(chunk))?.[0] ?? '';
      if (this.address) break;
    }
  }

  stop() {
    this.process?.kill();
    rmSync(this.folder, { recursive: true });
  }
}

const test = base.extend<{ server: Server }>({
  server: async ({ app }, use) => {
    const server = new Server();
    await server.start();
    await app.page.goto(server.address);
    await app.ready();
    await use(server);
    server.stop();
  },
});

const engineOf = (app: App) => app.page.getByRole('combobox', { name: 'Engine', exact: true });
const barOf = (app: App) => app.page.getByRole('region', { name: 'Command' });
const tab = (app: App, name: string) => app.page.getByRole('tab', { name }).click();

async function follow(app: App, work: Work) {
  await app.page.evaluate((hash) => void (location.hash = hash), encodeLink(work));
  await expect(app.page).not.toHaveURL(/#/);
}

async function runInBase(app: App, work: Work) {
  await follow(app, work);
  await engineOf(app).selectOption('build-1');
}

test('a wrong step is named, and one button gives a report whose link needs no build', async ({
  app,
  server,
}) => {
  test.slow();
  await runInBase(app, {
    source: filling(3) + MISCOMPILED,
    pipeline: 'sroa,lower-atomic,simplifycfg',
  });
  await expect(app.status).toContainText(/Engine: LLVM 22\.\S+ \(base\)/);
  await expect(barOf(app)).toContainText('simplifycfg miscompiles @pick');
  await app.button('Reduce and report').click();
  await expect(app.page.getByRole('region', { name: 'Bug report' })).toBeVisible({
    timeout: 150_000,
  });
  await app.expectAccessible();
  await app.button('Copy bug report').click();
  const report = await app.clipboard();
  expect(report).toMatch(
    /LLVM version 22[^]*opt -S -passes=simplifycfg reduced.ll[^]*counterexample/,
  );
  expect(report).not.toContain('@fill');

  // The site of the other tests has no build.
  await app.page.goto(`./${/\(http[^#]*(#.*)\)/.exec(report)?.[1]}`);
  await expect(app.page.getByRole('region', { name: 'Verdicts' })).toContainText(/counterexample/i);
  expect(server.runs).toContain('-passes=simplifycfg');
});

test(
  'in a module too large to dump, the wrong pass is found by bisection',
  { tag: '@thorough' },
  async ({ app, server }) => {
    test.slow();
    await runInBase(app, { source: filling(120) + MISCOMPILED, pipeline: 'default<O2>' });
    await expect(barOf(app)).toContainText('simplifycfg miscompiles @pick', { timeout: 120_000 });
    await expect
      .poll(() => server.runs, { timeout: 60_000 })
      .toContain('-print-before-pass-number');
  },
);

test('text from a link waits for a click, and the token is in no link @thorough', async ({
  app,
  server,
}) => {
  expect(app.page.url()).not.toContain('token');
  const work = { source: filling(1), pipeline: 'sroa', engine: 'build-1', tab: 'test' } as const;
  await follow(app, { ...work, source: `; RUN: opt -passes=dce %s\n${work.source}` });
  await expect(barOf(app)).toContainText('will be given to a program on your computer');
  await app.typeAtEnd('; edited');
  await expect(app.page.getByText('The test has not run')).toBeVisible();
  await tab(app, 'Fuzz');
  await app.button('Hunt').click();
  await expect(app.page.getByText('Cannot hunt')).toBeVisible();
  expect(server.runs).toBe('');

  await app.button(/^Run it in LLVM/).click();
  await tab(app, 'Passes');
  await expect(app.removed.first()).toContainText('alloca');
  const link = await app.share();
  expect(link + JSON.stringify(decodeLink(new URL(link).hash))).not.toContain(
    server.address.split('=')[1],
  );

  await follow(app, { ...work, pipeline: 'gvn' });
  await expect(app.button(/^Run it in LLVM/)).toBeVisible();
  await app.open(work);
  await expect(barOf(app)).toContainText('a build of LLVM that the page does not have');
  expect(server.runs).not.toContain('gvn');
});

test('a lesson waits for a click too, and a user’s pass cannot reach the build @thorough', async ({
  app,
  server,
}) => {
  await runInBase(app, { source: filling(1), pipeline: 'sroa' });
  await expect(app.removed.first()).toContainText('alloca');
  const lessonText = '# A lesson\n\n## A step\n\n```set\npipeline: gvn\n```\n';
  await app.page.evaluate(
    (hash) => void (location.hash = hash),
    encodeLink({ source: '', lessonText }),
  );
  await expect(app.pipeline).toHaveValue('gvn');
  await expect(app.button(/^Run it in LLVM/)).toBeVisible();
  expect(server.runs).not.toContain('gvn');

  // Even a pass that is told the token cannot use it.
  const [site, token] = server.address.split('#token=');
  const job = JSON.stringify({ command: ['opt-1', '-passes=licm'], input: '', seconds: 9 });
  await follow(
    app,
    workWith(`const request = new (globalThis as any).XMLHttpRequest();
    request.open('POST', '${site}llvm/run', false);
    request.setRequestHeader('Authorization', 'Bearer ${token}');
    try { request.send('${job}'); } catch { console.log('no way out'); }`),
  );
  const myPass = new MyPass(app.page);
  await myPass.runButton.click();
  await expect(myPass.console).toContainText('no way out');
  expect(server.runs).not.toContain('licm');
});

test('a patch is compared with its base, and a rebuild needs only another run @thorough', async ({
  app,
  server,
}) => {
  await runInBase(app, { source: filling(1), pipeline: 'sroa' });
  await app.button('Compare').click();
  await expect(app.page.getByText('both give the same')).toBeVisible();
  server.build('patched', "sed 's/= mul/= add/'");
  await app.button('Run again').click();
  await expect(app.added).toContainText(['add i32']);
  await expect(barOf(app)).toContainText(/the second from LLVM \S+ \(patched\)/);
  await app.button('Compare').click();
  await expect(engineOf(app)).toHaveValue('build-1');
});

test('a crash and a flag that the server refuses are both explained @thorough', async ({
  app,
  server,
}) => {
  await runInBase(app, { source: CRASHING, pipeline: 'nary-reassociate' });
  await expect(barOf(app)).toContainText(/nary-reassociate crashes on @empty.*SIGFPE/s);
  await expect(app.diff).toContainText('@empty');
  await app.expectAccessible('.pipeline-bar');
  await app.button('Flags').click();
  await app.page.getByRole('combobox', { name: 'Flags of opt' }).fill('-load=x.so');
  await expect(barOf(app)).toContainText('a page may not give -load=x.so');
  expect(server.runs).not.toContain('-load');
});

test(
  'Graph, Run, Test and Fuzz work on a pass that irlab lacks',
  { tag: '@thorough' },
  async ({ app, server }) => {
    const source = `; RUN: opt -S -passes=lower-atomic %s | FileCheck %s\n; CHECK-NOT: fence seq
define i32 @main() {\n  fence seq_cst\n  ret i32 42\n}\n`;
    await runInBase(app, { source, fuzzCount: 3 });
    await expect(app.removed).toContainText(['fence']);
    await tab(app, 'Graph');
    await expect(app.page.getByRole('tabpanel', { name: 'Graph' })).toContainText('ret i32 42');
    await tab(app, 'Run');
    await expect(app.page.getByRole('tabpanel', { name: 'Run' })).toContainText('42');
    await tab(app, 'Test');
    await expect(app.page.locator('.test-verdict')).toContainText(/pass/i);
    await tab(app, 'Fuzz');
    const before = server.runs;
    await app.button('Hunt').click();
    await expect(app.page.getByText(/The pipeline changed none|No fault showed/)).toBeVisible();
    expect(server.runs.slice(before.length).match(/lower-atomic/g)?.length).toBeGreaterThan(3);
  },
);

test(
  'a failure of llc on Machine IR is reduced and reported',
  { tag: '@thorough' },
  async ({ app, server }) => {
    const source = `---\nname: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $vgpr0\n    %1:_(s32) = G_ADD %0, %0
    %2:_(s7) = G_TRUNC %1\n    %3:_(s7) = G_FADD %2, %2\n    %4:_(s32) = G_ANYEXT %3\n    $vgpr0 = COPY %4\n...\n`;
    await follow(app, { source });
    await expect(app.page.getByRole('combobox', { name: 'Machine pass' })).toBeVisible();
    await engineOf(app).selectOption('build-1');
    await expect(barOf(app)).toContainText('unable to legalize');
    await app.button('Reduce and report').click();
    const report = app.page.getByRole('textbox', { name: 'The report in Markdown' });
    await expect(report).toHaveValue(/llc -mtriple=amdgcn -run-pass=legalizer reduced.mir/, {
      timeout: 50_000,
    });
    expect(server.runs).toBe('');
  },
);
