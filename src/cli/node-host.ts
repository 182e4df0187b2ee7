import { readdir } from 'node:fs/promises';
import { solveInProcess } from '../in-process-solver';
import type { Host } from '../tools/tool';
import { readAll, readText, refusal, writeText } from './files';
import { readSomeStdin, showStatus, writeStderr, writeStdout } from './streams';
import { loadPlugins } from '../plugin';

export const nodeHost: Host = {
  solve: solveInProcess,
  loadPlugins,
  readStdin: () => readAll(process.stdin).catch(refusal('read standard input')),
  readSomeStdin,
  readFile: readText,
  writeFile: writeText,
  filesIn: (path) => readdir(path, { recursive: true }).catch(() => undefined),
  stdout: writeStdout,
  stderr: writeStderr,
  status: showStatus,
  runProgram: async (job) => (await import('./programs')).runProgram(job),
  startHunter(plan) {
    const started = import('./threads').then(({ startHunter }) => startHunter(plan));
    return {
      ready: started.then(({ ready }) => ready),
      end: () => void started.then(({ end }) => end?.()),
    };
  },
  startTesters: async (...all) => (await import('./threads')).startTesters(...all),
};
