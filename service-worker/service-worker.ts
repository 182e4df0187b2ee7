/**
 * Keeps the site in the browser, so that it works with no network.
 *
 * All releases share one cache. A file under `assets/` has its content's hash in its name, so the
 * files of two releases lie side by side, and a page of the old one finds its own there after the
 * new one has taken over. They are deleted only when no such page can be open.
 */
import { cacheNames, clientsClaim } from 'workbox-core';
import { PrecacheController, PrecacheRoute, type PrecacheEntry } from 'workbox-precaching';
import { registerRoute } from 'workbox-routing';
import { CacheFirst } from 'workbox-strategies';
import type { MissingPart, PageMessage, StoredPart } from '../src/workers/offline/protocol';
import { LARGE_PARTS, largePartAt } from './large-parts';

/** The build writes the list of the site's files in place of `self.__WB_MANIFEST`. */
declare const self: ServiceWorkerGlobalScope & { readonly __WB_MANIFEST: PrecacheEntry[] };

const addressOf = (path: string): string => new URL(path, self.registration.scope).href;

const files: PrecacheEntry[] = self.__WB_MANIFEST;
const largeFiles = files.map(({ url }) => addressOf(url)).filter(largePartAt);
const precache = new PrecacheController();
precache.addToCacheList(files.filter(({ url }) => !largePartAt(url)));

const keptOnceUsed = new CacheFirst({
  cacheName: cacheNames.precache,
  matchOptions: { ignoreVary: true },
});

/** The tabs and frames that show this copy of irlab. */
async function openPages(): Promise<WindowClient[]> {
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const { scope } = self.registration;
  return windows.filter(({ url }) => url.startsWith(scope) && url !== addressOf('sandbox.html'));
}

async function serveAsset(event: ExtendableEvent, request: Request): Promise<Response> {
  try {
    return await keptOnceUsed.handle({ event, request });
  } catch {
    const part = largePartAt(request.url);
    if (part) {
      const missing: MissingPart = { name: part.name, purpose: part.purpose };
      for (const page of await openPages()) page.postMessage(missing);
    }
    return Response.error();
  }
}

async function keepPartsInUse(event: ExtendableEvent, fetched: readonly string[]): Promise<void> {
  const used = largeFiles.filter((file) => {
    return fetched.some((url) => largePartAt(file)?.worker.test(url));
  });
  await Promise.allSettled(used.map((request) => keptOnceUsed.handle({ event, request })));
}

async function reportParts(event: ExtendableMessageEvent, fetches: boolean): Promise<void> {
  if (fetches)
    await Promise.allSettled(
      largeFiles.map((url) => keptOnceUsed.handleAll({ event, request: url })[1]),
    );
  const kept = (await (await caches.open(cacheNames.precache)).keys()).map(({ url }) => url);
  const parts = LARGE_PARTS.map(({ name, purpose, file }): StoredPart => {
    return {
      name,
      purpose,
      isStored: largeFiles.every((url) => !file.test(url) || kept.includes(url)),
    };
  });
  event.ports[0].postMessage(parts);
}

/** The page that has just started is of this release. Any other might not be. */
async function deleteOldReleases(): Promise<void> {
  const cache = await caches.open(cacheNames.precache);
  const [kept, pages] = [await cache.keys(), await openPages()];
  const { installing, waiting } = self.registration;
  if (installing || waiting || pages.length > 1) return;
  const current = new Set([...precache.getURLsToCacheKeys().values(), ...largeFiles]);
  await Promise.all(kept.filter(({ url }) => !current.has(url)).map((old) => cache.delete(old)));
}

registerRoute(new PrecacheRoute(precache, { ignoreURLParametersMatching: [/./] }));
registerRoute(
  ({ url }) => url.href.startsWith(addressOf('assets/')),
  ({ event, request }) => serveAsset(event, request),
);

clientsClaim();
self.addEventListener('install', (event) => void precache.install(event));
self.addEventListener('message', (event) => {
  const message = event.data as PageMessage;
  if (message.kind === 'take-over') event.waitUntil(self.skipWaiting());
  else if (message.kind !== 'started')
    event.waitUntil(reportParts(event, message.kind === 'fetch'));
  else event.waitUntil(Promise.all([keepPartsInUse(event, message.fetched), deleteOldReleases()]));
});
