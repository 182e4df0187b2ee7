// The built app in Chromium: with 6 MB of IR and ten passes, and with 1 MB and -O2.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { findChromium } from '../scripts/chromium.mjs';
import { COLLECTIONS, LLVM_BIN, rustc } from './inputs.mjs';
import { IRLAB, median, report, timeProcess } from './timing.mjs';

const PIPELINE =
  'sroa,early-cse,simplifycfg,instsimplify,sccp,reassociate,gvn,loop-mssa(licm),adce,simplifycfg';
const EDITS = Number(process.env.BENCH_EDITS ?? 200);
/** Memory is first read after this many edits, when the workers have compiled their code. */
const SETTLING_EDITS = 10;
const TIMED_EDITS = 9;
const TYPING_PAUSE_SECONDS = 0.12;
const MAX_TRACE_MEGABYTES = 500;
const MAX_GROWTH = 1.2;

const show = (label, figure) => console.log(`${label.padEnd(62)}${figure.padStart(10)}`);

/** The live heaps of the page and all its workers, in megabytes. */
async function liveMemory(page) {
  for (const target of [page, ...page.workers()]) await target.evaluate(() => globalThis.gc());
  const session = await page.context().newCDPSession(page);
  const workers = [];
  session.on('Target.attachedToTarget', ({ sessionId }) => workers.push(sessionId));
  const settings = { autoAttach: true, waitForDebuggerOnStart: false, flatten: false };
  await session.send('Target.setAutoAttach', settings);
  let bytes = (await session.send('Runtime.getHeapUsage')).usedSize;
  for (const sessionId of workers) {
    const answer = new Promise((hear) => {
      session.on('Target.receivedMessageFromTarget', (event) => {
        const { id, result } = JSON.parse(event.message);
        if (event.sessionId === sessionId && id === 1) hear(result.usedSize);
      });
    });
    const message = JSON.stringify({ id: 1, method: 'Runtime.getHeapUsage' });
    await session.send('Target.sendMessageToTarget', { sessionId, message });
    bytes += await answer;
  }
  await session.detach();
  return bytes / 2 ** 20;
}

/** From each key to the frame after it, in milliseconds. */
function watchKeys() {
  globalThis.keyDelays = [];
  const note = ({ timeStamp }) => {
    const afterFrame = () => globalThis.keyDelays.push(performance.now() - timeStamp);
    requestAnimationFrame(() => setTimeout(afterFrame));
  };
  addEventListener('keydown', note, true);
}

/** Seconds from a key until the diff shows it, less the pause in which the page waits for another. */
async function editsUntilDiff(page, input) {
  const diff = page.getByRole('region', { name: 'Diff' });
  const header = input.text.indexOf('\ndefine ', input.text.length / 10) + 1;
  const line = input.text.slice(0, header).split('\n').length + 1;
  await page.locator('.view-line').first().click();
  await page.keyboard.press('Control+g');
  await page.keyboard.type(`${line}\n`, { delay: 100 });
  await page.keyboard.press('End');
  const times = [];
  for (let edit = 0; edit < TIMED_EDITS; edit++) {
    await page.keyboard.insertText(`\n  %edit${edit} = add i32 1, 2`);
    const shown = diff.evaluate(timeUntilShown, `%edit${edit} = add i32 1, 23`);
    await page.waitForTimeout(1500);
    await page.keyboard.press('3');
    times.push((await shown) / 1000 - TYPING_PAUSE_SECONDS);
  }
  return median(times);
}

/** In the page: milliseconds from the last key until the element has this text. */
function timeUntilShown(element, text) {
  return new Promise((resolve) => {
    let started;
    addEventListener('keydown', () => (started = performance.now()), true);
    const look = () => element.textContent.includes(text) && resolve(performance.now() - started);
    const everything = { subtree: true, childList: true, characterData: true };
    new MutationObserver(look).observe(element, everything);
  });
}

function isBusy(page, busy) {
  return page
    .locator(`[role=contentinfo], footer`)
    .and(page.locator(`[aria-busy=${busy}]`))
    .waitFor();
}

async function setPipeline(page, pipeline) {
  await page.locator('.view-line').first().waitFor();
  await page.getByRole('combobox', { name: 'Pipeline', exact: true }).fill(pipeline);
  await page.keyboard.press('Escape');
  await page.waitForTimeout(1000);
  await isBusy(page, false);
}

async function measure(page, address, input) {
  await page.goto(address);
  await setPipeline(page, PIPELINE);

  const started = performance.now();
  const elapsed = () => `${((performance.now() - started) / 1000).toFixed(1)} s`;
  await page.getByLabel('File to open').setInputFiles(input.path);
  await page
    .getByRole('region', { name: 'Diff' })
    .getByText(/@"?_[RZ]/)
    .first()
    .waitFor();
  show(`Chromium, ten passes, rustc -g, ${input.size}: first diff`, elapsed());
  await isBusy(page, false);
  show('  all passes on all functions', elapsed());

  const ours = await editsUntilDiff(page, input);
  const whole = [join(LLVM_BIN, 'opt'), '-S', `-passes=${PIPELINE}`, input.path];
  const theirs = median([1, 2, 3].map(() => timeProcess(whole)));
  const figures = { ours, theirs, ratio: ours / theirs, target: 0.1 };
  const isQuick = report('  an edit to one function, until its diff', figures);

  await page.keyboard.type(' ; ');
  await page.evaluate(watchKeys);
  // Each edit is a new job. It is left running long enough to be read and shown.
  const edit = async (count) => {
    for (let made = 0; made < count; made++) {
      await page.keyboard.type('x');
      await page.waitForTimeout(1500);
    }
    await isBusy(page, false);
    return liveMemory(page);
  };
  const before = await edit(SETTLING_EDITS);
  const after = await edit(EDITS);
  const delays = await page.evaluate(() => globalThis.keyDelays);
  show('  from a key to the next frame, median', `${median(delays).toFixed(0)} ms`);
  show('  at worst', `${Math.max(...delays).toFixed(0)} ms`);
  show(`  live memory after ${SETTLING_EDITS} edits`, `${before.toFixed(0)} MB`);
  show(`  and after ${EDITS} more`, `${after.toFixed(0)} MB`);
  return [isQuick, after <= before * MAX_GROWTH];
}

/** What a whole trace of -O2 keeps alive. */
async function weighLevel(page, address, input) {
  await page.goto(address);
  await setPipeline(page, 'default<O2>');
  await page.getByLabel('File to open').setInputFiles(input.path);
  await isBusy(page, true);
  await isBusy(page, false);
  const megabytes = await liveMemory(page);
  show(`Chromium, default<O2>, rustc, ${input.size}: live memory`, `${megabytes.toFixed(0)} MB`);
  return megabytes <= MAX_TRACE_MEGABYTES;
}

export async function browser() {
  const [node, cli] = IRLAB;
  const server = spawn(node, [cli, 'serve', '--port', '0']);
  const [address] = /http\S+/.exec(await once(server.stdout, 'data'));
  const args = ['--js-flags=--expose-gc'];
  const chrome = await chromium.launch({ executablePath: findChromium(), args });
  try {
    const newPage = async () => {
      const page = await chrome.newPage({
        viewport: { width: 1400, height: 900 },
        serviceWorkers: 'block',
      });
      page.setDefaultTimeout(300_000);
      return page;
    };
    const verdicts = await measure(await newPage(), address, rustc(COLLECTIONS, '-g'));
    return [...verdicts, await weighLevel(await newPage(), address, rustc(COLLECTIONS))];
  } finally {
    await chrome.close();
    server.kill();
  }
}
