/** The table of passes. The pipeline parser, `--help` and the app's pass picker all read it. */
import { gvnSink } from './gvn-sink';
import { naryReassociate } from './nary-reassociate';
import type { Pass } from './pass';
import { simplifycfg } from './simplifycfg';

export const PASSES: readonly Pass[] = [
  // Control flow
  simplifycfg,
  gvnSink,
  // Arithmetic
  naryReassociate,
];
