import { randomBytes } from 'node:crypto';
import { decodeLink, encodeLink } from '../src/link/format';
import { expect, test } from './app';
import { BOTH_PASSES } from './inputs';

const LONG = `${'; some padding\n'.repeat(40_000)}; end`;
const TYPED = {
  source: 'declare void @typed()\n',
  pipeline: 'dce',
  flags: '-keep-loops=false',
  tab: 'reduce',
  keep: [{ kind: 'fails' }],
  pass: '// mine',
};
const entry = (savedAt: number, work: object, followsRunLine = false) => {
  return { version: 1, savedAt, work, followsRunLine };
};

/** As release 0.1.0 writes them, with copies and with a postscript that a later save outdated. */
const VERSION_1 = {
  '1880606241-3592730077-3014188741': entry(1798586752057, TYPED),
  '1880606241-3592730077-3014188742': entry(1798586752058, TYPED),
  '3635680056-3792489855-2245828833': entry(
    1798586759159,
    { source: '; RUN: opt -passes=gvn -S\ndeclare void @run()\n', pipeline: 'gvn', flags: '' },
    true,
  ),
  '3635680056-3792489855-2245828833 postscript': {
    after: 1798586750000,
    edits: [{ start: 0, end: 0, text: 'outdated' }],
    latest: entry(1798586750001, { source: '' }),
  },
  '798130862-3775678578-3396940158': entry(1798586756834, { source: LONG, pipeline: 'dce' }),
  '798130862-3775678578-3396940158 postscript': {
    after: 1798586756834,
    edits: [
      { start: 600_005, end: 600_005, text: ' one' },
      { start: 0, end: 0, text: '; top' },
    ],
    latest: entry(1798586758898, {
      source: '',
      pipeline: 'adce',
      step: undefined,
      rewrite: undefined,
    }),
  },
};

test('saved work of version 1 opens whole, and a tab comes back to its own', async ({
  app,
  page,
}) => {
  await page.goto('./licences.txt');
  await page.evaluate(async (records) => {
    sessionStorage.setItem('irlab-shown', '798130862-3775678578-3396940158');
    const opening = indexedDB.open('irlab');
    opening.addEventListener('upgradeneeded', () => {
      const store = opening.result.createObjectStore('work');
      for (const [key, record] of Object.entries(records)) store.put(record, key);
    });
    await new Promise((resolve) => opening.addEventListener('success', resolve));
  }, VERSION_1);
  const shown = async () => decodeLink(new URL(await app.share()).hash);
  await app.open();
  expect(await shown()).toEqual({ work: { source: `; top${LONG} one`, pipeline: 'adce' } });

  await app.button('Recent').click();
  await expect(app.recent).toHaveCount(3);
  await page.getByRole('searchbox').fill('end one');
  await expect(app.recent).toHaveText([/0\.6 MB/]);
  await page.keyboard.press('Escape');
  await app.openRecent('@typed');
  await expect(app.pipeline).toHaveValue('dce');
  expect(await shown()).toEqual({ work: TYPED });
  await app.openRecent('RUN:');
  await expect(app.editor).toContainText('@run');
  await expect(app.editor).not.toContainText('outdated');
  await app.editor.click();
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.insertText('; RUN: opt -passes=dce\n');
  await expect(app.pipeline).toHaveValue('dce');
});

/** What Chromium does with site data blocked. Its headless shell has no such setting. */
function blockSiteData() {
  const denied = () => {
    throw new DOMException('Access is denied for this document.', 'SecurityError');
  };
  for (const name of ['localStorage', 'sessionStorage']) {
    Object.defineProperty(window, name, { get: denied });
  }
  for (const name of ['request', 'query']) Reflect.set(navigator.locks, name, async () => denied());
  Reflect.set(indexedDB, 'open', () => {
    const error = new DOMException('The user denied permission.', 'UnknownError');
    const request: { error: Error; onerror?: () => void } = { error };
    setTimeout(() => request.onerror?.());
    return request;
  });
}

test('with site data blocked it runs, and says that it cannot save @thorough', async ({
  app,
  page,
}) => {
  await page.addInitScript(blockSiteData);
  await app.open();
  await expect(app.notices).toContainText('does not let irlab save');
  await app.typeAtEnd('declare void @typed()');
  await expect(app.diff).toContainText('@typed');
  await page.getByRole('separator').first().press('ArrowRight');
  await app.button('Theme').click();
  await page.getByRole('menuitemcheckbox', { name: 'Dark' }).click();
  await page.goto(`./${encodeLink({ ...BOTH_PASSES, tab: 'fuzz' })}`);
  await expect(app.notices).toContainText('Opened a link');
  await expect(app.notices).not.toContainText('Recent');
  await page.goto('./#lesson=ssa');
  await app.button('Next').click();
  await app.button('Recent').click();
  await expect(page.getByRole('dialog')).toContainText('does not let irlab save');
  await expect(app.status).toContainText('Not saved');
});

test('when storage runs short, links make room and typed work stays @thorough', async ({
  app,
  page,
  context,
  baseURL,
}) => {
  const bulky = (name: string) =>
    `; ${name}\n${randomBytes(300_000)
      .toString('base64')
      .replace(/.{100}/g, '; $&\n')}`;
  const devtools = await context.newCDPSession(page);
  const { origin } = new URL(String(baseURL));
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 2_000_000 });
  const openFile = async (name: string) => {
    const file = { name, mimeType: 'text/plain', buffer: Buffer.from(bulky(name)) };
    await page.getByLabel('File to open').setInputFiles(file);
    await expect(app.editor).toContainText(name);
  };
  await app.open({ source: bulky('linked') });
  for (const number of [1, 2, 3, 4, 5, 6]) await openFile(`own${number}.ll`);
  await expect(app.status).toContainText('Not saved: storage is full');
  await app.button('Recent').click();
  await expect(app.recent.last()).toContainText('own1.ll');

  await app.button('Delete own1.ll').click();
  await app.button('Delete own2.ll').click();
  await expect(app.recent.first()).toContainText('own6.ll');
  await expect(app.status).not.toContainText('Not saved');
});
