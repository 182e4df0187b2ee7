import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { solveInProcess } from '../in-process-solver';
import { ToolError, type Host } from '../tools/tool';

function refusal(action: string, path: string): (error: Error) => never {
  return (error) => {
    // Node's message is "ENOENT: no such file or directory, open 'x'".
    const cause = /^\w+: ([^,]*)/.exec(error.message)?.[1] ?? error.message;
    throw new ToolError(`cannot ${action} '${path}': ${cause}`);
  };
}

const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** Renaming a file over a device such as `/dev/null` would replace the device. */
async function replaceFile(path: string, text: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) return writeFile(path, text);
  const { default: writeAtomically } = await import('write-file-atomic');
  return writeAtomically(path, text, { fsync: false });
}

const ERASE_LINE = '\r\x1b[K';
let showsStatus = false;

function clearStatus(): void {
  if (showsStatus) process.stderr.write(ERASE_LINE);
  showsStatus = false;
}

export const nodeHost: Host = {
  solve: solveInProcess,
  runsPlugins: true,
  readStdin: () => buffer(process.stdin).then(decode),
  readFile: (path) => readFile(path).then(decode, refusal('read', path)),
  writeFile: (path, text) => writeFile(path, text).catch(refusal('write', path)),
  filesIn: (path) => readdir(path, { recursive: true }).catch(() => undefined),
  replaceFile: (path, text) => replaceFile(path, text).catch(refusal('write', path)),
  stdout(text) {
    clearStatus();
    process.stdout.write(text);
  },
  stderr(text) {
    clearStatus();
    process.stderr.write(text);
  },
  status(line) {
    showsStatus = process.stderr.isTTY;
    if (showsStatus) process.stderr.write(`${ERASE_LINE}${line}`);
  },
  runProgram: async (...all) => (await import('./programs')).runProgram(...all),
  startHunter(plan) {
    const started = import('./threads').then(({ startHunter }) => startHunter(plan));
    return {
      ready: started.then(({ ready }) => ready),
      end: () => void started.then(({ end }) => end?.()),
    };
  },
  startTesters: async (...all) => (await import('./threads')).startTesters(...all),
};
