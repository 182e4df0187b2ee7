// What is measured, and where LLVM keeps its tests.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { irFunctions, machineFunctions, wholeModule } from './units.mjs';

/** The folder of each pass under `Transforms/`. */
const PASS_FOLDERS = {
  adce: 'ADCE',
  'alignment-from-assumptions': 'AlignmentFromAssumptions',
  'aggressive-instcombine': 'AggressiveInstCombine',
  'always-inline': 'Inline',
  argpromotion: 'ArgumentPromotion',
  bdce: 'BDCE',
  'callsite-splitting': 'CallSiteSplitting',
  'constraint-elimination': 'ConstraintElimination',
  'called-value-propagation': 'CalledValuePropagation',
  constmerge: 'ConstantMerge',
  'correlated-propagation': 'CorrelatedValuePropagation',
  dce: 'DCE',
  deadargelim: 'DeadArgElim',
  'div-rem-pairs': 'DivRemPairs',
  'drop-unnecessary-assumes': 'DropUnnecessaryAssumes',
  dse: 'DeadStoreElimination',
  'early-cse': 'EarlyCSE',
  'elim-avail-extern': 'EliminateAvailableExternally',
  float2int: 'Float2Int',
  'function-attrs': 'FunctionAttrs',
  globaldce: 'GlobalDCE',
  globalopt: 'GlobalOpt',
  gvn: 'GVN',
  'gvn-sink': 'GVNSink',
  indvars: 'IndVarSimplify',
  'infer-alignment': 'InferAlignment',
  inferattrs: 'InferFunctionAttrs',
  inline: 'Inline',
  instcombine: 'InstCombine',
  instnamer: 'InstNamer',
  instsimplify: 'InstSimplify',
  ipsccp: 'SCCP',
  'jump-threading': 'JumpThreading',
  lcssa: 'LCSSA',
  'libcalls-shrinkwrap': 'Util',
  licm: 'LICM',
  'loop-deletion': 'LoopDeletion',
  'loop-idiom': 'LoopIdiom',
  'loop-instsimplify': 'LoopInstSimplify',
  'loop-rotate': 'LoopRotate',
  'loop-simplify': 'LoopSimplify',
  'loop-simplifycfg': 'LoopSimplifyCFG',
  'loop-sink': 'LICM',
  'lower-constant-intrinsics': 'LowerConstantIntrinsics',
  'lower-expect': 'LowerExpectIntrinsic',
  'loop-unroll': 'LoopUnroll',
  'loop-unroll-full': 'LoopUnroll',
  mem2reg: 'Mem2Reg',
  memcpyopt: 'MemCpyOpt',
  'mldst-motion': 'MergedLoadStoreMotion',
  'nary-reassociate': 'NaryReassociate',
  reassociate: 'Reassociate',
  reg2mem: 'Reg2Mem',
  'rel-lookup-table-converter': 'RelLookupTableConverter',
  'rpo-function-attrs': 'FunctionAttrs',
  sccp: 'SCCP',
  'simple-loop-unswitch': 'SimpleLoopUnswitch',
  simplifycfg: 'SimplifyCFG',
  sroa: 'SROA',
  strip: 'StripSymbols',
  tailcallelim: 'TailCallElim',
};

/** The words of each RUN line, up to its first pipe, without quotes. */
function runLines(text) {
  const joined = text.replace(/\\\r?\n.*?RUN:/g, ' ');
  return [...joined.matchAll(/RUN:([^|\n]*)/g)].map(([, command]) =>
    command
      .replace(/["']/g, '')
      .replace(/(-mtriple|-mcpu|-mattr|-run-pass|-passes) +/g, '$1=')
      .split(/\s+/),
  );
}

const printer = {
  name: 'printer',
  unit: 'files',
  folders: ['Assembler', 'Feature', 'DebugInfo'],
  extension: '.ll',
  commands: () => [['opt', '-S']],
  split: wholeModule,
};

function pass([name, folder]) {
  const mention = new RegExp(`[=,(](${name}(?:<[^>]*>)?)(?=$|[,)])`);
  const commandsOf = (words) => {
    const pipeline = words.find((word) => /^--?(passes|p)=/.test(word)) ?? '';
    const withParameters = mention.exec(pipeline)?.[1];
    const target = words.filter((word) => /^--?(mtriple|data-layout)=[^%]*$/.test(word));
    return withParameters ? [['opt', '-S', `-passes=${withParameters}`, ...target]] : [];
  };
  return {
    name,
    unit: 'functions',
    folders: [`Transforms/${folder}`],
    extension: '.ll',
    commands: (text) => runLines(text).flatMap(commandsOf),
    split: irFunctions,
    withoutPass: (command) => command.filter((word) => !word.startsWith('-passes=')),
  };
}

const LEGALIZER_FLAG = /^--?(mtriple=|mcpu=|mattr=|O\d$|global-isel-abort=)/;

const legalizer = {
  name: 'legalizer',
  unit: 'functions',
  // The second is for a tree that holds only this target's tests.
  folders: ['CodeGen/AMDGPU/GlobalISel', 'GlobalISel'],
  extension: '.mir',
  commands: (text) =>
    runLines(text)
      .filter((words) => words.some((word) => /^--?run-pass=legalizer$/.test(word)))
      .map((words) => words.filter((word) => LEGALIZER_FLAG.test(word)))
      .map((flags) => ['llc', '-x', 'mir', '-run-pass=legalizer', ...flags, '-o', '-']),
  split: machineFunctions,
};

export const SUBJECTS = [printer, ...Object.entries(PASS_FOLDERS).map(pass), legalizer];

/** A case is a file and one of the distinct commands that its RUN lines give. */
export function* casesOf(subject, tree) {
  for (const folder of subject.folders.map((name) => join(tree, name)).filter(existsSync)) {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
    for (const name of names.filter((file) => file.endsWith(subject.extension))) {
      const path = join(folder, name);
      const text = readFileSync(path, 'utf8');
      const distinct = new Map(subject.commands(text).map((words) => [words.join(' '), words]));
      for (const command of distinct.values()) yield { file: relative(tree, path), text, command };
    }
  }
}
