/** Loop-closed form for one value: it leaves its loop only through phis in the exit blocks. */
import { dominatorTree } from '../analysis/dominators';
import type { Loop, LoopForest } from '../analysis/loops';
import type { BasicBlock } from '../ir/block';
import { poison } from '../ir/constants';
import { createUnary } from '../ir/create';
import { erase, insert, setDebugLocation, setUse } from '../ir/edit';
import type { Instruction, Phi } from '../ir/instruction';
import type { Use } from '../ir/use';
import type { Value } from '../ir/values';
import { retargetRecords } from './debug-info/retarget';
import { addPhi } from './phis';
import { blockOfUse, SSAUpdater } from './ssa-updater';

/**
 * LLVM makes a phi in every exit below a value and erases the unused ones, which shows in the
 * numbers that it adds to names. With more exits than this, only the needed phis are made.
 */
const MANY_EXITS = 256;

/** The exits from which a path outside the loop leads to one of the uses. */
function exitsAbove(uses: readonly Use[], loop: Loop): BasicBlock[] {
  const region = new Set(uses.map(blockOfUse));
  const exits = new Set<BasicBlock>();
  for (const block of region) {
    for (const source of block.predecessors) {
      if (loop.has(source)) exits.add(block);
      else region.add(source);
    }
  }
  return [...exits];
}

/** Leads the uses outside the loop through phis in its exits. Gives the phis that it added. */
export function closeValue(inst: Instruction, loop: Loop, exits: readonly BasicBlock[]): Phi[] {
  const tree = dominatorTree(inst.fn);
  for (const use of inst.uses) {
    const isDead = use.user.kind === 'instruction' && !tree.isReachable(use.user.block);
    if (isDead) setUse(use, poison(inst.type));
  }
  const outside = inst.uses.filter((use) => !loop.has(blockOfUse(use)));
  if (outside.length === 0) return [];

  const updater = new SSAUpdater(inst.type, inst.name);
  const exitPhis = new Map<BasicBlock, Phi>();
  const hasManyExits = exits.length > MANY_EXITS;
  for (const exit of hasManyExits ? exitsAbove(outside, loop) : exits) {
    if (!tree.isAvailableAt(inst, exit.firstNonPhi)) continue;
    const entries = exit.predecessors.map((block) => ({ value: inst, block }));
    const phi = addPhi(exit, inst.type, entries, `${inst.name}.lcssa`);
    setDebugLocation(phi, inst.debugLocation);
    for (const use of phi.operandUses) if (!loop.has(blockOfUse(use))) outside.push(use);
    updater.define(exit, phi);
    exitPhis.set(exit, phi);
  }

  const only = exitPhis.size === 1 ? [...exitPhis.values()][0] : undefined;
  for (const use of outside) {
    const phi = exitPhis.get(blockOfUse(use)) ?? only;
    if (phi) setUse(use, phi);
    else updater.rewriteUse(use);
  }
  const everywhere = hasManyExits ? undefined : only;
  retargetRecords(inst, (block) =>
    loop.has(block) ? inst : (everywhere ?? updater.knownAtEnd(block)),
  );
  for (const phi of [...exitPhis.values()].filter(({ hasUses }) => !hasUses)) erase(phi);
  return [...exitPhis.values(), ...updater.insertedPhis].filter((phi) => phi.parent);
}

/** The value as `place` may use it: through phis, if it comes from a loop that has been left. */
export function closedFor(value: Value, place: Instruction, forest: LoopForest): Value {
  if (value.kind !== 'instruction' || forest.loopOf(value.block)?.has(place.block) !== false)
    return value;
  const user = insert(createUnary('freeze', value), place);
  const pending: Instruction[] = [value];
  for (let inst = pending.pop(); inst; inst = pending.pop()) {
    const home = inst.parent && forest.loopOf(inst.block);
    if (home)
      pending.push(...closeValue(inst, home, home.exits).filter(({ block }) => !home.has(block)));
  }
  const closed = user.operand(0);
  erase(user);
  return closed;
}
