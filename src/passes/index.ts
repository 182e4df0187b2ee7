/** The table of passes. The pipeline parser, `--help` and the app's pass picker all read it. */
import { adce } from './adce';
import { alwaysInline } from './always-inline';
import { dce } from './dce';
import { earlyCse } from './early-cse';
import { gvn } from './gvn';
import { gvnSink } from './gvn-sink';
import { instnamer } from './inspection/instnamer';
import { printDominators, printPostDominators } from './inspection/print-trees';
import { strip } from './inspection/strip';
import { verify } from './inspection/verify';
import { instsimplify } from './instsimplify';
import { lcssa } from './lcssa';
import { licm } from './licm';
import { loopRotate } from './loop-rotate';
import { loopSimplify } from './loop-simplify';
import { mem2reg } from './mem2reg';
import { naryReassociate } from './nary-reassociate';
import type { Pass } from './pass';
import { printLoops } from './inspection/print-loops';
import { reassociate } from './reassociate';
import { reg2mem } from './reg2mem';
import { sccp } from './sccp';
import { simplifycfg } from './simplifycfg';
import { sroa } from './sroa';
import { tailcallelim } from './tailcallelim';

export const PASS_GROUPS: Readonly<Record<string, readonly Pass[]>> = {
  'SSA form': [mem2reg, sroa, reg2mem],
  'Control flow': [simplifycfg, gvnSink],
  'Constants and arithmetic': [instsimplify, sccp, reassociate, naryReassociate],
  'Dead and redundant code': [dce, adce, earlyCse, gvn],
  Calls: [tailcallelim, alwaysInline],
  Loops: [loopSimplify, lcssa, loopRotate, licm, printLoops],
  Inspection: [instnamer, strip, verify, printDominators, printPostDominators],
};

export const PASSES: readonly Pass[] = Object.values(PASS_GROUPS).flat();

/** Starting points that the pass picker offers. */
export const NAMED_PIPELINES: Readonly<Record<string, string>> = {
  'Into SSA': 'sroa,simplifycfg',
  'Clean up': 'sroa,instsimplify,sccp,simplifycfg,early-cse,reassociate,gvn,adce',
  'Tighten loops': 'sroa,simplifycfg,loop(loop-rotate),loop-mssa(licm)',
  'Merge branches': 'gvn-sink,simplifycfg<hoist-common-insts;sink-common-insts>',
};
