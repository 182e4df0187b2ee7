/** Reads what LLVM prints as it dies, and keeps what stays the same while the module shrinks. */
import { gistOf } from '../../core/support/words';
import { functionNamed } from '../../trace/log/units';
import type { Fault, ProgramResult } from './protocol';

const SHOWN_LINES = 6;
const SHOWN_FRAMES = 5;
/** LLVM prints at most 256. Where the stack has overflowed, its top is a matter of chance. */
const FRAMES_OF_OVERFLOW = 250;

/** ` #4 0x7f15… name (file)` with a symbolizer, and `4  library 0x7f15… name + 845` without one. */
const FRAME = /^ *#?\d+ +(?:(\S+) +)?0x([\da-f]+) *(.*?)(?: \+ \d+)?$/gm;
/** The frames that report a failure, above the one that has it. */
const MESSENGER =
  /^(libc\b|libpthread|libsystem|ld-|linux-vdso)|llvm::sys::|SignalHandler|report_?[fF]atal|llvm_unreachable|^\S* (abort|raise|__assert)/;
const COMPLAINT =
  /Assertion .*|UNREACHABLE executed.*|\*\*\* Bad machine code: .*|LLVM ERROR: .*|ERROR: \w+Sanitizer: [\w-]+/;
const END_OF_MESSAGE = /^(PLEASE submit|Stack dump)/m;
const BROKEN = /Broken (module|function) found( after pass)?/;

/** Whether it gave up in an orderly way, as on an unknown option or IR that it cannot read. */
export function isRefusal({ status, stderr }: ProgramResult): boolean {
  const hasDied = COMPLAINT.test(stderr) || END_OF_MESSAGE.test(stderr);
  return typeof status === 'number' && status !== 0 && !hasDied;
}

/** The frames of the code that failed, from the top. One without a name is known by its offset in a page. */
function framesIn(stderr: string): string[] {
  const frames = Array.from(stderr.matchAll(FRAME), ([, library = '', address, name]) => {
    return `${library} ${name || `0x${address.slice(-3)}`}`;
  });
  // The handler of signals may have no name, but the C library's trampoline lies below it.
  const trampoline = frames
    .slice(0, 6)
    .findIndex((frame) => /^lib(c\b|pthread|system)/.test(frame));
  const rest = frames.slice(trampoline + 1);
  const top = rest.findIndex((frame) => !MESSENGER.test(frame));
  return top < 0 ? [] : rest.slice(top).map((frame) => frame.replace(/^\S* (?!0x)/, ''));
}

/** The innermost pass and function of the stack dump. `opt` writes double quotes, and `llc` single ones. */
function placeIn(stderr: string): Pick<Fault, 'pass' | 'name'> {
  const places = [
    ...stderr.matchAll(/^\d+\.\tRunning pass ["'](.*?)["'] on (\w+) ["']@?(.*)["']/gm),
  ];
  const name = places.findLast(([, , unit]) => unit === 'function')?.[3];
  return { pass: places.at(-1)?.[1] ?? '', name: name && functionNamed(name) };
}

/** `place` is the invocation that was running, where that is known from elsewhere. */
export function faultOf(
  { status, stderr }: ProgramResult,
  seconds: number,
  place: Pick<Fault, 'pass' | 'name' | 'number'> = placeIn(stderr),
): Fault {
  if (status === 'timeout') {
    const details = [`It was still running after ${seconds} s.`];
    return { ...place, kind: 'hang', cause: `${place.pass} hang`, details };
  }
  const said = stderr.split(END_OF_MESSAGE)[0].split('\n').filter(Boolean);
  const broken = BROKEN.exec(stderr);
  if (broken) {
    // What only the last verifier finds may be the work of any pass.
    const own = broken[2] ? place : { pass: '' };
    const details = said.filter((line) => !BROKEN.test(line)).slice(0, SHOWN_LINES);
    return { ...own, kind: 'invalid', cause: `${own.pass} ${gistOf(details[0] ?? '')}`, details };
  }
  const frames = framesIn(stderr);
  const complaint = COMPLAINT.exec(stderr)?.[0];
  const top =
    frames.length >= FRAMES_OF_OVERFLOW ? 'overflow' : (frames.at(0) ?? said.at(-1) ?? '');
  // After the first few words, a message such as "Cannot select" goes on to quote the module.
  const gist = complaint && gistOf(complaint).replace(/^(LLVM ERROR: [^:]*):.*/, '$1');
  const from = Math.max(
    0,
    complaint ? said.findIndex((line) => line.includes(complaint)) : said.length - SHOWN_LINES,
  );
  const details = [
    ...said.slice(from, from + SHOWN_LINES),
    `It ended with ${typeof status === 'number' ? `status ${status}` : status}.`,
    ...frames.slice(0, SHOWN_FRAMES).map((frame, depth) => `#${depth} ${frame}`),
  ];
  return { ...place, kind: 'crash', cause: `${place.pass} ${gist ?? `${status} ${top}`}`, details };
}
