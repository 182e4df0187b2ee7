/** The table of passes. The pipeline parser, `--help` and the app's pass picker all read it. */
import { dce } from './dce';
import { gvnSink } from './gvn-sink';
import { instsimplify } from './instsimplify';
import { naryReassociate } from './nary-reassociate';
import type { Pass } from './pass';
import { reassociate } from './reassociate';
import { sccp } from './sccp';
import { simplifycfg } from './simplifycfg';

export const PASSES: readonly Pass[] = [
  // Control flow
  simplifycfg,
  gvnSink,
  // Arithmetic
  instsimplify,
  sccp,
  reassociate,
  naryReassociate,
  dce,
];
