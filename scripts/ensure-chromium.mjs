// Makes sure that the browser tests have a Chromium, installing one if it can.
import { spawnSync } from 'node:child_process';
import { findChromium } from './chromium.mjs';

const run = (command) => spawnSync(command, { shell: true, stdio: 'inherit' });

if (!findChromium()) run('npx playwright install --no-shell chromium');
if (!findChromium() && process.getuid?.() === 0) {
  run('apt-get update && apt-get install -y --no-install-recommends chromium-headless-shell');
}
if (!findChromium()) {
  console.error(
    'The browser tests need Chromium, and it could not be installed. Install it (on Debian or\n' +
      'Ubuntu: sudo apt-get install chromium), or set CHROMIUM_PATH to a Chromium or Chrome.',
  );
  process.exit(1);
}
