/** The cases of an invariant switch that leave the loop move to a new switch in the preheader. */
import { isDeadEnd } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import type { BasicBlock } from '../../../core/ir/block';
import { createJump, createSwitch } from '../../../core/ir/create';
import { removeCase, setDebugLocation } from '../../../core/ir/edit';
import type { Switch, SwitchCase } from '../../../core/ir/instruction';
import {
  setWeights,
  totalWeight,
  unlessAllZero,
  weightsOf,
} from '../../../core/transform/branch-weights';
import { replaceTerminator } from '../../../core/transform/edges';
import { splitInLoop } from '../../../core/transform/loop-edges';
import { removePredecessor } from '../../../core/transform/phis';
import { setSuccessor } from '../../../core/transform/terminators';
import { why } from '../../reason';
import { settle, shareExit, variantPhi } from './exits';
import type { Context } from './options';

interface Edge {
  readonly block: BasicBlock;
  readonly weight: bigint;
}

type Case = SwitchCase & Edge;

export function unswitchExitCases(test: Switch, loop: Loop, cx: Context): boolean {
  const { block: from, condition } = test;
  const { preheader } = loop;
  if (!preheader || !loop.isInvariant(condition)) return false;
  // An edge to `unreachable` is better kept, as it tells which values cannot come.
  const isExit = (to: BasicBlock): boolean =>
    !loop.has(to) && !isDeadEnd(to) && !variantPhi(from, to, loop);
  const exits = [...new Set(test.successors)].filter(isExit);
  if (exits.length === 0) return false;

  const reason = why`The loop at ${loop.header} cannot change ${condition}, and does nothing before
    it leaves for ${exits}, so those cases are now tested once, in ${preheader}`;
  const entrance = cx.rewrite(reason, () => {
    const open = splitInLoop(preheader.terminator, cx.forest);
    const edges = { from, preheader, areKept: false };
    const moved = new Map(exits.map((exit) => [exit, shareExit(exit, edges, cx.forest)]));
    divideCases(test, preheader, open, moved);
    return open;
  });
  settle(loop, entrance, cx);
  return true;
}

/** `moved` says where the preheader is to lead in place of each exit. */
function divideCases(
  test: Switch,
  preheader: BasicBlock,
  entrance: BasicBlock,
  moved: ReadonlyMap<BasicBlock, BasicBlock>,
): void {
  const weights = weightsOf(test);
  const usual: Edge = { block: test.defaultBlock, weight: weights?.[0] ?? 0n };
  const staying = test.cases.map((each, at): Case => ({
    ...each,
    weight: weights?.[at + 1] ?? 0n,
  }));
  const leaving = staying.flatMap((each) => {
    const block = moved.get(each.block);
    return block ? { ...each, block } : [];
  });
  for (let at = staying.length - 1; at >= 0; at--) {
    if (!moved.has(staying[at].block)) continue;
    removeCase(test, at);
    staying[at] = staying[staying.length - 1];
    staying.pop();
  }

  const defaultExit = moved.get(usual.block);
  const entering = defaultExit ? staying.map((each) => ({ ...each, block: entrance })) : [];
  const outerDefault = defaultExit
    ? { ...usual, block: defaultExit }
    : { block: entrance, weight: totalWeight([usual, ...staying].map(({ weight }) => weight)) };
  const cases = [...leaving, ...entering];
  const outer = replaceTerminator(
    preheader,
    createSwitch(test.condition, outerDefault.block, cases),
  );
  setDebugLocation(outer, test.debugLocation);
  weigh(outer, [outerDefault, ...cases]);
  keepOnly(
    test,
    defaultExit ? [...staying.slice(-1), ...staying.slice(0, -1)] : [usual, ...staying],
  );
}

/** Leaves the switch these edges, the default first. If the default has left, the last case is it. */
function keepOnly(test: Switch, edges: readonly Edge[]): void {
  const [{ block: target }, ...others] = edges;
  if (others.every(({ block }) => block === target)) {
    for (const { block } of others) removePredecessor(block, test.block, true);
    replaceTerminator(test.block, createJump(target));
    return;
  }
  if (others.length < test.keys.length) {
    setSuccessor(test, 0, target);
    removeCase(test, others.length);
  }
  weigh(test, edges);
}

function weigh(test: Switch, edges: readonly Edge[]): void {
  setWeights(test, unlessAllZero(edges.map(({ weight }) => weight)));
}
