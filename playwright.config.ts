import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/chromium.mjs';

const port = process.env.E2E_PORT ?? '4781';

/** The tests use the built site, so run `npm run build` first. */
export default defineConfig({
  testDir: 'e2e',
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    actionTimeout: 15_000,
    viewport: { width: 1400, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    // It would copy the whole site for each test. offline.spec.ts allows it.
    serviceWorkers: 'block',
    launchOptions: { executablePath: findChromium() },
  },
  webServer: { command: `node dist/node/cli.js serve --port ${port}`, port: Number(port) },
});
