/** The page's side of working offline: starts the service worker, and offers new releases. */
import type { MissingPart, PageMessage, StoredPart } from '../workers/offline/protocol';
import { IS_EMBEDDED } from './embedding';
import { afterFirstResults } from './first-results';
import { notify } from './notices';

function tell(worker: ServiceWorker | null, message: PageMessage): void {
  worker?.postMessage(message);
}

/** Where there is no service worker, it never answers. */
export function largeParts(kind: 'list' | 'fetch'): Promise<readonly StoredPart[]> {
  const { port1, port2 } = new MessageChannel();
  navigator.serviceWorker?.controller?.postMessage({ kind } satisfies PageMessage, [port2]);
  return new Promise((resolve) => {
    port1.addEventListener('message', ({ data }: MessageEvent<StoredPart[]>) => resolve(data));
    port1.start();
  });
}

/** Work is saved as it is typed, so the reloaded page opens on it. */
function reloadAsNewRelease({ waiting }: ServiceWorkerRegistration): void {
  // Another tab may have accepted it already.
  if (!waiting) return location.reload();
  waiting.addEventListener('statechange', () => waiting.state === 'activated' && location.reload());
  tell(waiting, { kind: 'take-over' });
}

function offerNewReleases(registration: ServiceWorkerRegistration): void {
  const offer = (): void => {
    if (!registration.waiting || !registration.active) return;
    notify({
      tone: 'offer',
      message: 'A new release of irlab is ready. Reloading keeps your work.',
      action: { label: 'Reload', run: () => reloadAsNewRelease(registration) },
    });
  };
  const follow = (): void => registration.installing?.addEventListener('statechange', offer);
  registration.addEventListener('updatefound', follow);
  follow();
  offer();
  document.addEventListener('visibilitychange', () => {
    // With no network there is nothing new to offer.
    if (!document.hidden) registration.update().catch(() => undefined);
  });
}

function reportMissing({ data: { name, purpose } }: MessageEvent<MissingPart>): void {
  const message =
    `${name} is needed for ${purpose}, and could not be downloaded. ` +
    'Use it once with a network, and it will work offline from then on.';
  notify({ tone: 'error', message });
}

export async function startWorkingOffline(): Promise<void> {
  // A visitor to somebody else's page has not asked for a copy of irlab.
  const isGuest = IS_EMBEDDED || window.top !== window;
  // Browsers give service workers only to HTTPS and localhost.
  if (isGuest || import.meta.env.DEV || !('serviceWorker' in navigator)) return;
  const { serviceWorker } = navigator;
  serviceWorker.addEventListener('message', reportMissing);
  await afterFirstResults();
  try {
    offerNewReleases(await serviceWorker.register('service-worker.js'));
  } catch (error) {
    console.warn('irlab will not work offline in this browser.', error);
    return;
  }
  const { active } = await serviceWorker.ready;
  const fetched = performance.getEntriesByType('resource').map(({ name }) => name);
  tell(active, { kind: 'started', fetched });
}
