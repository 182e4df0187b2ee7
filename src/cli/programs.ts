/** Runs the outside programs of `llvm-reduce --test` and `fuzz --opt`. No shell is involved. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { encodeFile } from '../core/support/bytes';
import { MAX_TEXT_LENGTH } from '../core/support/limits';
import { extensionOf } from '../core/support/looks-like-mir';
import { ToolError, type ProgramResult } from '../tools/tool';
import { refusal } from './files';

const KEPT_OUTPUT = 2000;
/** The longest delay that a timer can hold, in milliseconds. */
const MAX_WAIT = 2 ** 31 - 1;

const running = new Set<ChildProcess>();
let folder: string | undefined;
let filesMade = 0;

/** Each program leads a process group of its own, so that what it started ends with it. */
function endGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing of the group is left.
  }
}

function refuseScratch(error: unknown): never {
  return refusal(`write a temporary file in '${tmpdir()}' (TMPDIR names the folder)`)(error);
}

function scratchFolder(): string {
  if (folder) return folder;
  let made: string;
  try {
    made = mkdtempSync(join(tmpdir(), 'irlab-reduce-'));
  } catch (error) {
    return refuseScratch(error);
  }
  process.on('exit', () => {
    running.forEach(endGroup);
    rmSync(made, { recursive: true, force: true });
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  return (folder = made);
}

export async function runProgram(
  [name, ...words]: readonly string[],
  input: string,
  seconds: number,
): Promise<ProgramResult> {
  const file = join(scratchFolder(), `candidate-${++filesMade}${extensionOf(input)}`);
  await writeFile(file, encodeFile(input)).catch(refuseScratch);
  const child = spawn(existsSync(name) ? resolve(name) : name, [...words, file], {
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
    // A crashing LLVM otherwise spends seconds on its stack trace.
    env: { LLVM_DISABLE_SYMBOLIZATION: '1', LLVM_DISABLE_CRASH_REPORT: '1', ...process.env },
  });
  running.add(child);
  let output = '';
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) {
    stream.setEncoding('utf8');
    stream.on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
  }
  let stdout = '';
  child.stdout.on('data', (text: string) => {
    if (stdout.length <= MAX_TEXT_LENGTH) stdout += text;
  });
  let hasTimedOut = false;
  child.on('exit', () => endGroup(child));
  const giveUp = (): void => {
    hasTimedOut = child.exitCode === null;
    endGroup(child);
    for (const stream of streams) stream.destroy();
  };
  const timer = setTimeout(giveUp, Math.min(seconds * 1000, MAX_WAIT));
  try {
    await once(child, 'close');
    const status = hasTimedOut ? 'timeout' : (child.exitCode ?? child.signalCode ?? 1);
    return { status, output, stdout };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = {
      ENOENT: 'it, or the interpreter on its first line, does not exist',
      EACCES: 'it is not executable',
    };
    throw new ToolError(`cannot run '${name}': ${causes[code ?? ''] ?? message}`);
  } finally {
    clearTimeout(timer);
    running.delete(child);
    await rm(file, { force: true });
  }
}
