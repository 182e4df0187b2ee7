/**
 * `irlab/pass`: all that a user's pass can import. These are the very functions that the built-in
 * passes call. A name that is listed here is kept in every release, and is described in
 * docs/writing-a-pass.md.
 */
export { definePass, type PassDefinition } from './define';
export type { LoopPassDefinition, ModulePassDefinition } from './define';
export { rules } from './rules';
export type { PassContext } from '../passes/pass';
export { why, type Reason } from '../passes/reason';
export { Worklist } from '../core/support/worklist';

// Reading IR.
export type { Module } from '../core/ir/module';
export type { Argument, IRFunction } from '../core/ir/function';
export { BasicBlock } from '../core/ir/block';
export { isConstant, isInstruction, type Value } from '../core/ir/values';
export { is, isBinary, isCallLike, isCast, isCompare } from '../core/ir/instruction';
export type { Instruction, InstructionOf } from '../core/ir/instruction';
export { Flag } from '../core/ir/flags';
export { swappedPredicate, type Predicate } from '../core/ir/predicates';
export { match } from '../core/pattern/match';
export { mayHaveSideEffects, mayReadMemory, mayWriteMemory } from '../core/ir/effects';
export { isIdentical } from '../core/transform/merge-instructions';

// Types and constants.
export { integerType, PTR, scalarType, scalarWidth, VOID, type Type } from '../core/ir/types';
export { integerOfType, integerValue, nullValue, poison, undef } from '../core/ir/constants';
export type { Constant } from '../core/ir/constants';
export { bitLength, fitsSigned, isPowerOfTwo, toSigned } from '../core/numeric/integer';

// Making instructions.
export { Builder } from '../core/ir/builder';
export { copyInstruction, createAlloca, createLoad, createStore } from '../core/ir/create';
export { createBranch, createJump, createPhi, createReturn, plainAccess } from '../core/ir/create';
export { declareIntrinsic } from './intrinsics';

// Editing.
export { erase, insert, insertBlock, move, replaceAllUses, setName } from '../core/ir/edit';
export { addIncoming, clearFlags, setFlags, setOperand, swapOperands } from '../core/ir/edit';
export { eraseDeadChains, isTriviallyDead, replaceAndErase } from '../core/transform/dead-code';
export { keepCommonPromises } from '../core/transform/merge-instructions';
export { eraseDeadBlocks } from '../core/transform/dead-blocks';
export { replaceTerminator } from '../core/transform/edges';
export { splitBlock } from '../core/transform/split-blocks';
export { removePredecessor } from '../core/transform/phis';
export { splitEdge } from '../core/transform/critical-edges';

// Analyses.
export { reversePostorder } from '../core/analysis/graph-order';
export { dominatorTree } from '../core/analysis/dominators';
export { postDominatorTree } from '../core/analysis/post-dominators';
export { LoopForest, type Loop } from '../core/analysis/loops';
export { queryAt } from '../core/analysis/values/query';
export { knownBits } from '../core/analysis/values/known-bits';
export { valueRange } from '../core/analysis/values/value-range';
export { isKnownNonZero } from '../core/analysis/values/non-zero';
export { isNeverUndefOrPoison } from '../core/analysis/poison';
export { isSafeToSpeculate } from '../core/analysis/speculation';
export { AliasAnalysis, locationOf } from '../core/analysis/alias';
export { simplifyInstruction } from '../core/analysis/simplify';

// Data flow.
export { DataFlowSolver, type DataFlowProblem, type Lattice } from '../core/analysis/dataflow';
export { intersectionLattice, liveness, unionLattice } from '../core/analysis/dataflow';
