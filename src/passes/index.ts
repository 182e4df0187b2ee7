/** The table of passes. The pipeline parser, `--help` and the app's pass picker all read it. */
import { adce } from './scalar/adce';
import { argpromotion } from './ipo/argpromotion';
import { callsiteSplitting } from './scalar/callsite-splitting';
import { bdce } from './scalar/bdce';
import { printDemandedBits } from './inspection/print-demanded-bits';
import { aggressiveInstcombine } from './aggressive-instcombine';
import { alwaysInline } from './ipo/always-inline';
import { constraintElimination } from './scalar/constraint-elimination';
import { correlatedPropagation } from './scalar/correlated-propagation';
import { dce } from './scalar/dce';
import { earlyCse } from './scalar/early-cse';
import { functionAttrs } from './ipo/function-attrs';
import { gvn } from './scalar/gvn';
import { gvnSink } from './scalar/gvn-sink';
import { calledValuePropagation } from './ipo/called-value-propagation';
import { constmerge } from './ipo/constmerge';
import { deadargelim } from './ipo/deadargelim';
import { elimAvailExtern } from './ipo/elim-avail-extern';
import { globaldce } from './ipo/globaldce';
import { invalidateGlobalsAA, recomputeGlobalsAA, requireGlobalsAA } from './ipo/globals-aa';
import { globalopt } from './ipo/globalopt';
import { ipsccp } from './ipo/ipsccp';
import { relLookupTableConverter } from './ipo/rel-lookup-table-converter';
import { inferattrs } from './ipo/inferattrs';
import { inline } from './ipo/inline';
import { instcombine } from './instcombine';
import { instnamer } from './inspection/instnamer';
import { printMemorySSA } from './inspection/print-memory-ssa';
import { printDominators, printPostDominators } from './inspection/print-trees';
import { strip } from './inspection/strip';
import { verify } from './inspection/verify';
import { instsimplify } from './scalar/instsimplify';
import { jumpThreading } from './scalar/jump-threading';
import { lcssa } from './loop/lcssa';
import { licm } from './loop/licm';
import { loopRotate } from './loop/loop-rotate';
import { loopSimplify } from './loop/loop-simplify';
import { loopInstsimplify } from './loop/loop-instsimplify';
import { loopSimplifycfg } from './loop/loop-simplifycfg';
import { loopSink } from './loop/loop-sink';
import { loopUnroll, loopUnrollFull } from './loop/loop-unroll';
import { extraUnswitching, simpleLoopUnswitch } from './loop/simple-loop-unswitch';
import { dse } from './scalar/dse';
import { memcpyopt } from './scalar/memcpyopt';
import { mldstMotion } from './scalar/mldst-motion';
import { inferAlignment } from './scalar/infer-alignment';
import { lowerExpect } from './scalar/lower-expect';
import { lowerConstantIntrinsics } from './scalar/lower-constant-intrinsics';
import { dropUnnecessaryAssumes } from './scalar/drop-unnecessary-assumes';
import { divRemPairs } from './scalar/div-rem-pairs';
import { float2int } from './scalar/float2int';
import { libcallsShrinkwrap } from './scalar/libcalls-shrinkwrap';
import { alignmentFromAssumptions } from './scalar/alignment-from-assumptions';
import { mem2reg } from './scalar/mem2reg';
import { naryReassociate } from './scalar/nary-reassociate';
import type { Pass } from './pass';
import { printScalarEvolution } from './inspection/print-scalar-evolution';
import { indvars } from './loop/indvars';
import { loopDeletion } from './loop/loop-deletion';
import { loopIdiom } from './loop/loop-idiom';
import { printLoops } from './inspection/print-loops';
import { reassociate } from './scalar/reassociate';
import { reg2mem } from './scalar/reg2mem';
import { rpoFunctionAttrs } from './ipo/rpo-function-attrs';
import { sccp } from './scalar/sccp';
import { simplifycfg } from './scalar/simplifycfg';
import { sroa } from './scalar/sroa';
import { tailcallelim } from './scalar/tailcallelim';

export const PASS_GROUPS: Readonly<Record<string, readonly Pass[]>> = {
  'SSA form': [mem2reg, sroa, reg2mem],
  'Control flow': [simplifycfg, gvnSink],
  'Constants and arithmetic': [
    instcombine,
    aggressiveInstcombine,
    instsimplify,
    sccp,
    reassociate,
    naryReassociate,
  ],
  'Ranges and conditions': [correlatedPropagation, jumpThreading, constraintElimination],
  'Dead and redundant code': [dce, adce, bdce, printDemandedBits, earlyCse, gvn],
  Calls: [
    tailcallelim,
    inline,
    alwaysInline,
    inferattrs,
    functionAttrs,
    rpoFunctionAttrs,
    argpromotion,
    callsiteSplitting,
  ],
  Loops: [loopSimplify, lcssa, loopRotate, licm, printLoops, printScalarEvolution],
  'Counting loops': [indvars, loopDeletion, loopIdiom],
  'Tidying loops': [loopInstsimplify, loopSimplifycfg, loopSink],
  'Copying loops': [loopUnroll, loopUnrollFull, simpleLoopUnswitch, extraUnswitching],
  Memory: [dse, memcpyopt, mldstMotion, inferAlignment, alignmentFromAssumptions],
  Hints: [lowerExpect, lowerConstantIntrinsics, dropUnnecessaryAssumes],
  'Cheaper arithmetic': [divRemPairs, float2int, libcallsShrinkwrap],
  'The whole module': [
    ipsccp,
    calledValuePropagation,
    deadargelim,
    globalopt,
    globaldce,
    constmerge,
    elimAvailExtern,
    relLookupTableConverter,
    requireGlobalsAA,
    recomputeGlobalsAA,
    invalidateGlobalsAA,
  ],
  Inspection: [instnamer, strip, verify, printDominators, printPostDominators, printMemorySSA],
};

export const PASSES: readonly Pass[] = Object.values(PASS_GROUPS).flat();

/** Starting points that the pass picker offers. */
export const NAMED_PIPELINES: Readonly<Record<string, string>> = {
  'Into SSA': 'sroa,simplifycfg',
  'Clean up': 'sroa,instsimplify,sccp,simplifycfg,early-cse,reassociate,gvn,adce',
  'Tighten loops': 'sroa,simplifycfg,loop(loop-rotate),loop-mssa(licm)',
  'Merge branches': 'gvn-sink,simplifycfg<hoist-common-insts;sink-common-insts>',
};
