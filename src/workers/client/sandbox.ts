/**
 * Runs a worker where the user's pass can do no harm.
 *
 * A pass works on live IR, so the whole worker goes with it. `public/sandbox.html` holds a frame
 * with an opaque origin, which has no page and no storage to reach, under a policy that allows no
 * request. That frame only starts workers, from text that the page hands it: a window could
 * navigate, and a worker cannot. The one way out is a port, and what comes through it is data that
 * a stranger may have written. Show it as text, and never as markup.
 *
 * Clients do not use this file, but `PipelineWorker`.
 */
import { expose, transferHandlers } from 'comlink';
import { present } from '../../core/support/invariant';
import type { SandboxStart } from '../sandbox/protocol';
import type { Connection } from './worker-handle';

let opening: Promise<Window> | undefined;

async function openFrame(): Promise<Window> {
  const outer = Object.assign(document.createElement('iframe'), {
    src: 'sandbox.html',
    hidden: true,
  });
  const loaded = new Promise((resolve) => outer.addEventListener('load', resolve));
  document.body.append(outer);
  try {
    const [{ default: script }] = await Promise.all([import('virtual:sandbox-script'), loaded]);
    const inner = present(outer.contentWindow?.frames[0], 'the sandbox');
    // An opaque origin has no name to give here.
    inner.postMessage(script, '*');
    return inner;
  } catch (error) {
    outer.remove();
    opening = undefined;
    throw error;
  }
}

/** A worker in the sandbox. It can be sent messages at once, and they wait for it. */
export function startInSandbox(start: SandboxStart, onError: () => void): Connection {
  const [calls, control] = [new MessageChannel(), new MessageChannel()];
  let isEnded = false;
  control.port1.onmessage = onError;
  (opening ??= openFrame()).then((frame) => {
    if (!isEnded) frame.postMessage(start, '*', [control.port2, calls.port2]);
  }, onError);
  calls.port1.start();
  return Object.assign(calls.port1, {
    terminate(): void {
      isEnded = true;
      control.port1.postMessage('end');
      control.port1.close();
      calls.port1.close();
    },
  });
}

/**
 * comlink lets the holder of a proxy read and write whatever can be reached from it, and
 * `callback.constructor.prototype` is the page's own. So a worker may only call a callback, or let
 * go of it, and may send no proxy of its own.
 */
transferHandlers.set('proxy', {
  ...present(transferHandlers.get('proxy'), "comlink's handler of proxies"),
  serialize(callback) {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', (event) => {
      const { type, path = [] } = Object(event.data) as { type?: unknown; path?: unknown };
      const isOnItself = Array.isArray(path) && path.length === 0;
      const isAllowed = isOnItself && (type === 'APPLY' || type === 'RELEASE');
      if (!isAllowed) event.stopImmediatePropagation();
    });
    expose(callback, port1);
    return [port2, [port2]];
  },
  deserialize: () => undefined,
});
