import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

/** The headless shell comes first because it starts pages several times faster. */
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];

/** The browser for the tests: CHROMIUM_PATH, else one on the PATH, else Playwright's own. */
export function findChromium() {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true }));
  const downloaded = existsSync(chromium.executablePath()) && chromium.executablePath();
  return [process.env.CHROMIUM_PATH, ...onPath, downloaded].find(Boolean);
}
