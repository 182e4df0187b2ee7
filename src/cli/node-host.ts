import { readdir, readFile, writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { ToolError, type Host } from '../tools/tool';

function refusal(action: string, path: string): (error: Error) => never {
  return (error) => {
    // Node's message is "ENOENT: no such file or directory, open 'x'".
    const cause = /^\w+: ([^,]*)/.exec(error.message)?.[1] ?? error.message;
    throw new ToolError(`cannot ${action} '${path}': ${cause}`);
  };
}

const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export const nodeHost: Host = {
  readStdin: () => buffer(process.stdin).then(decode),
  readFile: (path) => readFile(path).then(decode, refusal('read', path)),
  writeFile: (path, text) => writeFile(path, text).catch(refusal('write', path)),
  filesIn: (path) => readdir(path, { recursive: true }).catch(() => undefined),
  stdout: (text) => void process.stdout.write(text),
  stderr: (text) => void process.stderr.write(text),
};
