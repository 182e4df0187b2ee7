/** The table of passes. The pipeline parser, `--help` and the app's pass picker all read it. */
import type { Pass } from './pass';

export const PASSES: readonly Pass[] = [];
