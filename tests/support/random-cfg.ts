/** Random control flow, irreducible and unreachable parts included, and random edits of it. */
import fc from 'fast-check';
import { BasicBlock } from '../../src/core/ir/block';
import { constantInt } from '../../src/core/ir/constants';
import { createBranch, createJump, createReturn } from '../../src/core/ir/create';
import {
  addCase,
  eraseBlock,
  insert,
  insertBlock,
  removeCase,
  setUse,
  swapOperands,
} from '../../src/core/ir/edit';
import type { IRFunction } from '../../src/core/ir/function';
import { I8 } from '../../src/core/ir/types';
import { splitEdge } from '../../src/core/transform/critical-edges';
import { replaceTerminator } from '../../src/core/transform/edges';
import { mergeablePredecessor, mergeIntoPredecessor } from '../../src/core/transform/merge-blocks';
import { splitBlock, splitPredecessors } from '../../src/core/transform/split-blocks';
import { moduleOf } from './modules';

const SIZE = 9;

/** The successors of each block. */
export const graphs = fc.array(fc.array(fc.nat(SIZE - 1), { maxLength: 3 }), {
  minLength: SIZE,
  maxLength: SIZE,
});

function terminatorTo([first, ...others]: number[]) {
  if (first === undefined) return 'ret void';
  if (others.length === 0) return `br label %b${first}`;
  if (others.length === 1) return `br i1 %c, label %b${first}, label %b${others[0]}`;
  const cases = others.map((target, at) => `i8 ${at}, label %b${target}`);
  return `switch i8 %x, label %b${first} [ ${cases.join(' ')} ]`;
}

/** A straight run of `leadIn` blocks comes before the graph's. */
export function functionOf(graph: number[][], leadIn: number) {
  const run = Array.from({ length: leadIn }, (_, n) => {
    return `lead${n}: br label ${n + 1 === leadIn ? '%b0' : `%lead${n + 1}`}`;
  });
  const blocks = graph.map((targets, n) => `b${n}: ${terminatorTo(targets)}`);
  const body = [...run, ...blocks].join('\n');
  return moduleOf(`define void @f(i1 %c, i8 %x, ptr %p) {\n${body}\n}`).definitions[0];
}

type Edit = (block: BasicBlock, other: BasicBlock, number: number) => unknown;

const EDITS: Edit[] = [
  (block, other) => replaceTerminator(block, createJump(other)),
  (block) => replaceTerminator(block, createReturn()),
  (block, other) => {
    const [old = other] = block.successors;
    replaceTerminator(block, createBranch(block.fn.args[0], old, other));
  },
  ({ terminator: { successorUses: uses } }, other, n) =>
    uses.length > 0 && setUse(uses[n % uses.length], other),
  ({ terminator }, other, n) =>
    terminator.opcode === 'switch' && addCase(terminator, constantInt(I8, n % 256), other),
  ({ terminator: inst }, _, n) =>
    inst.opcode === 'switch' && inst.keys.length > 0 && removeCase(inst, n % inst.keys.length),
  ({ terminator }) =>
    terminator.opcode === 'br' && terminator.condition && swapOperands(terminator, 1, 2),
  (block, _, n) => {
    const { successors } = block;
    if (successors.length > 0) splitEdge(block, successors[n % successors.length]);
  },
  (block, _, mask) => {
    const sources = block.predecessors.filter((_source, at) => (mask >> at) & 1);
    splitPredecessors(block, sources, '.meet');
  },
  (block) => splitBlock(block.terminator),
  (block) => {
    const above = mergeablePredecessor(block);
    if (above && !above.name.startsWith('lead')) mergeIntoPredecessor(block, above);
  },
  (block, other) => block !== other && !block.hasUses && eraseBlock(block),
  (block, other) => {
    const added = new BasicBlock();
    insert(createBranch(block.fn.args[0], block, other), added);
    insertBlock(added, block.fn);
  },
];

export const edits = fc.tuple(fc.nat(EDITS.length - 1), fc.nat(99), fc.nat(99), fc.nat(999));

export const editBatches = fc.array(fc.array(edits, { minLength: 1, maxLength: 4 }), {
  minLength: 3,
  maxLength: 8,
});

/** Makes one of `edits`, among the blocks that are not `spared`. */
export function editEdges(fn: IRFunction, [kind, a, b, n]: number[], spared: Set<BasicBlock>) {
  const blocks = fn.blocks.filter((block) => !spared.has(block));
  EDITS[kind](blocks[a % blocks.length], blocks[b % blocks.length], n);
}
