/**
 * Global value numbering. Values that must be equal get one number, and an instruction whose number
 * is already available gives way to it.
 *
 *   store i32 %x, ptr %p
 *   %a = add i32 %x, 1             store i32 %x, ptr %p
 *   %y = load i32, ptr %p    =>    %a = add i32 %x, 1
 *   %b = add i32 1, %y             ret i32 %a
 *   ret i32 %b
 *
 * Rounds repeat until nothing changes. Then what is redundant on some paths only is dealt with.
 */
import type { Edge } from '../../../core/analysis/address-translation';
import { reversePostorder, searchBlocks } from '../../../core/analysis/graph-order';
import { cachedAnalysis } from '../../../core/analysis/manager';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, nullValue, poison, TRUE } from '../../../core/ir/constants';
import { createStore, plainAccess } from '../../../core/ir/create';
import { erase, insert } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { is, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { whileListening, type EditListener } from '../../../core/ir/listeners';
import { I8, PTR, VOID } from '../../../core/ir/types';
import { isInstruction } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { keepCommonPromises } from '../../../core/transform/merge-instructions';
import { definePass } from '../../pass';
import { why } from '../../reason';
import { removeDuplicatePhis } from '../../shared/duplicate-phis';
import { mergeWithPredecessor } from '../../shared/merge-blocks';
import { replaceSimplified } from '../../shared/replace-simplified';
import { ignoreEdge } from './dead-branches';
import { learn, learnFromTerminator } from './equalities';
import { removeLoad } from './loads';
import { removePartialRedundancy } from './scalar-pre';
import { State, type Options } from './state';
import { ValueTable } from './value-table';

export const gvn = definePass<Options>({
  name: 'gvn',
  summary: 'Remove computations and loads whose value is known on every path, or on all but one',
  whenIdle: 'no value is computed or loaded twice on any path',
  options: {
    pre: {
      default: true,
      parameter: 'pre',
      printed: 'if given',
      flag: 'enable-pre',
      summary: 'Remove what is redundant on some paths only',
    },
    loadPre: {
      default: true,
      parameter: 'load-pre',
      printed: 'if given',
      flag: 'enable-load-pre',
      summary: 'Do so for loads too',
    },
    splitBackedges: {
      default: false,
      parameter: 'split-backedge-load-pre',
      printed: 'if given',
      flag: 'enable-split-backedge-in-load-pre',
      summary: 'Let a load move to a new block on the back edge of a loop',
    },
    followsMemory: {
      default: true,
      parameter: 'memdep',
      printed: 'if given',
      flag: 'enable-gvn-memdep',
      summary: 'Look for what a load or a call reads',
    },
    usesMemorySsa: {
      default: false,
      parameter: 'memoryssa',
      printed: 'if given',
      flag: 'enable-gvn-memoryssa',
      summary: "Turn memdep off, for the sake of LLVM's unfinished use of MemorySSA",
    },
  },
  run(fn, cx) {
    const state = new State(cx);
    for (const block of fn.blocks) mergeWithPredecessor(block, cx);
    const edited: EditListener['edited'] = (kind, subject, replacement) => {
      if (kind === 'inserted' && is(subject, 'load')) state.addressTags.forget(subject.pointer);
      if (replacement) state.addressTags.forget(replacement);
    };
    whileListening(fn, { edited }, () => untilSettled(fn, state, numberValues));
    if (cx.options.pre) untilSettled(fn, state, removePartialRedundancies);
    for (const [inst, reason] of state.nearMisses) if (inst.parent) cx.missed(reason);
  },
});

const placesInOrder = cachedAnalysis('cfg', (fn) => {
  const places = new Map<BasicBlock, number>();
  for (const block of reversePostorder(fn)) places.set(block, places.size);
  return places;
});

function untilSettled(fn: IRFunction, state: State, round: typeof numberValues): void {
  const progress = (): number => fn.version + state.deadBlocks.size;
  for (let before = -1; before !== progress();) {
    before = progress();
    state.order = placesInOrder(fn);
    round(fn, state);
  }
}

function numberValues(_: IRFunction, state: State): void {
  state.table = new ValueTable(state.followsMemory);
  state.nearMisses.clear();
  for (const block of state.order.keys()) {
    if (state.deadBlocks.has(block)) continue;
    removeDuplicatePhis(block, state.cx);
    for (const inst of block.instructions) if (inst.parent) visit(inst, state);
  }
}

function visit(inst: Instruction, state: State): void {
  if (replaceSimplified(inst, state.cx)) return;
  if (is(inst, 'call') && inst.intrinsic === 'llvm.assume') visitAssumption(inst, state);
  else if (is(inst, 'br') && inst.condition?.kind === 'int') {
    const notTaken = inst.successors[inst.condition === TRUE ? 1 : 0];
    if (!inst.block.uniqueSuccessor) ignoreEdge(inst.block, notTaken, state);
  } else if (inst.isTerminator) learnFromTerminator(inst, state);
  else if (is(inst, 'load') && state.followsMemory) removeLoad(inst, state);
  if (inst.parent && inst.type !== VOID) replaceByLeader(inst, state);
}

function visitAssumption(call: CallLike, state: State): void {
  const [condition] = call.args;
  if (condition.kind !== 'int') learn([condition, TRUE], call, state);
  else if (call.details.bundles.length === 0) {
    const meaning =
      condition === FALSE ? 'cannot be reached, which a store to null marks' : 'says nothing';
    state.cx.rewrite(why`An assumption of ${condition} ${meaning}`, () => {
      if (condition === FALSE) {
        insert(createStore(poison(I8), nullValue(PTR), plainAccess(1)), call);
      }
      erase(call);
    });
  }
}

function replaceByLeader(inst: Instruction, { table, cx }: State): void {
  const number = table.numberOf(inst);
  const leader = inst.isTerminator ? undefined : table.leaderIn(inst.block, number);
  if (!leader || leader === inst) {
    table.addLeader(number, inst, inst.block);
    return;
  }
  const reason = isInstruction(leader)
    ? why`${inst} computes the same as ${leader}, which always runs first`
    : why`${inst} is ${leader}, by a condition that was tested on the way here`;
  cx.rewrite(reason, () => {
    if (isInstruction(leader)) keepCommonPromises(leader, inst, false);
    replaceAndErase(inst, leader);
  });
}

function removePartialRedundancies(fn: IRFunction, state: State): void {
  const { table, cx } = state;
  const edges: Edge[] = [];
  for (const inst of [...state.deadBlocks].flatMap((block) => block.instructions)) {
    table.addLeader(table.numberOf(inst), inst, inst.block);
  }
  for (const block of searchBlocks(fn).preorder) {
    const isOnOnePath = block.isEntry || (block.singlePredecessor && !is(block.first, 'phi'));
    // Dead blocks were passed over by the rounds before, so they may still repeat what is above.
    if ((isOnOnePath && !state.deadBlocks.has(block)) || block.isPad) continue;
    for (const inst of block.instructions) {
      const edge = removePartialRedundancy(inst, state);
      if (edge) edges.push(edge);
    }
  }
  for (const { from, to } of edges.toReversed()) {
    if (!from.successors.includes(to)) continue;
    const purpose = 'to compute what the other paths already have';
    const reason = why`The edge from ${from} to ${to} gets a block, ${purpose}`;
    cx.rewrite(reason, () => state.splitEdge(from, to));
  }
}
