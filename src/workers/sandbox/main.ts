/** Every worker in the sandbox starts here. `build/sandbox.ts` makes one script of it all. */
import { expose } from 'comlink';
import { passesOf } from '../../plugin/load';
import { CheckEngine } from '../check/checker';
import { Runner } from '../debugger/runner';
import { Engine } from '../engine/engine';
import { fuzzer } from '../fuzz/fuzzer';
import { examiner } from '../lesson/examiner';
import { reducer } from '../reduce/reducer';
import { holdUserPass } from '../shared/user-pass';
import { USER_PASS_FILE, type SandboxedWorker, type SandboxStart } from './protocol';

const APIS: Readonly<Record<SandboxedWorker, () => object>> = {
  engine: () => new Engine(),
  check: () => new CheckEngine(),
  debugger: () => new Runner(),
  reduce: () => reducer,
  fuzz: () => fuzzer,
  lesson: () => examiner,
};

function start({ data, ports: [port] }: MessageEvent<SandboxStart>): void {
  expose(APIS[data.name](), port);
  holdUserPass({ name: USER_PASS_FILE, text: data.pass }, passesOf);
}

self.addEventListener('message', start, { once: true });
