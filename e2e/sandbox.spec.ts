// Each probe runs twice: in a user's pass, and as a control in the engine's ordinary worker. The
// `app` fixture is not used, because it fails a test on the very refusals that these are after.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test, type Page } from '@playwright/test';
import { App } from './app';
import { MyPass, workWith } from './my-pass-page';

/** JavaScript that tries each expression, and gives the names of those that came out true. */
function probeOf(attempts: Record<string, string>) {
  const entries = Object.entries(attempts).map(([name, code]) => {
    return `(async () => (${code}) && '${name}')().catch(() => false)`;
  });
  return `Promise.all([${entries.join()}]).then((all) => all.filter(Boolean).join())`;
}

async function inOrdinaryWorker(page: Page, probe: string) {
  await new App(page).open();
  const worker = page.workers().find((candidate) => candidate.url().includes('engine.worker'));
  return worker?.evaluate(probe);
}

/** A pass cannot wait, so it starts the probe, and a later run of it logs what came of that. */
async function inPass(page: Page, probe: string) {
  const mine = new MyPass(page);
  const start = `globalThis.probe ??= (0, eval)(${JSON.stringify(probe)})
    .then((names) => (globalThis.outcome = 'reached [' + names + ']'));`;
  await mine.openAndRun(workWith('console.log(globalThis.outcome);', start));
  let pipeline = 'mine';
  await expect(async () => {
    await new App(page).pipeline.fill((pipeline += ',dce'));
    await expect(mine.console).toContainText('reached [', { timeout: 2000 });
  }).toPass();
  return /reached \[(.*)\]/.exec(await mine.console.innerText())?.[1];
}

test('a pass cannot reach the network', async ({ page }) => {
  const heard = new Set<string>();
  let connections = 0;
  const server = createServer((request, response) => {
    heard.add(`${request.url}`.slice(1));
    const type = request.url === '/events' ? 'text/event-stream' : 'text/javascript';
    const headers = { 'Access-Control-Allow-Origin': '*', 'Content-Type': type };
    response.writeHead(200, { ...headers, Connection: 'close' }).end('\n');
  });
  server.on('connection', () => connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const at = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const settled = (thing: string) =>
    `await new Promise((end) => Object.assign(${thing}, { onerror(event) { event.preventDefault(); this.close?.(); end(); }, onmessage: end }))`;
  const nested = (code: string) =>
    settled(`new Worker(URL.createObjectURL(new Blob([${JSON.stringify(code)}])))`);
  const attempts = {
    fetch: `await fetch('http://${at}/fetch', { mode: 'no-cors' })`,
    xhr: `((r) => (r.open('GET', 'http://${at}/xhr', false), r.send()))(new XMLHttpRequest())`,
    socket: settled(`new WebSocket('ws://${at}/socket')`),
    events: settled(`new EventSource('http://${at}/events')`),
    import: `await import('http://${at}/import')`,
    font: `await new FontFace('f', 'url(http://${at}/font)').load()`,
    nested: nested(`fetch('http://${at}/nested').finally(() => postMessage(0))`),
    // The control's worker is a module, and only a classic one has importScripts.
    scripts: nested(`importScripts('http://${at}/scripts'); postMessage(0)`),
  };
  const probe = probeOf({ ...attempts, direct: `importScripts('http://${at}/direct')` });
  try {
    await inPass(page, probe);
    expect(connections).toBe(0);
    await page.getByRole('button', { name: 'Remove the pass' }).click();
    await inOrdinaryWorker(page, probe);
    expect([...heard].sort()).toEqual(Object.keys(attempts).sort());
  } finally {
    server.close().closeAllConnections();
  }
});

test('a pass cannot reach the saved work', async ({ page }) => {
  const attempts = {
    indexedDB: `(await indexedDB.databases()).some(({ name }) => name === 'irlab')`,
    open: `await new Promise((ok, no) => Object.assign(indexedDB.open('irlab'), { onsuccess: ok, onerror: no }))`,
    caches: 'await caches.keys()',
    files: 'await navigator.storage.getDirectory()',
  };
  expect(await inOrdinaryWorker(page, probeOf(attempts))).toBe(Object.keys(attempts).join());
  expect(await inPass(page, probeOf(attempts))).toBe('');
});

test('a pass cannot reach the page', async ({ page }) => {
  await page.addInitScript(() => {
    if (self !== top) return;
    const channel = new BroadcastChannel('door');
    channel.onmessage = () => channel.postMessage('open');
  });
  const attempts = {
    origin: `origin !== 'null'`,
    channel: `await new Promise((end) => {
      Object.assign(new BroadcastChannel('door'), { onmessage: end }).postMessage('knock');
      setTimeout(end, 1500);
    })`,
  };
  const probe = probeOf({ ...attempts, window: 'self.document ?? self.parent ?? self.top' });
  expect(await inOrdinaryWorker(page, probe)).toBe(Object.keys(attempts).join());
  expect(await inPass(page, probe)).toBe('');
});

test("the engine's callback leads nowhere, and takes only sound events", async ({ page }) => {
  const top = `const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (...words) {
    if (words[0].type !== 'APPLY') return post.apply(this, words);
    const raw = (value) => ({ type: 'RAW', value });
    post.call(this, { id: 1, type: 'SET', path: ['__proto__', 'planted'], value: raw(true) });
    const event = { kind: 'command', command: { pipeline: {}, flags: '' } };
    post.call(this, { id: 2, type: 'APPLY', path: [], argumentList: [raw(event)] });
  };`;
  await new MyPass(page).openAndRun(workWith('', top));
  // That the second message arrived shows that the first was sent the right way.
  await expect(page.getByText('The pass has damaged the engine')).toBeVisible();
  expect(await page.evaluate(() => 'planted' in Function.prototype)).toBe(false);
  await expect(new App(page).pipeline).toHaveValue('mine');
});
