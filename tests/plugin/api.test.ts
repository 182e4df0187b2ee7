// People's passes import these names. A release may add to the lists, and never take from them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as api from '../../src/plugin/api';

const words = (text: string) => text.trim().split(/\s+/);

const VALUES = words(`
  AliasAnalysis BasicBlock Builder DataFlowSolver Flag LoopForest PTR VOID Worklist addIncoming
  bitLength clearFlags copyInstruction createAlloca createBranch createJump createLoad createPhi
  createReturn createStore declareIntrinsic definePass dominatorTree erase eraseDeadBlocks
  eraseDeadChains fitsSigned insert insertBlock integerOfType integerType integerValue
  intersectionLattice is isBinary isCallLike isCast isCompare isConstant isIdentical isInstruction
  isKnownNonZero isNeverUndefOrPoison isPowerOfTwo isSafeToSpeculate isTriviallyDead
  keepCommonPromises knownBits liveness locationOf match mayHaveSideEffects mayReadMemory
  mayWriteMemory move nullValue plainAccess poison postDominatorTree queryAt removePredecessor
  replaceAllUses replaceAndErase replaceTerminator reversePostorder rules scalarType scalarWidth
  setFlags setName setOperand simplifyInstruction splitBlock splitEdge swapOperands
  swappedPredicate toSigned undef unionLattice valueRange why
`);

const TYPES = words(`
  Argument Constant DataFlowProblem IRFunction Instruction InstructionOf Lattice Loop Module
  PassContext PassDefinition Predicate Reason Type Value
`);

test('irlab/pass exports what it has promised, and no more', () => {
  expect(Object.keys(api).sort()).toEqual(VALUES);
});

test('the manual names all of it', () => {
  const manual = readFileSync('docs/writing-a-pass.md', 'utf8');
  expect([...VALUES, ...TYPES].filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test('a project that has the built package gets its types', () => {
  const project = mkdtempSync(join(tmpdir(), 'irlab-test-'));
  onTestFinished(() => rmSync(project, { recursive: true }));
  mkdirSync(join(project, 'node_modules'));
  symlinkSync(process.cwd(), join(project, 'node_modules/irlab'), 'junction');
  const lines = [
    `import { definePass, type ${TYPES.join(', type ')} } from 'irlab/pass';`,
    "export default definePass({ name: 'p', run: (fn) => void fn.entry.terminator.opcod });",
  ];
  writeFileSync(join(project, 'pass.mts'), lines.join('\n'));
  const tsc = join(process.cwd(), 'node_modules/typescript/bin/tsc');
  const options = [
    '--noEmit',
    '--strict',
    '--skipDefaultLibCheck',
    '--module',
    'nodenext',
    '--lib',
    'es2023',
    'pass.mts',
  ];
  const { stdout } = spawnSync(process.execPath, [tsc, ...options], {
    cwd: project,
    encoding: 'utf8',
  });
  expect(stdout.match(/error TS.*/g)).toEqual([expect.stringContaining("Did you mean 'opcode'")]);
});
