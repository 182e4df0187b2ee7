import type { PluginOption } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { firstVisitBudget } from './first-visit.ts';
import { fileSizeLimit } from './large-files.ts';
import { licences, noteBundledPackages } from './licences.ts';

const offline = VitePWA({
  strategies: 'injectManifest',
  srcDir: 'service-worker',
  filename: 'service-worker.ts',
  // `src/state/offline.ts` registers it, after the first diff.
  injectRegister: false,
  includeManifestIcons: false,
  integration: { configureCustomSWViteBuild: (config) => void (config.logLevel = 'warn') },
  injectManifest: {
    rollupFormat: 'iife',
    // Every file is listed. The service worker sets the large parts aside.
    globPatterns: ['**/*'],
    globIgnores: ['service-worker.js', 'manifest.webmanifest'],
    maximumFileSizeToCacheInBytes: Number.MAX_SAFE_INTEGER,
  },
  manifest: {
    name: 'irlab',
    short_name: 'irlab',
    description: 'Run LLVM passes in your browser, and see what each rewrite did and why.',
    theme_color: '#4f55d9',
    icons: [
      { src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' },
      { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
      { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
    ],
  },
});

/** What turns the bundle into a release. */
export const release: PluginOption[] = [
  noteBundledPackages,
  licences,
  offline,
  firstVisitBudget,
  fileSizeLimit,
];
