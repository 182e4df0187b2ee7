/**
 * `time.h`. A run must be the same every time, and the same before and after a pass, so the clock
 * is made up: it starts at a fixed moment, and moves only when it is read or the program sleeps.
 */
import { longTypeOf } from '../../../core/facts/library';
import { I32, I64, scalarWidth } from '../../../core/ir/types';
import { floatOfInteger } from '../../../core/numeric/float';
import { toSigned, wrap } from '../../../core/numeric/integer';
import { unsupported } from '../../stop';
import type { Pointer } from '../../values';
import { perRun, staticMemory, type LibraryCall, type Row } from './call';
import { writeBytes } from './c-strings';

const START_SECONDS = Date.UTC(2025, 0, 1) / 1000;
const MICROSECONDS = 1_000_000;
const MICROSECONDS_PER_READING = 1000;

const clockOf = perRun(() => ({ microseconds: 0 }));

/** The microseconds since the start, after `more` have passed. */
function elapsed(c: LibraryCall, more = MICROSECONDS_PER_READING): number {
  c.makeUp();
  return (clockOf(c.machine).microseconds += more);
}

function time(c: LibraryCall): bigint {
  const seconds = BigInt(START_SECONDS + Math.floor(elapsed(c) / MICROSECONDS));
  const { result } = c.signature;
  if (!c.isNull(0)) c.store(c.pointer(0), result.kind === 'void' ? I64 : result, seconds);
  return seconds;
}

/** Fills a `timeval` or a `timespec`, whose second field counts so many parts of a microsecond. */
function storeTime(c: LibraryCall, to: Pointer, parts: number): number {
  const [now, type] = [elapsed(c), longTypeOf(c.machine.module)];
  c.store(to, type, BigInt(START_SECONDS + Math.floor(now / MICROSECONDS)));
  c.store(to.plus(scalarWidth(type) / 8), type, BigInt((now % MICROSECONDS) * parts));
  return 0;
}

function dateAt(c: LibraryCall, pointer: Pointer): Date {
  const type = longTypeOf(c.machine.module);
  const date = new Date(
    1000 * Number(toSigned(c.load(pointer, type) as bigint, scalarWidth(type))),
  );
  return Number.isNaN(date.getTime()) ? unsupported('a date so far from 1970') : date;
}

const DAY = 86_400_000;

function dayOfYear(date: Date): number {
  return Math.floor((date.getTime() - new Date(date).setUTCMonth(0, 1)) / DAY);
}

/** Fills the nine fields that C gives a `struct tm`. */
function storeFields(c: LibraryCall, to: Pointer, date: Date): Pointer {
  const clock = [date.getUTCSeconds(), date.getUTCMinutes(), date.getUTCHours()];
  const calendar = [date.getUTCDate(), date.getUTCMonth(), date.getUTCFullYear() - 1900];
  for (const [at, field] of [
    ...clock,
    ...calendar,
    date.getUTCDay(),
    dayOfYear(date),
    0,
  ].entries()) {
    c.store(to.plus(4 * at), I32, wrap(BigInt(field), 32));
  }
  return to;
}

function dateOfFields(c: LibraryCall, from: Pointer): Date {
  const [second, minute, hour, day, month, year] = [0, 1, 2, 3, 4, 5].map((at) => {
    return Number(toSigned(c.load(from.plus(4 * at), I32) as bigint, 32));
  });
  const date = new Date(0);
  date.setUTCFullYear(1900 + year, month, day);
  date.setUTCHours(hour, minute, second);
  return Number.isNaN(date.getTime()) ? unsupported('a date so far from 1970') : date;
}

function normalize(c: LibraryCall): number {
  const date = dateOfFields(c, c.pointer(0));
  storeFields(c, c.pointer(0), date);
  return date.getTime() / 1000;
}

const two = (number: number, filler = '0'): string => String(number).padStart(2, filler);
const named = (date: Date, part: Intl.DateTimeFormatOptions): string =>
  date.toLocaleDateString('en-US', { ...part, timeZone: 'UTC' });

/** The conversions of `strftime`: a field, or a format made of others. */
const CONVERSIONS: Readonly<Record<string, string | ((date: Date) => string) | undefined>> = {
  a: (date) => named(date, { weekday: 'short' }),
  A: (date) => named(date, { weekday: 'long' }),
  b: (date) => named(date, { month: 'short' }),
  B: (date) => named(date, { month: 'long' }),
  d: (date) => two(date.getUTCDate()),
  e: (date) => two(date.getUTCDate(), ' '),
  H: (date) => two(date.getUTCHours()),
  I: (date) => two(date.getUTCHours() % 12 || 12),
  j: (date) => String(dayOfYear(date) + 1).padStart(3, '0'),
  m: (date) => two(date.getUTCMonth() + 1),
  M: (date) => two(date.getUTCMinutes()),
  p: (date) => (date.getUTCHours() < 12 ? 'AM' : 'PM'),
  S: (date) => two(date.getUTCSeconds()),
  w: (date) => String(date.getUTCDay()),
  y: (date) => two(date.getUTCFullYear() % 100),
  Y: (date) => String(date.getUTCFullYear()),
  '%': () => '%',
  c: '%a %b %e %T %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%D',
  X: '%T',
};

function formatDate(format: string, date: Date): string {
  return format.replace(/%(.?)/gs, (whole, letter: string) => {
    const conversion = CONVERSIONS[letter] ?? unsupported(`the conversion ${whole} of strftime`);
    return typeof conversion === 'string' ? formatDate(conversion, date) : conversion(date);
  });
}

function formatInto(c: LibraryCall): number {
  const text = formatDate(c.string(2), dateOfFields(c, c.pointer(3)));
  if (text.length >= c.size(1)) return 0;
  c.write(`${text}\0`);
  return text.length;
}

const sharedFields = staticMemory('the struct tm of the library', 56);
const sharedText = staticMemory('the text of asctime', 32);

function describe(c: LibraryCall, date: Date): Pointer {
  return writeBytes(c.machine, sharedText(c.machine), formatDate('%c\n\0', date));
}

/** Local time is taken to be UTC, which is as made up as the clock. */
const local =
  (body: Row[2]): Row[2] =>
  (c) => (c.makeUp(), body(c));

const fieldsOf: Row[2] = (c) => storeFields(c, sharedFields(c.machine), dateAt(c, c.pointer(0)));

export const TIME: readonly Row[] = [
  ['time', 'i p', time],
  ['clock', 'i ', (c) => elapsed(c)],
  ['gettimeofday', 'i p', (c) => storeTime(c, c.pointer(0), 1)],
  ['clock_gettime', 'i ip', (c) => storeTime(c, c.pointer(1), 1000)],
  ['sleep', 'i i', (c) => (elapsed(c, c.size(0) * MICROSECONDS), 0)],
  ['usleep', 'i i', (c) => (elapsed(c, c.size(0)), 0)],
  ['difftime', 'f ii', (c) => floatOfInteger(c.signed(0) - c.signed(1))],
  ['gmtime', 'p p', fieldsOf],
  ['localtime', 'p p', local(fieldsOf)],
  ['mktime', 'i p', local(normalize)],
  ['ctime', 'p p', local((c) => describe(c, dateAt(c, c.pointer(0))))],
  ['asctime', 'p p', (c) => describe(c, dateOfFields(c, c.pointer(0)))],
  ['strftime', 'i pipp', formatInto],
];
