/** The table of passes. The pipeline parser, `--help` and the app's pass picker all read it. */
import { dce } from './dce';
import { gvnSink } from './gvn-sink';
import { instsimplify } from './instsimplify';
import { naryReassociate } from './nary-reassociate';
import type { Pass } from './pass';
import { reassociate } from './reassociate';
import { sccp } from './sccp';
import { simplifycfg } from './simplifycfg';

export const PASS_GROUPS: Readonly<Record<string, readonly Pass[]>> = {
  'Control flow': [simplifycfg, gvnSink],
  'Constants and arithmetic': [instsimplify, sccp, reassociate, naryReassociate],
  'Dead and redundant code': [dce],
};

export const PASSES: readonly Pass[] = Object.values(PASS_GROUPS).flat();
