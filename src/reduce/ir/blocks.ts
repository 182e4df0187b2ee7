/** Deltas that take edges and blocks out of the control-flow graph. */
import { searchBlocks } from '../../core/analysis/graph-order';
import type { BasicBlock } from '../../core/ir/block';
import { FALSE, TRUE, type ConstantInt } from '../../core/ir/constants';
import {
  createBranch,
  createJump,
  createReturn,
  createSwitch,
  createUnreachable,
} from '../../core/ir/create';
import { replaceAllUses } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { is, newInstruction, type Instruction, type Switch } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { VOID } from '../../core/ir/types';
import { groupedBy } from '../../core/support/lists';
import { replaceAndErase } from '../../core/transform/dead-code';
import { eraseDeadBlocks } from '../../core/transform/dead-blocks';
import { redirectEdges, replaceTerminator } from '../../core/transform/edges';
import { mergeablePredecessor, mergeIntoPredecessor } from '../../core/transform/merge-blocks';
import { addPredecessorLike, removeEdges, removePredecessor } from '../../core/transform/phis';
import { removeUnordered } from '../../core/transform/switch-cases';
import { addBlock } from '../../core/transform/terminators';
import { defineDelta } from '../language';
import { callInsteadOf } from './calls';
import { isControlToken } from './constraints';
import { editDelta, instructionDelta, instructionsOf, withoutPlaces, type IRDelta } from './delta';
import { isOrdinary, standIn } from './stand-ins';

function unreachableBlocksOf(fn: IRFunction): BasicBlock[] {
  const reachable = searchBlocks(fn).numbers;
  return fn.blocks.filter((block) => !reachable.has(block));
}

export function dropUnreachableBlocks(fn: IRFunction, keepPhis = false): void {
  eraseDeadBlocks(unreachableBlocksOf(fn), keepPhis);
}

function canMergeUp(block: BasicBlock): boolean {
  if (!block.parent || !mergeablePredecessor(block)) return false;
  return !block.instructions.some(isControlToken);
}

/** Appends the block to its only predecessor, if it has one that goes nowhere else. */
function mergeUp(block: BasicBlock): void {
  if (canMergeUp(block)) mergeIntoPredecessor(block, block.predecessors[0]);
}

/** Gives the block a terminator that leads to some of the places where the old one did. */
function narrowExits(block: BasicBlock, terminator: Instruction, keepPhis = true): void {
  const lost = groupedBy(block.successors, (successor) => successor);
  for (const kept of terminator.successors) {
    if (!lost.get(kept)?.pop()) addPredecessorLike(kept, block, block);
  }
  const old = block.terminator;
  if (old.type !== VOID) replaceAllUses(old, standIn(old.type));
  replaceTerminator(block, terminator);
  for (const successor of [...lost.values()].flat()) removePredecessor(successor, block, keepPhis);
}

export const unreachableBlocks = editDelta(
  'unreachable-basic-blocks',
  'Delete the blocks that nothing leads to',
  (module) =>
    module.definitions
      .filter((fn) => unreachableBlocksOf(fn).length > 0)
      .map((fn) => () => dropUnreachableBlocks(fn)),
);

export const invokes = instructionDelta('invokes', 'Turn invokes into calls', function* (inst) {
  // The token of a statepoint is also used by way of its landing pad.
  if (inst.opcode !== 'invoke' || inst.type.kind === 'token') return;
  yield () => {
    callInsteadOf(inst);
    narrowExits(inst.block, createJump(inst.successors[0]), false);
  };
});

function conditionalsDelta(outcome: ConstantInt): IRDelta {
  const word = String(outcome === TRUE);
  return defineDelta({
    name: `simplify-conditionals-${word}`,
    summary: `Make branches always go the ${word} way`,
    find: (module: Module) =>
      module.definitions
        .flatMap((fn) => fn.blocks)
        .filter(
          ({ terminator }) => is(terminator, 'br') && (terminator.condition ?? outcome) !== outcome,
        ),
    change(chosen) {
      for (const [fn, blocks] of groupedBy(chosen, (block) => block.fn)) {
        for (const block of blocks) {
          narrowExits(block, createJump(block.successors[outcome === TRUE ? 0 : 1]), false);
        }
        dropUnreachableBlocks(fn, true);
        blocks.forEach(mergeUp);
      }
    },
  });
}

export const conditionalsTrue = conditionalsDelta(TRUE);
export const conditionalsFalse = conditionalsDelta(FALSE);

export const switchCases = defineDelta({
  name: 'switch-cases',
  summary: 'Drop cases of switches, and turn the smallest into branches',
  find: (module: Module) =>
    instructionsOf(module).flatMap((inst) =>
      is(inst, 'switch') ? inst.successors.map((_, index) => ({ inst, fn: inst.fn, index })) : [],
    ),
  change(chosen) {
    for (const [inst, edges] of groupedBy(chosen, (edge) => edge.inst)) {
      narrowExits(inst.block, switchWithout(inst, edges));
    }
    for (const fn of new Set(chosen.map((edge) => edge.fn))) dropUnreachableBlocks(fn, true);
  },
});

/** The default is edge 0. If it goes, the first case that is left takes its place. */
function switchWithout(old: Switch, edges: readonly { index: number }[]): Instruction {
  const [first = old.defaultBlock, ...others] = withoutPlaces(old.successors, edges);
  if (others.length === 0) return createJump(first);
  if (others.length === 1) return createBranch(FALSE, others[0], first);
  const cases = withoutPlaces([undefined, ...old.cases], edges).slice(1);
  return createSwitch(
    old.condition,
    first,
    cases.filter((entry) => entry !== undefined),
  );
}

export const loops = defineDelta({
  name: 'loops',
  summary: 'Make loops end the function where they would go round again',
  find: (module: Module) =>
    module.definitions
      .flatMap((fn) => [...groupedBy(searchBlocks(fn).backEdges, ([, header]) => header)])
      .filter(([header]) => !header.isPad && !header.hasAddressTaken),
  change(chosen) {
    for (const [header, edges] of chosen) {
      const exit = addBlock('', header.fn, undefined, leaving(header.fn));
      for (const latch of new Set(edges.map(([from]) => from))) {
        const lost = latch.successors.filter((successor) => successor === header);
        removeEdges(latch, lost, true);
        redirectEdges(latch, header, exit);
      }
    }
    for (const [header] of chosen) mergeUp(header);
  },
});

export const basicBlocks = defineDelta({
  name: 'basic-blocks',
  summary: 'Delete blocks, and the edges that lead to them',
  // Blocks that are dead already are the business of `unreachable-basic-blocks`.
  find: (module: Module) =>
    module.definitions.flatMap((fn) =>
      unreachableBlocksOf(fn).length > 0 ? [] : fn.blocks.slice(1),
    ),
  change(chosen) {
    const gone = new Set(chosen);
    for (const fn of new Set(chosen.map((block) => block.fn))) {
      for (const block of fn.blocks) {
        if (!block.successors.some((successor) => gone.has(successor))) continue;
        const terminator = terminatorAvoiding(block.terminator, gone);
        if (terminator) narrowExits(block, terminator);
      }
      dropUnreachableBlocks(fn, true);
    }
  },
});

function terminatorAvoiding(
  old: Instruction,
  gone: ReadonlySet<BasicBlock>,
): Instruction | undefined {
  // Its handlers name it, so it goes only when its own block does.
  if (old.opcode === 'catchswitch' || !(old.type === VOID || isOrdinary(old.type))) {
    return undefined;
  }
  if (old.opcode === 'invoke' && !gone.has(old.successors[1])) unpad(old.successors[1]);
  const kept = old.successors.filter((block) => !gone.has(block) && !block.isPad);
  if (kept.length === 0) return leaving(old.fn);
  if (old.opcode === 'switch') return switchAvoiding(old, gone);
  if (old.opcode === 'indirectbr') {
    return newInstruction(old.opcode, VOID, [old.operand(0), ...kept]);
  }
  return createJump(kept[0]);
}

/** Makes a landing pad that only one `invoke` unwinds to an ordinary block, fit for a branch. */
function unpad(block: BasicBlock): void {
  const pad = block.instructions.find((inst) => is(inst, 'landingpad'));
  if (pad && block.predecessors.length === 1) replaceAndErase(pad, standIn(pad.type));
}

function leaving({ functionType: { result } }: IRFunction): Instruction {
  if (result === VOID) return createReturn();
  return isOrdinary(result) ? createReturn(standIn(result)) : createUnreachable();
}

/** If the default goes, it leads where the first remaining case does. */
function switchAvoiding(old: Switch, gone: ReadonlySet<BasicBlock>): Instruction {
  const { cases, condition, defaultBlock } = old;
  for (let index = 0; index < cases.length; index++) {
    if (gone.has(cases[index].block)) removeUnordered(cases, index--);
  }
  return createSwitch(condition, gone.has(defaultBlock) ? cases[0].block : defaultBlock, cases);
}
