/** The heap, the environment, and the helpers that a C++ compiler calls. */
import { I8 } from '../../../core/ir/types';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { abort, unsupported } from '../../stop';
import { NULL, type Pointer } from '../../values';
import { allocate, free, reallocate } from '../heap';
import { perRun, type LibraryCall, type Row } from './call';
import { constantString } from './c-strings';

function block(c: LibraryCall, size: bigint, align?: number): Pointer {
  return allocate(c.machine, c.instruction, size, 'uninitialized', align);
}

function alignedBlock(c: LibraryCall): Pointer {
  return isPowerOfTwo(c.integer(0)) ? block(c, c.integer(1), c.size(0)) : NULL;
}

export const HEAP: readonly Row[] = [
  ['malloc', 'p i', (c) => block(c, c.integer(0))],
  [
    'calloc',
    'p ii',
    (c) => allocate(c.machine, c.instruction, c.integer(0) * c.integer(1), 'zeroed'),
  ],
  ['aligned_alloc', 'p ii', alignedBlock],
  ['realloc', 'p pi', (c) => reallocate(c.machine, c.instruction, c.pointer(0), c.integer(1))],
  ['free', 'v p', (c) => free(c.machine, c.pointer(0))],
];

const nameOfLocale = perRun((machine) => constantString(machine, 'C'));

function setLocale(c: LibraryCall): Pointer {
  const name = c.isNull(1) ? '' : c.string(1);
  if (!['', 'C', 'POSIX'].includes(name)) unsupported(`the locale '${name}'`);
  return nameOfLocale(c.machine);
}

/** A program has no environment variables, and so the "C" locale. */
export const ENVIRONMENT: readonly Row[] = [
  ['getenv', 'p p', (c) => (c.makeUp(), NULL)],
  ['setlocale', 'p ip', setLocale],
];

export const CPP_RUNTIME: readonly Row[] = [
  // The first byte of a guard says whether its local static has been initialized.
  ['__cxa_guard_acquire', 'i p', (c) => Number(c.load(c.pointer(0), I8) === 0n)],
  ['__cxa_guard_release', 'v p', (c) => c.store(c.pointer(0), I8, 1n)],
  ['__cxa_guard_abort _ZNSt8ios_base4InitC1Ev', 'v p', () => undefined],
  ['__cxa_pure_virtual', 'v ', () => abort('a pure virtual function was called')],
  ['_ZSt9terminatev', 'v ', () => abort('std::terminate was called')],
];
