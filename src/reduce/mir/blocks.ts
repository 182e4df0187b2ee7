/** Deltas that take edges and blocks out of machine functions. */
import { groupedBy } from '../../core/support/lists';
import { impliedSuccessors, isTerminator } from '../../mir/function';
import type { MachineBlock, MachineFunction } from '../../mir/function';
import type { Instruction, Operand } from '../../mir/instruction';
import type { MachineModule } from '../../mir/module';
import { isPhi } from '../../mir/opcodes';
import { defineDelta } from '../language';
import { defineAsUndefined, eraseLeavingUndefined } from './instructions';

const successorsOf = (from: MachineBlock): MachineBlock[] =>
  from.successors.map(({ block }) => block);
const phisOf = (block: MachineBlock): Instruction[] =>
  block.instructions.filter(({ opcode }) => isPhi(opcode));

/** A jump table names blocks by their numbers, so those must not change while it is there. */
function canLoseBlocks(fn: MachineFunction): boolean {
  if ([...fn.properties.values()].some((text) => text.includes('%bb.'))) return false;
  return fn.instructions.every((inst) => {
    return inst.blocks.length === 0 || isPhi(inst.opcode) || isTerminator(inst, fn.target);
  });
}

function laterBlocks({ functions }: MachineModule): { fn: MachineFunction; block: MachineBlock }[] {
  return functions
    .filter(canLoseBlocks)
    .flatMap((fn) => fn.blocks.slice(1).map((block) => ({ fn, block })));
}

export const basicBlocks = defineDelta({
  name: 'basic-blocks',
  summary: 'Delete blocks, and the edges that lead to them',
  find: laterBlocks,
  change(chosen) {
    const gone = new Set(chosen.map(({ block }) => block));
    for (const fn of new Set(chosen.map((place) => place.fn))) {
      for (const block of fn.blocks) cutEdges(fn, block, gone);
      tidyUp(fn);
    }
  },
});

export const branches = defineDelta({
  name: 'branches',
  summary: 'Delete edges, and the branches that choose between them',
  find: ({ functions }: MachineModule) =>
    functions.flatMap((fn) =>
      fn.blocks.flatMap((from) => successorsOf(from).map((to) => ({ fn, from, to }))),
    ),
  change(chosen) {
    for (const [from, edges] of groupedBy(chosen, (edge) => edge.from)) {
      cutEdges(edges[0].fn, from, new Set(edges.map(({ to }) => to)));
    }
    new Set(chosen.map(({ fn }) => fn)).forEach(tidyUp);
  },
});

export const mergeBlocks = defineDelta({
  name: 'merge-blocks',
  summary: 'Append blocks to the only one that leads to them',
  find(module: MachineModule) {
    const sources = predecessorsIn(module.functions.flatMap((fn) => fn.blocks));
    return laterBlocks(module).flatMap(({ fn, block }) => {
      const [from, ...others] = sources.get(block) ?? [];
      const isOnlyWay = from?.successors.length === 1 && others.length === 0 && from !== block;
      return isOnlyWay ? { fn, from, block } : [];
    });
  },
  change(chosen) {
    const homes = new Map<MachineBlock, MachineBlock>();
    for (const { fn, from, block } of chosen) {
      let home = from;
      for (let next = homes.get(home); next; next = homes.get(home)) home = next;
      // A cycle that nothing leads to ends as one block.
      if (home === block) continue;
      append(fn, block, home);
      homes.set(block, home);
    }
    new Set(chosen.map(({ fn }) => fn)).forEach(tidyUp);
  },
});

function predecessorsIn(blocks: readonly MachineBlock[]): Map<MachineBlock, MachineBlock[]> {
  const sources = new Map(blocks.map((block): [MachineBlock, MachineBlock[]] => [block, []]));
  for (const from of blocks) for (const to of successorsOf(from)) sources.get(to)?.push(from);
  return sources;
}

/** What a target's branches mean is not known here, so all go, and at most one edge is left. */
function cutEdges(fn: MachineFunction, from: MachineBlock, gone: ReadonlySet<MachineBlock>): void {
  const kept = successorsOf(from).filter((to) => !gone.has(to));
  if (kept.length === from.successors.length) return;
  eraseTerminators(fn, from);
  from.successors = kept.slice(0, 1).map((block) => ({ block, weight: 0 }));
}

function eraseTerminators(fn: MachineFunction, block: MachineBlock): void {
  const terminators = block.instructions.filter((inst) => isTerminator(inst, fn.target));
  for (const inst of terminators.toReversed()) eraseLeavingUndefined(fn, inst);
}

/** Leaves `block` empty, with nothing that leads to it. */
function append(fn: MachineFunction, block: MachineBlock, home: MachineBlock): void {
  eraseTerminators(fn, home);
  for (const inst of block.instructions) {
    if (isPhi(inst.opcode)) {
      fn.erase(inst);
      fn.insert(fn.createInstruction('COPY', inst.outputs, inst.operands.slice(0, 1)), home);
    } else fn.move(inst, home);
  }
  const renamed = (operand: Operand): Operand =>
    operand.kind === 'block' && operand.block === block ? { ...operand, block: home } : operand;
  for (const phi of successorsOf(block).flatMap(phisOf)) {
    fn.change(phi, { operands: phi.operands.map(renamed) });
  }
  home.liveIns = [...new Set([...home.liveIns, ...block.liveIns])];
  [home.successors, block.successors] = [block.successors, []];
}

/** Brings phis, blocks and jumps into line with the edges that are left. */
function tidyUp(fn: MachineFunction): void {
  const live = new Set(canLoseBlocks(fn) ? fn.blocks.slice(0, 1) : fn.blocks);
  for (const block of live) for (const successor of successorsOf(block)) live.add(successor);
  for (const [block, sources] of predecessorsIn([...live])) {
    for (const phi of phisOf(block)) keepEntries(fn, phi, new Set(sources));
  }
  eraseBlocks(
    fn,
    fn.blocks.filter((block) => !live.has(block)),
  );
  fn.blocks = fn.blocks.filter((block) => live.has(block));
  const jump = fn.instructions.some(({ opcode }) => opcode.startsWith('G_')) ? 'G_BR' : 'S_BRANCH';
  fn.blocks.forEach((block, index) => {
    block.number = index;
    // It may have fallen through to a block that is no longer the next.
    const implied = new Set(impliedSuccessors(fn, index));
    const target = successorsOf(block).find((successor) => !implied.has(successor));
    if (!target || /^G_BR(INDIRECT|JT)$|^S_SETPC/.test(block.last?.opcode ?? '')) return;
    fn.insert(fn.createInstruction(jump, [], [{ kind: 'block', block: target }]), block);
  });
}

/** A phi's operands are pairs of a register and the block that it comes from. */
function keepEntries(
  fn: MachineFunction,
  phi: Instruction,
  sources: ReadonlySet<MachineBlock>,
): void {
  const operands = phi.operands.flatMap((operand, index) => {
    const isKept = operand.kind === 'block' && sources.has(operand.block);
    return isKept ? [phi.operands[index - 1], operand] : [];
  });
  if (operands.length === 0) eraseLeavingUndefined(fn, phi);
  else fn.change(phi, { operands });
}

/** Without `tracksRegLiveness`, a definition need not dominate its uses, so some may be left. */
function eraseBlocks(fn: MachineFunction, blocks: readonly MachineBlock[]): void {
  const instructions = blocks.flatMap((block) => block.instructions);
  for (const inst of instructions) fn.erase(inst);
  const [entry] = fn.blocks;
  for (const inst of instructions) defineAsUndefined(fn, inst, entry, entry.firstAfterPhis);
}
