/** One more copy of a loop's body: what unrolling, peeling and the remainder loop all start from. */
import type { Loop } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { createJump, createPhi } from '../../../core/ir/create';
import {
  addDebugRecords,
  addIncoming,
  erase,
  insert,
  setName,
  takeDebugRecords,
} from '../../../core/ir/edit';
import type { Incoming, Instruction, Phi } from '../../../core/ir/instruction';
import type { MDOperand } from '../../../core/ir/metadata';
import type { Value } from '../../../core/ir/values';
import { earnFuel } from '../../../core/support/fuel';
import { present } from '../../../core/support/invariant';
import {
  cloneBlock,
  Copies,
  remapBlocks,
  renewScopes,
  scopesDeclaredBy,
} from '../../../core/transform/clone-blocks';
import { replaceTerminator } from '../../../core/transform/edges';
import { removePredecessor } from '../../../core/transform/phis';
import { splitBlock } from '../../../core/transform/split-blocks';
import { blocksInOrder, instructionsOf } from '../shared/body';

/** A loop as it is before the first copy is made. */
export interface Body {
  readonly header: BasicBlock;
  readonly latch: BasicBlock;
  readonly preheader: BasicBlock;
  readonly blocks: readonly BasicBlock[];
  readonly phis: readonly Phi[];
  readonly exitEdges: readonly (readonly [from: BasicBlock, to: BasicBlock])[];
  readonly scopes: readonly MDOperand[];
}

export function bodyOfLoop(loop: Loop): Body {
  const { header } = loop;
  const blocks = blocksInOrder(loop);
  return {
    header,
    latch: present(loop.latch, 'the latch of a simplified loop'),
    preheader: present(loop.preheader, 'the preheader of a simplified loop'),
    blocks,
    phis: header.phis,
    exitEdges: blocks.flatMap((from) =>
      from.successors.filter((to) => !loop.has(to)).map((to) => [from, to] as const),
    ),
    scopes: scopesDeclaredBy(instructionsOf(loop)),
  };
}

/** For each new instruction, which has to be simplified in its turn. */
const FUEL_PER_COPY = 1000;

export interface IterationPlace {
  readonly suffix: string;
  /** Goes into the names of its own `noalias` scopes. */
  readonly label: string;
  readonly before: BasicBlock | undefined;
  /** What stands in it for the phis of the header, and for anything else that is not to be copied. */
  readonly inputs: ReadonlyMap<Instruction, Value>;
}

/** Nothing leads to the copy yet, and its latch goes back to its own header. Its exits are joined up. */
export function addIteration(
  body: Body,
  { suffix, label, before, inputs }: IterationPlace,
): Copies {
  const copies = new Copies();
  const clones = body.blocks.map((block) => cloneBlock(block, suffix, before, copies));
  for (const [inst, value] of inputs) {
    erase(copies.of(inst) as Instruction);
    copies.set(inst, value);
  }
  remapBlocks(clones, copies);
  joinExits(body.exitEdges, copies);
  const instructions = clones.flatMap((clone) => clone.instructions);
  renewScopes(body.scopes, instructions, label);
  earnFuel(instructions.length * FUEL_PER_COPY);
  return copies;
}

/** Gives the phis at the ends of these edges their values from the copy. */
export function joinExits(edges: Body['exitEdges'], copies: Copies): void {
  for (const [from, exit] of edges) {
    for (const phi of exit.phis) addIncoming(phi, copies.of(phi.valueFrom(from)), copies.of(from));
  }
}

/** What the phis of the header are in the iteration after this one. */
export function valuesAfter({ phis, latch }: Body, copies: Copies): Map<Instruction, Value> {
  return new Map(phis.map((phi) => [phi, copies.of(phi.valueFrom(latch))]));
}

export function keepOnlyEdge(block: BasicBlock, edge: number): void {
  const { successors } = block;
  removePredecessor(successors[1 - edge], block, true);
  replaceTerminator(block, createJump(successors[edge]));
}

export function appendPhi(block: BasicBlock, name: string, entries: readonly Incoming[]): Phi {
  const phi = insert(createPhi(entries[0].value.type, entries), block.firstNonPhi);
  setName(phi, name);
  return phi;
}

/** Moves the terminator into a new block. */
export function splitEnd(block: BasicBlock, name: string): BasicBlock {
  const records = takeDebugRecords(block.terminator);
  const tail = splitBlock(block.terminator, name);
  addDebugRecords(block.terminator, records);
  return tail;
}
