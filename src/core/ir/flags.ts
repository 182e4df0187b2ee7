/** The keywords that an instruction either has or has not, as bits of its `flags`. */

export const Flag = {
  nuw: 1 << 0,
  nsw: 1 << 1,
  exact: 1 << 2,
  disjoint: 1 << 3,
  nneg: 1 << 4,
  samesign: 1 << 5,
  /** Always set together with `nusw`, which it implies. */
  inbounds: 1 << 6,
  nusw: 1 << 7,
  reassoc: 1 << 8,
  nnan: 1 << 9,
  ninf: 1 << 10,
  nsz: 1 << 11,
  arcp: 1 << 12,
  contract: 1 << 13,
  afn: 1 << 14,
  volatile: 1 << 15,
  weak: 1 << 16,
  inalloca: 1 << 17,
  swifterror: 1 << 18,
  cleanup: 1 << 19,
} as const;

export const NO_WRAP = Flag.nuw | Flag.nsw;
export const INBOUNDS = Flag.inbounds | Flag.nusw;
export const ADDRESS_FLAGS = INBOUNDS | Flag.nuw;
export const FAST_MATH =
  Flag.reassoc | Flag.nnan | Flag.ninf | Flag.nsz | Flag.arcp | Flag.contract | Flag.afn;

/** Promises whose breaking makes the result poison. */
export const POISON_FLAGS =
  NO_WRAP |
  INBOUNDS |
  Flag.exact |
  Flag.disjoint |
  Flag.nneg |
  Flag.samesign |
  Flag.nnan |
  Flag.ninf;

/** Flags that only allow more optimization: dropping one is always correct. */
export const OPTIONAL_FLAGS = POISON_FLAGS | FAST_MATH;

/** The flags written right after an opcode, in the order they are printed. */
export const FLAG_KEYWORDS: ReadonlyMap<string, number> = new Map([
  ['inalloca', Flag.inalloca],
  ['swifterror', Flag.swifterror],
  ['weak', Flag.weak],
  ['volatile', Flag.volatile],
  ['fast', FAST_MATH],
  ['reassoc', Flag.reassoc],
  ['nnan', Flag.nnan],
  ['ninf', Flag.ninf],
  ['nsz', Flag.nsz],
  ['arcp', Flag.arcp],
  ['contract', Flag.contract],
  ['afn', Flag.afn],
  ['inbounds', INBOUNDS],
  ['nusw', Flag.nusw],
  ['nuw', Flag.nuw],
  ['nsw', Flag.nsw],
  ['exact', Flag.exact],
  ['disjoint', Flag.disjoint],
  ['nneg', Flag.nneg],
  ['samesign', Flag.samesign],
]);
