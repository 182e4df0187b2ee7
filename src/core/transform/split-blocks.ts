/** Splitting blocks, with their phis kept right. */
import { BasicBlock } from '../ir/block';
import { poison } from '../ir/constants';
import { copyInstruction, createJump, createPhi } from '../ir/create';
import {
  addIncoming,
  erase,
  insert,
  insertBlock,
  moveWithRecords,
  removeIncoming,
  renamePredecessor,
  replaceAllUses,
  setDebugLocation,
  setName,
  setUse,
  takeName,
} from '../ir/edit';
import type { Incoming, Instruction, Phi } from '../ir/instruction';
import { positionsOfKey } from '../ir/key-positions';
import { redirectEdges } from './edges';

export function instructionsFrom(first: Instruction): Instruction[] {
  const instructions: Instruction[] = [];
  for (let inst: Instruction | undefined = first; inst; inst = inst.next) instructions.push(inst);
  return instructions;
}

/** Moves `first` and all below it into a new block, which the old one then jumps to. */
export function splitBlock(first: Instruction, name = ''): BasicBlock {
  return splitBlockInto(first, new BasicBlock(name));
}

/** The same, with a new block that the caller has made. */
export function splitBlockInto(first: Instruction, tail: BasicBlock): BasicBlock {
  const head = first.block;
  insertBlock(tail, head.fn, head.next);
  moveWithRecords(instructionsFrom(first), tail);
  setDebugLocation(insert(createJump(tail), head), first.debugLocation);
  for (const successor of new Set(tail.successors)) renamePredecessor(successor, head, tail);
  return tail;
}

/**
 * Makes the edges from `sources` meet in a new block before they go on to `block`, which must not
 * be an exception pad. With `keepPhis` the new block gets a phi even where its values agree.
 */
export function splitPredecessors(
  block: BasicBlock,
  sources: readonly BasicBlock[],
  suffix: string,
  keepPhis = false,
): BasicBlock {
  const { fn } = block;
  const meeting = insertBlock(new BasicBlock(block.name + suffix), fn, block);
  const jump = insert(createJump(block), meeting);
  setDebugLocation(jump, block.firstNonPhi.debugLocation);
  const moved = new Set(sources);
  for (const source of moved) redirectEdges(source, block, meeting);

  for (const phi of block.phis) {
    const entries = takeEntries(phi, moved);
    let value = entries[0]?.value ?? poison(phi.type);
    if (keepPhis || entries.some((entry) => entry.value !== value)) {
      const inner = insert(createPhi(phi.type, entries), jump);
      setName(inner, `${phi.name}.ph`);
      value = inner;
    }
    addIncoming(phi, value, meeting);
  }
  return meeting;
}

/**
 * {@link splitPredecessors} for a landing pad. An invoke must unwind straight to a `landingpad`, so
 * the other predecessors get a new block too, and each new block a copy of that instruction.
 * `split` makes each of the two blocks.
 */
export function splitLandingPad(
  block: BasicBlock,
  sources: readonly BasicBlock[],
  suffix: string,
  split = (group: readonly BasicBlock[], ending: string): BasicBlock =>
    splitPredecessors(block, group, ending),
): BasicBlock {
  const pad = block.firstNonPhi;
  const chosen = new Set(sources);
  const others = block.predecessors.filter((source) => !chosen.has(source));
  const groups = others.length > 0 ? [sources, others] : [sources];
  const incoming = groups.map((group, index) => {
    const ending = index === 0 ? suffix : `${suffix}.split-lp`;
    const meeting = split(group, ending);
    const copy = insert(copyInstruction(pad), meeting.terminator);
    setName(copy, `lpad${ending}`);
    return { value: copy, block: meeting };
  });
  let exception: Instruction = incoming[0].value;
  if (incoming.length > 1 && pad.hasUses) {
    exception = insert(createPhi(pad.type, incoming), pad);
    setName(exception, 'lpad.phi');
  }
  replaceAllUses(pad, exception);
  erase(pad);
  return incoming[0].block;
}

/** Removes and gives the entries for these blocks, from the last to the first. */
function takeEntries(phi: Phi, blocks: ReadonlySet<BasicBlock>): Incoming[] {
  const positions = [...blocks].flatMap((block) => positionsOfKey(phi.keys, block));
  return positions
    .sort((a, b) => b - a)
    .map((index) => {
      const entry = { value: phi.operand(index), block: phi.incomingBlocks[index] };
      removeIncoming(phi, index);
      return entry;
    });
}

/** A block is known by its start, unless that means moving more instructions than this. */
const MAX_TAIL_MOVED = 200;

/**
 * Like {@link splitBlock}, but where the tail is long and the head shorter, it is the head that moves
 * to a new block. So a block can be cut again and again from the top down, in linear time.
 */
export function splitMovingLess(first: Instruction, name: string): [BasicBlock, BasicBlock] {
  const { block } = first;
  let [above, below] = [first.previous, first.next];
  for (let count = 0; below && (above || count < MAX_TAIL_MOVED); count++) {
    [above, below] = [above?.previous, below.next];
  }
  if (!below || block.hasAddressTaken) return [block, splitBlock(first, name)];

  const head = insertBlock(new BasicBlock(), block.fn, block);
  takeName(head, block);
  setName(block, name);
  for (const use of block.uses.toReversed()) setUse(use, head);
  const moved: Instruction[] = [];
  for (let inst = block.first; inst && inst !== first; inst = inst.next) moved.push(inst);
  moveWithRecords(moved, head);
  setDebugLocation(insert(createJump(block), head), first.debugLocation);
  return [head, block];
}
