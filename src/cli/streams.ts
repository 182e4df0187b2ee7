/** The standard streams of the process. */
import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { encodeFile } from '../core/support/bytes';
import { Status } from '../tools/tool';
import { refusal } from './files';

/** Node's stream for a file takes a short write for a whole one, so a full disk would go unseen. */
function write(stream: NodeJS.WriteStream & { fd: number }, text: string): void {
  const { fd } = stream;
  if (stream instanceof Socket) stream.write(encodeFile(text));
  else writeFileSync(fd, encodeFile(text));
}

const ERASE_LINE = '\r\x1b[K';
let showsStatus = false;
let hasLostOutput = false;

export function writeStdout(text: string): void {
  if (showsStatus) writeStderr('');
  try {
    write(process.stdout, text);
  } catch (error) {
    refusal('write to standard output')(error);
  }
}

/** There is nowhere to report that this failed, so only the exit status does. */
export function writeStderr(text: string): void {
  try {
    write(process.stderr, showsStatus ? ERASE_LINE + text : text);
  } catch {
    hasLostOutput = true;
  }
  showsStatus = false;
}

export function showStatus(line: string): void {
  if (!process.stderr.isTTY) return;
  writeStderr(line);
  showsStatus = true;
}

let arrivals: AsyncIterator<Buffer> | undefined;

export async function readSomeStdin(): Promise<string> {
  arrivals ??= process.stdin[Symbol.asyncIterator]();
  const next = await arrivals.next().catch(refusal('read standard input'));
  return next.done ? '' : next.value.toString('latin1');
}

/** Runs a tool, which gives the exit status. */
export async function withStreams(run: () => Promise<number>): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
      if (error.code === 'EPIPE') return;
      if (stream === process.stdout) {
        writeStderr(`irlab: error: cannot write to standard output: ${error.message}\n`);
      }
      hasLostOutput = true;
      process.exitCode ||= Status.badInput;
    });
  }
  process.exitCode = (await run()) || (hasLostOutput ? Status.badInput : Status.success);
  // Input that was never asked for must not keep the process waiting.
  await arrivals?.return?.();
}
