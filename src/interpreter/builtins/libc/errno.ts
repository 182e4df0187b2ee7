/** `errno`, and its messages, as Linux numbers them and glibc words them. */
import { I32 } from '../../../core/ir/types';
import { toSigned } from '../../../core/numeric/integer';
import { present } from '../../../core/support/invariant';
import { codecOf } from '../../bytes';
import { unsupported } from '../../stop';
import type { Pointer } from '../../values';
import { perRun, staticMemory, type LibraryCall, type Row } from './call';
import { constantString } from './c-strings';

export const [EINVAL, EDOM, ERANGE] = [22, 33, 34];

const MESSAGES = `Success; Operation not permitted; No such file or directory; No such process;
  Interrupted system call; Input/output error; No such device or address;
  Argument list too long; Exec format error; Bad file descriptor; No child processes;
  Resource temporarily unavailable; Cannot allocate memory; Permission denied; Bad address;
  Block device required; Device or resource busy; File exists; Invalid cross-device link;
  No such device; Not a directory; Is a directory; Invalid argument;
  Too many open files in system; Too many open files; Inappropriate ioctl for device;
  Text file busy; File too large; No space left on device; Illegal seek;
  Read-only file system; Too many links; Broken pipe; Numerical argument out of domain;
  Numerical result out of range`.split(/;\s+/);
const HIGHEST_KNOWN = 133;

const errnoOf = staticMemory('errno', 4);

/** Whatever the attributes of the calls under way say: `-fno-math-errno` only stops caring. */
export function setErrno(
  { machine, name }: Pick<LibraryCall, 'machine' | 'name'>,
  code: number,
): void {
  if (!machine.process) return machine.approximate(`the errno that ${name} sets`);
  const object = present(errnoOf(machine).object, 'the object of errno');
  codecOf(machine.layout, I32).write(machine, object, 0, BigInt(code));
}

function messageOf(code: number): string {
  if (code < 0 || code > HIGHEST_KNOWN) return `Unknown error ${code}`;
  return MESSAGES.at(code) ?? unsupported(`the message of error ${code}`);
}

const messagesOf = perRun(() => new Map<number, Pointer>());

function describe(c: LibraryCall): Pointer {
  const [code, known] = [Number(c.signed(0)), messagesOf(c.machine)];
  const pointer = known.get(code) ?? constantString(c.machine, messageOf(code));
  known.set(code, pointer);
  return pointer;
}

function printError(c: LibraryCall): void {
  const subject = c.isNull(0) ? '' : c.string(0);
  const code = Number(toSigned(c.load(errnoOf(c.machine), I32) as bigint, 32));
  c.machine.print('stderr', `${subject && `${subject}: `}${messageOf(code)}\n`);
}

export const ERRORS: readonly Row[] = [
  ['__errno_location __error', 'p ', (c) => errnoOf(c.machine)],
  ['strerror', 'p i', describe],
  ['perror', 'v p', printError],
];
