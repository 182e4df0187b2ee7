/**
 * The arguments that a page may give a real `opt` or `llc`: none loads code, or reads or writes a
 * file. Whoever starts the server can add any other with `-opt-arg`.
 */
import { LLC_FLAGS } from '../tools/llc-flags';
import { PASSES_OPTIONS, PIPELINE_FLAGS } from '../tools/opt-options';

const names = (list: string): string[] => list.trim().split(/\s+/);

/** Their values name passes. */
const OF_PASSES = new Set(
  names(`passes p run-pass start-before start-after stop-before stop-after opt-disable aa-pipeline
    print-before print-after filter-passes`),
);

const FLAGS = new Set([
  ...[...PASSES_OPTIONS, ...PIPELINE_FLAGS, ...LLC_FLAGS].map(({ name }) => name),
  ...OF_PASSES,
  // What is read and printed
  ...names(`version S x disable-output disable-verify verify-each debug debug-only debug-pass-manager
    stats print-changed print-module-scope print-loop-func-scope print-pass-numbers
    print-before-pass-number print-after-pass-number print-before-all print-after-all
    print-pipeline-passes filter-print-funcs pass-remarks pass-remarks-missed pass-remarks-analysis
    preserve-ll-uselistorder strip-debug debugify-each data-layout`),
  // Checks of analyses
  ...names(`verify-dom-info verify-loop-info verify-loop-lcssa verify-memoryssa verify-scev
    verify-analysis-invalidation verify-regalloc verify-coalescing verify-misched`),
  // What passes do
  ...names(`enable-gvn-sink enable-gvn-hoist enable-newgvn enable-loopinterchange enable-loop-flatten
    enable-unroll-and-jam enable-dfa-jump-thread enable-constraint-elimination enable-matrix
    force-vector-width force-vector-interleave force-target-instruction-cost slp-threshold
    scalable-vectorization prefer-predicate-over-epilogue unroll-count unroll-threshold
    unroll-runtime unroll-allow-partial unroll-peel-count inline-threshold`),
  // Code generation
  ...names(`fast-isel relocation-model code-model float-abi target-abi frame-pointer regalloc
    asm-verbose x86-asm-syntax show-mc-encoding`),
]);

/** The other styles of `-print-changed` start `diff` or `dot`. */
const VALUES: Readonly<Record<string, RegExp>> = {
  'print-changed': /^(quiet)?$/,
  x: /^(ir|mir)$/,
};

/** Passes that write or read a file with no flag to tell them so, or start a viewer. */
const TOUCHES_FILES =
  /(^|-)(dot|view|jscop|gcov|plugin)(-|$)|^(polly|dfsan|sample-profile|pgo-instr-use|memprof-use|function-import|extract-blocks|rewrite-symbols|bb-sections-profile-reader|fs-profile-loader|ctx-prof)/;

/** A parameter is a word, or a word with a number. Any other value might be a path. */
function objectionToPasses(pipeline: string): string | undefined {
  for (const word of pipeline.split(/[\s,;()<>]+/)) {
    if (!/^[\w:-]*(=-?\d+)?$/.test(word)) return `the parameter '${word}' might name a file`;
    if (TOUCHES_FILES.test(word)) return `'${word}' reads or writes files`;
  }
  return undefined;
}

function objectionToWord(word: string): string | undefined {
  const [, name, value = ''] = /^--?([\w-]+)(?:=([^\0]*))?$/.exec(word) ?? [];
  if (name === undefined) return `'${word}' might name a file: write a flag as -name=value`;
  if (!FLAGS.has(name) || (Object.hasOwn(VALUES, name) && !VALUES[name].test(value))) {
    return `a page may not give ${word}: start irlab serve with -opt-arg=${word}`;
  }
  return OF_PASSES.has(name) ? objectionToPasses(value) : undefined;
}

/** Why the first word that is not allowed is not, if there is one. */
export function objectionTo(words: readonly string[]): string | undefined {
  return words.map(objectionToWord).find(Boolean);
}
