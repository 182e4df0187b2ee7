/** Real files. Each failure is a {@link ToolError} that names its cause. */
import { constants, createReadStream } from 'node:fs';
import {
  access,
  chmod,
  chown,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { decodeFile, encodeFile } from '../core/support/bytes';
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES } from '../core/support/limits';
import { ToolError } from '../tools/tool';

/** For `catch`. `action` completes "cannot ...". */
export function refusal(action: string): (error: unknown) => never {
  return (error) => {
    const { errno = 0, message } = error as NodeJS.ErrnoException;
    throw new ToolError(`cannot ${action}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
  };
}

/** It stops at the limit, so a huge file or an endless pipe is refused at once. */
export async function readAll(stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_TEXT_LENGTH) {
      throw new Error(`it is larger than ${MAX_TEXT_MEGABYTES} MB, which is irlab's limit`);
    }
    chunks.push(chunk);
  }
  return decodeFile(Buffer.concat(chunks));
}

export function readText(path: string): Promise<string> {
  const stream = createReadStream(path, { highWaterMark: 1 << 20 });
  return readAll(stream).catch(refusal(`read '${path}'`));
}

export function writeText(path: string, text: string): Promise<void> {
  return replace(path, encodeFile(text)).catch(refusal(`write '${path}'`));
}

/** Names for a file that is already open, which its owner goes on writing to. */
const OPEN_FILE = /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/\w+\/fd\/\d+)$/;

let filesWritten = 0;

/**
 * Writes beside a regular file and then renames, so that a failure leaves the old one whole.
 * `write-file-atomic` is of no use here: on a full disk it takes a short write for a whole one.
 */
async function replace(path: string, contents: Uint8Array): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  // Renaming a file over a device or a pipe would replace it.
  if ((old && !old.isFile()) || OPEN_FILE.test(path)) return writeFile(path, contents);
  // A rename would get past a file's being read-only.
  if (old) await access(path, constants.W_OK);
  const target = old ? await realpath(path) : await destinationOf(path);
  const draft = join(dirname(target), `.irlab-${process.pid}-${++filesWritten}.tmp`);
  try {
    await writeFile(draft, contents, { flag: 'wx', mode: old?.mode });
    if (old) {
      // Only root may give a file away. Anyone else becomes its owner, as with most editors.
      await chown(draft, old.uid, old.gid).catch(() => undefined);
      await chmod(draft, old.mode);
    }
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw error;
  }
}

/** Where a file that does not exist yet will be: a symbolic link may already point there. */
async function destinationOf(path: string): Promise<string> {
  return resolve(dirname(path), await readlink(path).catch(() => resolve(path)));
}
