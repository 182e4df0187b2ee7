/** Every attribute of LLVM 22, in the order a set of them is printed. */

/** What follows the name. */
type AttributeSyntax =
  | 'flag'
  | 'type'
  | 'align'
  | 'bytes'
  | 'allockind'
  | 'allocsize'
  | 'captures'
  | 'memory'
  | 'nofpclass'
  | 'uwtable'
  | 'vscale_range'
  | 'range'
  | 'initializes';

/**
 * What becomes of it when two calls are merged into one: `both` is kept if both have it, `least`
 * takes the smaller number, `widest` allows all that either allows, and `equal` must match.
 */
type MergeRule = 'both' | 'least' | 'widest' | 'equal';

export interface AttributeInfo {
  readonly name: string;
  readonly rank: number;
  /** Some of `f`, `p` and `r`: it may be on a function, a parameter, a result. */
  readonly places: string;
  readonly merge: MergeRule;
  readonly syntax: AttributeSyntax;
}

type Row = [name: string, places: string, merge: MergeRule, syntax?: AttributeSyntax];

const ROWS: readonly Row[] = [
  ['allocalign', 'p', 'both'],
  ['allocptr', 'p', 'both'],
  ['alwaysinline', 'f', 'equal'],
  ['builtin', 'f', 'equal'],
  ['cold', 'f', 'both'],
  ['convergent', 'f', 'equal'],
  ['coro_only_destroy_when_complete', 'f', 'equal'],
  ['coro_elide_safe', 'f', 'equal'],
  ['dead_on_return', 'p', 'both'],
  ['dead_on_unwind', 'p', 'both'],
  ['disable_sanitizer_instrumentation', 'f', 'equal'],
  ['fn_ret_thunk_extern', 'f', 'equal'],
  ['hot', 'f', 'both'],
  ['hybrid_patchable', 'f', 'equal'],
  ['immarg', 'p', 'equal'],
  ['inreg', 'pr', 'equal'],
  ['inlinehint', 'f', 'both'],
  ['jumptable', 'f', 'equal'],
  ['minsize', 'f', 'equal'],
  ['mustprogress', 'f', 'both'],
  ['naked', 'f', 'equal'],
  ['nest', 'p', 'equal'],
  ['noalias', 'pr', 'both'],
  ['nobuiltin', 'f', 'equal'],
  ['nocallback', 'f', 'both'],
  ['nocf_check', 'f', 'equal'],
  ['nocreateundeforpoison', 'f', 'both'],
  ['nodivergencesource', 'f', 'both'],
  ['noduplicate', 'f', 'equal'],
  ['noext', 'pr', 'equal'],
  ['nofree', 'fp', 'both'],
  ['noimplicitfloat', 'f', 'equal'],
  ['noinline', 'f', 'equal'],
  ['nomerge', 'f', 'equal'],
  ['noprofile', 'f', 'equal'],
  ['norecurse', 'f', 'both'],
  ['noredzone', 'f', 'equal'],
  ['noreturn', 'f', 'both'],
  ['nosanitize_bounds', 'f', 'equal'],
  ['nosanitize_coverage', 'f', 'equal'],
  ['nosync', 'f', 'both'],
  ['noundef', 'pr', 'both'],
  ['nounwind', 'f', 'both'],
  ['nonlazybind', 'f', 'equal'],
  ['nonnull', 'pr', 'both'],
  ['null_pointer_is_valid', 'f', 'equal'],
  ['optforfuzzing', 'f', 'equal'],
  ['optdebug', 'f', 'equal'],
  ['optsize', 'f', 'equal'],
  ['optnone', 'f', 'equal'],
  ['presplitcoroutine', 'f', 'equal'],
  ['readnone', 'p', 'both'],
  ['readonly', 'p', 'both'],
  ['returned', 'p', 'both'],
  ['returns_twice', 'f', 'equal'],
  ['signext', 'pr', 'equal'],
  ['safestack', 'f', 'equal'],
  ['sanitize_address', 'f', 'equal'],
  ['sanitize_alloc_token', 'f', 'equal'],
  ['sanitize_hwaddress', 'f', 'equal'],
  ['sanitize_memtag', 'f', 'equal'],
  ['sanitize_memory', 'f', 'equal'],
  ['sanitize_numerical_stability', 'f', 'equal'],
  ['sanitize_realtime', 'f', 'equal'],
  ['sanitize_realtime_blocking', 'f', 'equal'],
  ['sanitize_thread', 'f', 'equal'],
  ['sanitize_type', 'f', 'equal'],
  ['shadowcallstack', 'f', 'equal'],
  ['skipprofile', 'f', 'equal'],
  ['speculatable', 'f', 'both'],
  ['speculative_load_hardening', 'f', 'equal'],
  ['ssp', 'f', 'equal'],
  ['sspreq', 'f', 'equal'],
  ['sspstrong', 'f', 'equal'],
  ['strictfp', 'f', 'equal'],
  ['swiftasync', 'p', 'equal'],
  ['swifterror', 'p', 'equal'],
  ['swiftself', 'p', 'equal'],
  ['willreturn', 'f', 'both'],
  ['writable', 'p', 'both'],
  ['writeonly', 'p', 'both'],
  ['zeroext', 'pr', 'equal'],
  ['byref', 'p', 'equal', 'type'],
  ['byval', 'p', 'equal', 'type'],
  ['elementtype', 'p', 'equal', 'type'],
  ['inalloca', 'p', 'equal', 'type'],
  ['preallocated', 'fp', 'equal', 'type'],
  ['sret', 'p', 'equal', 'type'],
  ['align', 'pr', 'least', 'align'],
  ['allockind', 'f', 'equal', 'allockind'],
  ['allocsize', 'f', 'equal', 'allocsize'],
  ['captures', 'p', 'widest', 'captures'],
  ['dereferenceable', 'pr', 'least', 'bytes'],
  ['dereferenceable_or_null', 'pr', 'least', 'bytes'],
  ['memory', 'f', 'widest', 'memory'],
  ['nofpclass', 'pr', 'widest', 'nofpclass'],
  ['alignstack', 'fpr', 'equal', 'bytes'],
  ['uwtable', 'f', 'equal', 'uwtable'],
  ['vscale_range', 'f', 'equal', 'vscale_range'],
  ['range', 'pr', 'widest', 'range'],
  ['initializes', 'p', 'equal', 'initializes'],
];

export const ATTRIBUTES: ReadonlyMap<string, AttributeInfo> = new Map(
  ROWS.map(([name, places, merge, syntax = 'flag'], rank) => {
    return [name, { name, rank, places, merge, syntax }];
  }),
);

/** The words of `allockind("...")`; the position of each is its bit. */
export const ALLOCATION_KINDS = ['alloc', 'realloc', 'free', 'uninitialized', 'zeroed', 'aligned'];

/** The words of `nofpclass(...)` and their bits, groups before their members. */
export const FLOAT_CLASSES: ReadonlyMap<string, number> = new Map([
  ['all', 0x3ff],
  ['nan', 0x003],
  ['snan', 0x001],
  ['qnan', 0x002],
  ['inf', 0x204],
  ['ninf', 0x004],
  ['pinf', 0x200],
  ['zero', 0x060],
  ['nzero', 0x020],
  ['pzero', 0x040],
  ['sub', 0x090],
  ['nsub', 0x010],
  ['psub', 0x080],
  ['norm', 0x108],
  ['nnorm', 0x008],
  ['pnorm', 0x100],
]);

/** The words of `captures(...)` and their bits, wholes before their parts. */
export const CAPTURE_COMPONENTS: ReadonlyMap<string, number> = new Map([
  ['address', 0b0011],
  ['address_is_null', 0b0001],
  ['provenance', 0b1100],
  ['read_provenance', 0b0100],
]);
