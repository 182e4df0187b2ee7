/**
 * Clang comes with WASI's C library, whose headers are written for 32 bits. These few stand in front
 * of them, and take whatever depends on the width from the compiler.
 */
import type { Tree } from '@yowasp/clang';

const WIDE_TYPES = {
  int64_t: '__INT64_TYPE__',
  uint64_t: '__UINT64_TYPE__',
  u_int64_t: '__UINT64_TYPE__',
  intmax_t: '__INTMAX_TYPE__',
  uintmax_t: '__UINTMAX_TYPE__',
};

const ALL_TYPES = Object.entries(WIDE_TYPES).map(
  ([name, type]) => `#if defined(__NEED_${name}) && !defined(__DEFINED_${name})
typedef ${type} ${name};
#define __DEFINED_${name}
#endif
`,
);

/** On 64-bit Linux the fast types are as wide as a register. */
const FAST_TYPES = [16, 32].map(
  (bits) => `typedef long int_fast${bits}_t;
typedef unsigned long uint_fast${bits}_t;
#define INT_FAST${bits}_MIN (-__LONG_MAX__ - 1)
#define INT_FAST${bits}_MAX __LONG_MAX__
#define UINT_FAST${bits}_MAX (2UL * __LONG_MAX__ + 1)
`,
);

const STDINT = `${FAST_TYPES.join('')}
#define INTPTR_MIN (-__INTPTR_MAX__ - 1)
#define INTPTR_MAX __INTPTR_MAX__
#define UINTPTR_MAX __UINTPTR_MAX__
#define PTRDIFF_MIN (-__PTRDIFF_MAX__ - 1)
#define PTRDIFF_MAX __PTRDIFF_MAX__
#define SIZE_MAX __SIZE_MAX__
`;

const FAST_FORMATS = ['PRI', 'SCN'].flatMap((use) =>
  ['d', 'i', 'o', 'u', 'x', ...(use === 'PRI' ? ['X'] : [])].flatMap((letter) =>
    [16, 32].map(
      (bits) =>
        `#undef ${use}${letter}FAST${bits}\n#define ${use}${letter}FAST${bits} "l${letter}"\n`,
    ),
  ),
);

export const HEADERS_FOR_64_BITS: Tree = {
  bits: {
    'alltypes.h': `${ALL_TYPES.join('')}#include_next <bits/alltypes.h>\n`,
    'stdint.h': STDINT,
  },
  'inttypes.h': `#include_next <inttypes.h>\n${FAST_FORMATS.join('')}`,
  // The real one asserts the sizes that its structs have with 32-bit pointers.
  wasi: {
    'wasip1.h':
      '#define _Static_assert(...)\n#include_next <wasi/wasip1.h>\n#undef _Static_assert\n',
  },
};
