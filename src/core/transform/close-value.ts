/** Loop-closed form for one value: it leaves its loop only through phis in the exit blocks. */
import { dominatorTree } from '../analysis/dominators';
import type { Loop, LoopForest } from '../analysis/loops';
import type { BasicBlock } from '../ir/block';
import { poison } from '../ir/constants';
import { createUnary } from '../ir/create';
import { erase, insert, setDebugLocation, setUse } from '../ir/edit';
import type { Instruction, Phi } from '../ir/instruction';
import type { Value } from '../ir/values';
import { retargetRecords } from './debug-info/retarget';
import { addPhi } from './phis';
import { blockOfUse, SSAUpdater } from './ssa-updater';

const sharedExits = new WeakMap<readonly BasicBlock[], BasicBlock[]>();

/** Those that can be reached from outside the loop too. A phi there uses the value itself. */
function sharedAmong(exits: readonly BasicBlock[], loop: Loop): BasicBlock[] {
  const isShared = (exit: BasicBlock): boolean => exit.predecessors.some((from) => !loop.has(from));
  const known = sharedExits.get(exits) ?? exits.filter(isShared);
  sharedExits.set(exits, known);
  return known;
}

/** With fewer exits, it is quicker to make all phis than to find out which are needed. */
const MANY_EXITS = 16;

/** The exits from which a path outside the loop leads to one of the blocks. */
function exitsAbove(blocks: readonly BasicBlock[], loop: Loop): Set<BasicBlock> {
  const region = new Set(blocks);
  const exits = new Set<BasicBlock>();
  for (const block of region) {
    for (const source of block.predecessors) {
      if (loop.has(source)) exits.add(block);
      else region.add(source);
    }
  }
  return exits;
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
  const isBelow = (exit: BasicBlock): boolean => tree.isAvailableAt(inst, exit.firstNonPhi);
  const isChoosy = exits.length > MANY_EXITS && !inst.metadataUses?.length;
  const shared = isChoosy ? sharedAmong(exits, loop) : [];
  const wanted = [...outside.map(blockOfUse), ...shared.filter(isBelow)];
  const needed = isChoosy ? exitsAbove(wanted, loop) : undefined;
  const name = `${inst.name}.lcssa`;
  let count = 0;
  for (const exit of exits) {
    if (!isBelow(exit)) continue;
    // LLVM makes a phi here too, and erases it again. That shows in the numbers of later names.
    if (count++ > 0 && needed?.has(exit) === false) {
      inst.fn.symbols.skip(name);
      continue;
    }
    const entries = exit.predecessors.map((block) => ({ value: inst, block }));
    const phi = addPhi(exit, inst.type, entries, name);
    setDebugLocation(phi, inst.debugLocation);
    for (const use of phi.operandUses) if (!loop.has(blockOfUse(use))) outside.push(use);
    updater.define(exit, phi);
    exitPhis.set(exit, phi);
  }

  const only = count === 1 ? [...exitPhis.values()][0] : undefined;
  for (const use of outside) {
    const phi = exitPhis.get(blockOfUse(use)) ?? only;
    if (phi) setUse(use, phi);
    else updater.rewriteUse(use);
  }
  retargetRecords(inst, (block) => (loop.has(block) ? inst : (only ?? updater.knownAtEnd(block))));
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
