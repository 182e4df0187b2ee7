/**
 * What `default<O2>` and its kin stand for. Each line is a pass, or opens or closes an adaptor.
 * A line that names levels after its pass belongs to those levels only.
 */
import { LEVELS, type Level } from '../passes/pass';
import { parseElements, type Element } from './syntax';

const TIDY = 'simplifycfg<switch-range-to-icmp>';
const COMBINE = 'instcombine<no-verify-fixpoint>';

/** Takes out what the front end left for the optimizer to do, so that function sizes mean something. */
const CLEAN_UP = `
  memprof-remove-attributes
  annotation2metadata
  forceattrs
  inferattrs
  coro-early
  function<eager-inv>(
    ee-instrument<>
    lower-expect
    simplifycfg
    sroa
    early-cse
    callsite-splitting                      O3
  )
  openmp-opt
  ipsccp
  called-value-propagation
  globalopt
  function<eager-inv>(
    mem2reg
    ${COMBINE}
    ${TIDY}
  )
  always-inline`;

/** Makes one function as small and plain as it can be, before anybody asks whether to inline it. */
const SIMPLIFY_FUNCTION = `
  sroa
  early-cse<memssa>
  speculative-execution<only-if-divergent-target>  O2 O3 Os Oz
  jump-threading                            O2 O3 Os Oz
  correlated-propagation                    O2 O3 Os Oz
  ${TIDY}
  ${COMBINE}
  aggressive-instcombine                    O2 O3 Os Oz
  libcalls-shrinkwrap                       O1 O2 O3
  tailcallelim                              O2 O3 Os Oz
  ${TIDY}
  reassociate
  constraint-elimination                    O2 O3 Os Oz
  loop-mssa(
    loop-instsimplify
    loop-simplifycfg
    licm<no-allowspeculation>
    loop-rotate                             O1 O2 O3 Os
    loop-rotate<no-header-duplication>      Oz
    licm
    simple-loop-unswitch                    O1 O2 Os Oz
    simple-loop-unswitch<nontrivial>        O3
  )
  ${TIDY}
  ${COMBINE}
  loop(
    loop-idiom
    indvars
    extra-simple-loop-unswitch-passes       O2 O3 Os Oz
    loop-deletion
    loop-unroll-full
  )
  sroa
  vector-combine                            O2 O3 Os Oz
  mldst-motion                              O2 O3 Os Oz
  gvn                                       O2 O3 Os Oz
  memcpyopt                                 O1
  sccp
  bdce
  ${COMBINE}
  jump-threading                            O2 O3 Os Oz
  correlated-propagation                    O2 O3 Os Oz
  coro-elide                                O1
  adce
  memcpyopt                                 O2 O3 Os Oz
  dse                                       O2 O3 Os Oz
  move-auto-init                            O2 O3 Os Oz
  loop-mssa(licm)                           O2 O3 Os Oz
  coro-elide                                O2 O3 Os Oz
  ${TIDY}                                   O1
  simplifycfg<switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;sink-common-insts>  O2 O3 Os Oz
  ${COMBINE}`;

/** Callees first, so that what is inlined has been simplified already. */
const INLINE = `
  inliner-ml-advisor-release
  require<globals-aa>
  function(invalidate<aa>)
  require<profile-summary>
  cgscc(devirt<4>(
    inline
    function-attrs<skip-non-recursive-function-attrs>
    argpromotion                            O3
    openmp-opt-cgscc                        O2 O3
    function<eager-inv;no-rerun>(
      ${SIMPLIFY_FUNCTION}
    )
    function-attrs
    function(require<should-not-run-function-passes>)
    coro-split
    coro-annotation-elide
  ))
  function(invalidate<should-not-run-function-passes>)
  deadargelim
  coro-cleanup
  globalopt
  globaldce`;

/** What makes code faster but larger or harder to analyse, and so waits until inlining is over. */
const FINISH = `
  elim-avail-extern
  rpo-function-attrs
  recompute-globalsaa
  function<eager-inv>(
    drop-unnecessary-assumes
    float2int
    lower-constant-intrinsics
    chr                                     O3
    loop(
      loop-rotate                           O1 O2 O3 Os
      loop-rotate<no-header-duplication>    Oz
      loop-deletion
    )
    loop-distribute
    inject-tli-mappings
    loop-vectorize<no-interleave-forced-only;vectorize-forced-only;>     O1 Oz
    loop-vectorize<no-interleave-forced-only;no-vectorize-forced-only;>  O2 O3 Os
    drop-unnecessary-assumes<drop-deref>
    infer-alignment
    loop-load-elim
    ${COMBINE}
    simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-arithmetic;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>
    slp-vectorizer                          O2 O3 Os
    vector-combine
    ${COMBINE}
    loop-unroll<O1>                         O1
    loop-unroll<O2>                         O2 Os Oz
    loop-unroll<O3>                         O3
    transform-warning
    sroa<preserve-cfg>
    infer-alignment
    ${COMBINE}
    loop-mssa(licm)
    alignment-from-assumptions
    loop-sink
    instsimplify
    div-rem-pairs
    tailcallelim
    simplifycfg<switch-range-to-icmp;switch-to-arithmetic;hoist-loads-stores-with-cond-faulting;speculate-unpredictables>
  )
  alloc-token
  globaldce
  constmerge
  cg-profile
  rel-lookup-table-converter
  function(annotation-remarks)`;

const UNOPTIMIZED = `
  function(ee-instrument<>)
  always-inline
  coro-cond(coro-early,cgscc(coro-split),coro-cleanup,globaldce)
  alloc-token
  function(annotation-remarks)`;

/** The level that `default<O2>` names. */
export function levelNamed(head: string): Level | undefined {
  return LEVELS.find((level) => head === `default<${level}>`);
}

export function presetOf(level: Level): Element[] {
  const table = level === 'O0' ? UNOPTIMIZED : [CLEAN_UP, INLINE, FINISH].join('\n');
  const parts = table.split('\n').flatMap((line) => {
    const [text, ...levels] = line.trim().split(/ +/);
    return text !== '' && (levels.length === 0 || levels.includes(level)) ? text : [];
  });
  return parseElements(parts.join().replaceAll('(,', '(').replaceAll(',)', ')'));
}
