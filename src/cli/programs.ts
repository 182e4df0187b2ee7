/** Runs outside programs: a real `opt` or `llc`, or the test of `llvm-reduce`. No shell is involved. */
import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { constants, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { execa } from 'execa';
import { decodeFile, encodeFile } from '../core/support/bytes';
import { MAX_TEXT_LENGTH } from '../core/support/limits';
import { extensionOf } from '../core/support/looks-like-mir';
import type { ProgramJob, ProgramResult } from '../tools/llvm/protocol';
import { ToolError } from '../tools/tool';
import { refusal } from './files';

/** The longest delay that a timer can hold, in milliseconds. */
const MAX_WAIT = 2 ** 31 - 1;
const GRACE = 1000;

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'it, or the interpreter on its first line, does not exist',
  EACCES: 'it is not executable',
};

const running = new Set<number>();
let scratch: string | undefined;

/** Each program leads a process group of its own, so that what it started ends with it. */
function endGroup(pid: number): void {
  running.delete(pid);
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing of the group is left.
  }
}

function refuseScratch(error: unknown): never {
  return refusal(`write a temporary file in '${tmpdir()}' (TMPDIR names the folder)`)(error);
}

/** The folder goes when irlab ends, however that happens, and so do the programs. */
function scratchFolder(): string {
  if (scratch) return scratch;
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
  return (scratch = made);
}

/** A name that is a file here means that file, wherever the program is then run. */
export function located(name: string): string {
  return existsSync(name) && statSync(name).isFile() ? resolve(name) : name;
}

/** With `confinement` it runs in a fresh folder, and ends as soon as the signal says so. */
export async function runProgram(
  job: ProgramJob,
  confinement?: { readonly signal: AbortSignal },
): Promise<ProgramResult> {
  const folder = await mkdtemp(join(scratchFolder(), 'run-')).catch(refuseScratch);
  try {
    const place = confinement && { cwd: folder, cancelSignal: confinement.signal };
    if (!job.takesFile) return await execute(job, place);
    const file = join(folder, `candidate${extensionOf(job.input)}`);
    await writeFile(file, encodeFile(job.input)).catch(refuseScratch);
    return await execute({ ...job, command: [...job.command, file], input: '' }, place);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function execute(
  { command: [name, ...words], input, seconds }: ProgramJob,
  place: { readonly cwd: string; readonly cancelSignal: AbortSignal } | undefined,
): Promise<ProgramResult> {
  const timeout = Math.min(Math.ceil(seconds * 1000), MAX_WAIT - GRACE);
  const child = execa(located(name), words, {
    ...place,
    input: encodeFile(input),
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: MAX_TEXT_LENGTH,
    timeout,
    killSignal: 'SIGKILL',
    detached: true,
    reject: false,
    // A crashing LLVM otherwise spends seconds on its stack trace.
    env: { LLVM_DISABLE_SYMBOLIZATION: '1', LLVM_DISABLE_CRASH_REPORT: '1', ...process.env },
  });
  const { pid } = child;
  if (pid !== undefined) {
    running.add(pid);
    child.on('exit', () => endGroup(pid));
    // A process that has left the group may hold the pipes open for ever.
    const overdue = AbortSignal.timeout(timeout + GRACE);
    for (const stream of [child.stdout, child.stderr]) addAbortSignal(overdue, stream);
  }
  const result = await child;
  if (pid === undefined) {
    throw new ToolError(
      `cannot run '${name}': ${CAUSES[result.code ?? ''] ?? result.originalMessage}`,
    );
  }
  if (result.isMaxBuffer) return { status: 'flood', stdout: '', stderr: '' };
  const status = result.exitCode ?? (result.timedOut ? 'timeout' : (result.signal ?? 1));
  return { status, stdout: decodeFile(result.stdout), stderr: decodeFile(result.stderr) };
}
