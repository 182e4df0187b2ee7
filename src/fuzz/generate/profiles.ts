/** The table of profiles: which statements a module is made of, and how often each. */
import type { ProfileName } from '../protocol';
import { annotatedLoad, annotatedStore, atomic, expectation } from './annotated';
import * as arithmetic from './arithmetic';
import type { Recipe, Statement } from './body';
import { callDefined, callOutside } from './calls';
import { conditional, diamond, earlyExit, loop, multiway, tangle } from './control';
import { bitLoop, countedLoop, sweep } from './counters';
import { tryCatch } from './exceptions';
import { chain, identity, minMax, regrouped, repeat, twoConstants } from './expressions';
import { floatArithmetic, floatCasts, floatIntrinsic, floatSelection } from './floats';
import * as memory from './memory';
import { flagThenTest, guard, relatedTest } from './ranges';
import { float, integer, type NumberType } from './types';
import { readVariable, writeVariable } from './variables';
import { collapse, moveLane, shuffle } from './vectors';

export interface Profile extends Recipe {
  /** One of these is the type of most values. */
  readonly types: readonly NumberType[];
  /** The most statements at the top level of the main function. */
  readonly length: number;
  /** The chance of each of two pointer parameters. */
  readonly pointers: number;
  /** The chance that the module also defines a function for the main one to call. */
  readonly helpers: number;
  /** Whether those functions are internal, and left to the inliner's judgement. */
  readonly isWholeProgram?: boolean;
  /** Whether the module names a target, without which some passes do not know what is cheap. */
  readonly hasTarget?: boolean;
}

function weighted(...rows: [weight: number, ...Statement[]][]): Statement[] {
  return rows.flatMap(([weight, ...all]) => Array.from({ length: weight }, () => all).flat());
}

const { binary, selectCompared } = arithmetic;

const ARITHMETIC = weighted(
  [5, binary, arithmetic.division, twoConstants],
  [3, chain, identity, arithmetic.shift],
  [2, arithmetic.selection, arithmetic.casts, arithmetic.comparison, arithmetic.logic],
  [1, selectCompared, arithmetic.intrinsic, arithmetic.freeze, minMax, repeat, regrouped],
);
const MEMORY = weighted(
  [8, memory.load, memory.store],
  [4, memory.update],
  [3, memory.bulk],
  [1, memory.escape, memory.lookUp, memory.comparePlaces],
);
const EVERYDAY = [
  ...ARITHMETIC,
  ...weighted([6, binary], [4, memory.load, memory.store, repeat, callOutside], [2, memory.update]),
];
const ANY_BRANCH = weighted([3, conditional], [2, loop], [1, diamond, multiway, earlyExit, tangle]);

/** Narrow types come often, because random inputs reach their edges. */
const PLAIN: Profile = {
  types: [8, 8, 8, 16, 32, 32, 32, 64].map((width) => integer(width)),
  simple: EVERYDAY,
  branching: ANY_BRANCH,
  branchiness: 0.1,
  length: 4,
  pointers: 0.2,
  helpers: 0,
};

export const PROFILES: Readonly<Record<ProfileName, Profile>> = {
  arithmetic: {
    ...PLAIN,
    simple: [...ARITHMETIC, arithmetic.assumption],
    branchiness: 0.03,
    length: 6,
    pointers: 0,
  },
  shared: {
    ...PLAIN,
    simple: weighted(
      [4, regrouped, repeat],
      [2, chain, binary],
      [1, memory.load, memory.store, arithmetic.comparison, arithmetic.division],
    ),
    branchiness: 0.25,
    length: 5,
  },
  minmax: {
    ...PLAIN,
    simple: weighted([6, minMax], [2, selectCompared], [1, binary, repeat, arithmetic.comparison]),
    branchiness: 0.03,
    length: 3,
    pointers: 0,
  },
  diamonds: {
    ...PLAIN,
    branching: weighted([5, diamond], [2, conditional], [1, earlyExit]),
    branchiness: 0.8,
    length: 2,
  },
  switches: {
    ...PLAIN,
    branching: weighted([5, multiway], [1, conditional]),
    branchiness: 0.8,
    length: 2,
  },
  loops: {
    ...PLAIN,
    simple: [...EVERYDAY, ...MEMORY],
    branching: weighted([6, loop], [1, tangle, conditional]),
    branchiness: 0.85,
    length: 2,
    pointers: 0.4,
  },
  memory: {
    ...PLAIN,
    simple: [...MEMORY, binary, repeat, repeat],
    branchiness: 0.2,
    length: 8,
    pointers: 0.4,
  },
  calls: {
    ...PLAIN,
    simple: [...EVERYDAY, ...weighted([10, callDefined], [3, memory.escape])],
    length: 3,
    helpers: 1,
  },
  vectors: {
    ...PLAIN,
    types: [integer(8, 2), integer(8, 4), integer(16, 4), integer(32, 2)],
    simple: [...EVERYDAY, ...weighted([8, moveLane, shuffle], [3, collapse])],
  },
  floats: {
    ...PLAIN,
    types: [float(32), float(32), float(64), float(32, 2)],
    simple: weighted(
      [6, floatArithmetic],
      [3, floatSelection, floatIntrinsic],
      [2, floatCasts, repeat],
      [1, memory.load, memory.store],
    ),
  },
  counters: {
    ...PLAIN,
    types: [8, 8, 8, 16, 32, 32, 64].map((width) => integer(width)),
    simple: [binary, selectCompared, callOutside, memory.load, memory.store],
    branching: weighted([6, countedLoop], [2, sweep], [1, bitLoop]),
    branchiness: 0.95,
    length: 1,
    hasTarget: true,
  },
  ranges: {
    ...PLAIN,
    simple: weighted(
      [4, relatedTest],
      [1, binary, arithmetic.division, arithmetic.casts, arithmetic.intrinsic, minMax],
    ),
    branching: weighted([3, guard, flagThenTest], [1, conditional, multiway]),
    branchiness: 0.6,
    length: 5,
    pointers: 0,
  },
  copies: {
    ...PLAIN,
    simple: weighted([8, memory.bulk], [3, memory.store], [2, memory.load, memory.escape]),
    length: 7,
    pointers: 0.5,
  },
  program: {
    ...PLAIN,
    simple: [...EVERYDAY, ...weighted([14, readVariable, writeVariable], [10, callDefined])],
    helpers: 1,
    isWholeProgram: true,
    hasTarget: true,
  },
  exceptions: {
    ...PLAIN,
    simple: [...EVERYDAY, ...MEMORY, ...weighted([6, callOutside])],
    branching: weighted([6, tryCatch], [1, conditional, loop]),
    branchiness: 0.7,
    length: 2,
    helpers: 0.6,
    isWholeProgram: true,
  },
  atomics: {
    ...PLAIN,
    simple: [...MEMORY, ...weighted([16, atomic])],
    branchiness: 0.25,
    length: 6,
    pointers: 0.5,
  },
  metadata: {
    ...PLAIN,
    simple: weighted(
      [5, annotatedLoad],
      [3, annotatedStore],
      [2, repeat],
      [1, expectation, binary, selectCompared, callOutside],
    ),
    branchiness: 0.3,
    length: 6,
    pointers: 0.6,
  },
  mixed: {
    ...PLAIN,
    simple: [...EVERYDAY, ...MEMORY, ...weighted([4, callDefined], [1, arithmetic.assumption])],
    branchiness: 0.45,
    helpers: 0.4,
  },
};
