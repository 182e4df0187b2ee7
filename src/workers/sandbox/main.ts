/** Every worker in the sandbox starts here. `build/sandbox.ts` makes one script of it all. */
import { passesOf } from '../../plugin/load';
import { holdUserPass } from '../shared/user-pass';
import { USER_PASS_FILE, type SandboxStart } from './protocol';

/** The workers that run pipelines. */
const WORKERS = import.meta.glob('../*/{engine,check,debugger,reduce,graph,fuzz,lesson}.worker.ts');

async function start({ data, ports: [port] }: MessageEvent<SandboxStart>): Promise<void> {
  // A worker's file talks through its global scope, which from now on stands for the port.
  self.postMessage = port.postMessage.bind(port) as typeof self.postMessage;
  await WORKERS[`../${data.name}/${data.name}.worker.ts`]();
  holdUserPass({ name: USER_PASS_FILE, text: data.pass }, passesOf);
  port.onmessage = (event) => self.dispatchEvent(new MessageEvent('message', { data: event.data }));
}

self.addEventListener('message', (event) => void start(event).catch(reportError), { once: true });
