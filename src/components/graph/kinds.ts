/** The words for each kind of graph. */
import type { GraphKind } from '../../link/graph-fields';

interface KindWords {
  readonly label: string;
  /** How to read it. */
  readonly caption: string;
}

export const KINDS: Readonly<Record<GraphKind, KindWords>> = {
  cfg: {
    label: 'Control flow',
    caption: 'An arrow is a branch. Select a block to see its lines.',
  },
  dominators: {
    label: 'Dominator tree',
    caption:
      'A bold arrow leads to each block from its immediate dominator: the last block that ' +
      'every path to it must pass. Select a block to see what it dominates.',
  },
  'post-dominators': {
    label: 'Post-dominator tree',
    caption:
      'A bold arrow leads to each block from its immediate post-dominator: the first block ' +
      'that every path from it to the end must pass. Select a block to see what it ' +
      'post-dominates.',
  },
  frontier: {
    label: 'Dominance frontier',
    caption:
      'Select a block to see its frontier: the blocks that it does not strictly dominate, but ' +
      'that are one edge from a block that it dominates.',
  },
  loops: {
    label: 'Loops',
    caption:
      'A back edge leads to a block that dominates its source, the header. Each box is the ' +
      'natural loop of one header.',
  },
  'def-use': {
    label: 'Def-use',
    caption: 'An arrow leads from a value to each instruction that uses it. Each box is a block.',
  },
  'memory-ssa': {
    label: 'MemorySSA',
    caption:
      'Each write makes a new version of memory: 2 = MemoryDef(1) makes version 2 from version 1. ' +
      'A MemoryPhi joins versions. A MemoryUse names the last version that may have changed ' +
      'what it reads, and liveOnEntry is memory as the function finds it.',
  },
  calls: {
    label: 'Call graph',
    caption:
      'An arrow leads from a function to each that it calls. A dotted one stands for calls that ' +
      'are inlined. Intrinsics are left out.',
  },
  liveness: {
    label: 'Liveness',
    caption: 'OUT is the union of IN of the successors.\nIN = uses ∪ (OUT − definitions)',
  },
  'reaching-definitions': {
    label: 'Reaching definitions',
    caption:
      'IN is the union of OUT of the predecessors.\n' +
      'OUT = generated ∪ (IN − killed)\n' +
      '%x#0 is the alloca of %x, which leaves it uninitialized, and %x#1 is its first store.',
  },
  'available-expressions': {
    label: 'Available expressions',
    caption:
      'IN is the intersection of OUT of the predecessors.\n' +
      'OUT = generated ∪ (IN − killed)\n' +
      'A value just loaded from a variable stands for the variable.',
  },
  'constant-propagation': {
    label: 'Constant propagation',
    caption:
      'A variable is a constant in IN if all predecessors agree on it. ⊥ means that it ' +
      'varies. Of one that is not listed, nothing is known yet.',
  },
  'phi-placement': {
    label: 'Phi placement',
    caption:
      'DEF is how a block defines the variable, and DF is its dominance frontier, where that ' +
      'definition meets others.',
  },
};
